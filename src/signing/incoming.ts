import { bodyFields, type Fields, JsonValue } from "./fields.ts";
import { isRecord } from "./payload.ts";
import { VerificationError } from "./verification-error.ts";

export type RawBody = string | Uint8Array | ArrayBuffer;
/** A Fetch `Headers`, or a plain object with names in any letter case. */
export type HeadersLike =
  | { get(name: string): string | null | undefined }
  | Readonly<Record<string, string | readonly string[] | number | undefined>>;

export interface RequestContext {
  /** The public URL that the provider called, with its query. Twilio, Square and HubSpot sign it. */
  url?: string | URL | undefined;
  /** POST, unless given. */
  method?: string | undefined;
}

export function bytesOf(body: RawBody): Buffer {
  if (Buffer.isBuffer(body)) return body;
  if (typeof body === "string") return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  // By its tag, since `instanceof` fails across realms such as a test runner's.
  if (Object.prototype.toString.call(body) === "[object ArrayBuffer]") return Buffer.from(body);
  throw new VerificationError(
    "parsed_body",
    "Expected the raw body (a string, Buffer, Uint8Array or ArrayBuffer), but it is missing or a framework has " +
      'already parsed it. In Express, put express.raw({ type: "*/*" }) on this route, before express.json(); ' +
      "with the Fetch API, pass await request.arrayBuffer()",
  );
}

function lookUp(headers: unknown, name: string): unknown {
  if (!isRecord(headers)) return undefined;
  if (typeof headers.get === "function") return headers.get(name);
  if (Object.hasOwn(headers, name)) return headers[name];
  const spelling = Object.keys(headers).find((key) => key.length === name.length && key.toLowerCase() === name);
  return spelling && headers[spelling];
}

/** One request, as every scheme family reads it. */
export class Incoming {
  /** The body as given. Large text is hashed and parsed faster than it is first turned into bytes. */
  readonly raw: string | Buffer;
  readonly method: string;
  readonly #headers: HeadersLike;
  readonly #url: string | URL | undefined;
  #body: Buffer | undefined;
  #json: JsonValue | undefined;
  #fields: Fields | undefined;

  constructor(body: RawBody, headers: HeadersLike, context?: RequestContext) {
    this.raw = typeof body === "string" ? body : bytesOf(body);
    this.method = context?.method?.toUpperCase() ?? "POST";
    this.#headers = headers;
    this.#url = context?.url;
  }

  /** `name` is lower case. A repeated header is joined by commas; an empty one counts as absent. */
  header(name: string): string | undefined {
    return String(lookUp(this.#headers, name) ?? "").trim() || undefined;
  }

  /** The first of `names` that is present. */
  requireHeader(...names: string[]): string {
    for (const name of names) {
      const value = this.header(name);
      if (value !== undefined) return value;
    }
    throw new VerificationError("missing_header", `The ${names.join(" or ")} header is missing`);
  }

  /** The public URL, exactly as given. */
  get url(): string {
    const url = String(this.#url);
    if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
    throw new VerificationError(
      "missing_url",
      "This provider signs the URL: pass the full public URL that it called, as { url }",
    );
  }

  get body(): Buffer {
    this.#body ??= bytesOf(this.raw);
    return this.#body;
  }

  get query(): string {
    return /\?([^#]*)/.exec(String(this.#url))?.[1] ?? "";
  }

  get json(): JsonValue {
    this.#json ??= new JsonValue(this.body);
    return this.#json;
  }

  get fields(): Fields {
    this.#fields ??= bodyFields(this.json, this.header("content-type"));
    return this.#fields;
  }
}

import {
  decodeString,
  JsonSyntaxError,
  JsonTooWide,
  MAX_ENTRIES,
  type Span,
  scanElements,
  scanMembers,
} from "../model/json-scan.ts";
import { isForm, isRecord, parsePayload } from "./payload.ts";
import { VerificationError } from "./verification-error.ts";

export type Path = readonly string[];

/** Looks values up in a body. An array's elements are named by their index. */
export interface Fields {
  /** The string, number or boolean at `path`, as text. A number keeps all its digits. */
  text(path: Path): string | undefined;
  /** The names directly inside the object or array at `path`. */
  names(path: Path): string[];
}

const MAX_DEPTH = 1000;
const NOT_TEXT = Buffer.from("{[n");

/** A JSON value that is scanned only when, and as deep as, it is looked into. Invalid JSON has nothing inside. */
export class JsonValue implements Fields {
  readonly #document: Buffer;
  readonly #span: Span | undefined;
  #members: Array<Span & { name: string }> | undefined;
  #elements: Span[] | undefined;
  #isScanned = false;
  #isTooWide = false;
  #visited: Map<string, JsonValue> | undefined;

  constructor(document: Buffer, span?: Span) {
    this.#document = document;
    this.#span = span;
  }

  get bytes(): Buffer {
    return this.#document.subarray(this.#span?.start, this.#span?.end);
  }

  get isContainer(): boolean {
    this.#scan();
    return (this.#members ?? this.#elements) !== undefined;
  }

  get isObject(): boolean {
    this.#scan();
    return this.#members !== undefined;
  }

  at(path: Path): JsonValue | undefined {
    return path.reduce<JsonValue | undefined>((value, name) => (value ? value.#child(name) : undefined), this);
  }

  elements(): JsonValue[] | undefined {
    this.#scan();
    if (this.#isTooWide)
      throw new VerificationError("malformed_body", `The body lists more than ${MAX_ENTRIES} events`);
    return this.#elements?.map((span) => new JsonValue(this.#document, span));
  }

  text(path: Path): string | undefined {
    const value = this.at(path);
    const span = value ? value.#span : undefined;
    if (!span) return undefined;
    const first = this.#document[span.start] as number;
    if (first === 0x22) return decodeString(this.#document, span.start, span.end);
    return NOT_TEXT.includes(first) ? undefined : this.#document.toString("latin1", span.start, span.end);
  }

  names(path: Path): string[] {
    const value = this.at(path);
    if (!value?.isContainer) return [];
    return value.#members?.map(({ name }) => name) ?? Object.keys(value.#elements ?? []);
  }

  /** The whole document with `value` at `path`, and its other bytes as they were. Objects on the way are made as needed. */
  with(path: Path, value: unknown): Buffer {
    const [name, ...rest] = path;
    const child = name === undefined ? undefined : this.#child(name);
    if (child) return child.with(rest, value);
    const text = JSON.stringify(path.reduceRight((inner, key) => ({ [key]: inner }), value));
    const last = name === undefined ? undefined : this.#members?.at(-1);
    if (last) return this.#spliced({ start: last.end, end: last.end }, `,${text.slice(1, -1)}`);
    return this.#span ? this.#spliced(this.#span, text) : Buffer.from(text);
  }

  #spliced({ start, end }: Span, text: string): Buffer {
    return Buffer.concat([this.#document.subarray(0, start), Buffer.from(text), this.#document.subarray(end)]);
  }

  #child(name: string): JsonValue | undefined {
    let child = this.#visited?.get(name);
    if (child) return child;
    this.#scan();
    // Of repeated names the last counts, as in JSON.parse: what was verified is what a handler reads.
    const span = this.#members?.findLast((member) => member.name === name) ?? this.#elements?.[Number(name)];
    if (!span) return undefined;
    child = new JsonValue(this.#document, span);
    this.#visited ??= new Map();
    this.#visited.set(name, child);
    return child;
  }

  #scan(): void {
    if (this.#isScanned) return;
    this.#isScanned = true;
    try {
      const isArray = this.#document[this.#span?.start ?? 0] === 0x5b;
      if (!isArray) this.#members = scanMembers(this.#document, MAX_DEPTH, this.#span);
      if (!this.#members) this.#elements = scanElements(this.#document, MAX_DEPTH, this.#span);
    } catch (error) {
      if (!(error instanceof JsonSyntaxError)) throw error;
      this.#isTooWide = error instanceof JsonTooWide;
    }
  }
}

/** The fields of a payload that is parsed already. `exact` gives numbers as they were written, where it can. */
export function parsedFields(payload: unknown, exact: () => Fields): Fields {
  const at = (path: Path): unknown =>
    path.reduce((value, name) => (isRecord(value) && Object.hasOwn(value, name) ? value[name] : undefined), payload);
  return {
    text(path: Path): string | undefined {
      const value = at(path);
      if (typeof value === "string") return value;
      const parsed = typeof value === "boolean" || Number.isSafeInteger(value) ? String(value) : undefined;
      return typeof value === "number" ? (exact().text(path) ?? parsed) : parsed;
    },
    names(path: Path): string[] {
      const value = at(path);
      return isRecord(value) ? Object.keys(value) : [];
    },
  };
}

/** The fields of a JSON or form body. JSON is scanned, not parsed. */
export function bodyFields(json: JsonValue, contentType: string | undefined): Fields {
  return isForm(contentType) && !json.isContainer
    ? parsedFields(parsePayload(json.bytes, contentType), () => json)
    : json;
}

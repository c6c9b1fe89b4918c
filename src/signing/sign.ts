// Makes requests as a provider would, for testing handlers.
import { generateKeyPairSync, randomBytes, randomInt } from "node:crypto";
import { rawPublicKeyOf } from "./ed25519.ts";
import { type Draft, formatTimestamp } from "./families/family.ts";
import { familyOf } from "./families/index.ts";
import { JsonValue } from "./fields.ts";
import { bytesOf, type RawBody } from "./incoming.ts";
import { FORM_TYPE, isRecord, JSON_TYPE } from "./payload.ts";
import type { Provider } from "./row.ts";
import { batchPaths, headerNamedBy, isRule, pathOf, type Rule, type Selector, selectorParts } from "./selector.ts";
import { cleanSecret, providerOf, type SourceOptions } from "./source.ts";
import { SECRET_PREFIX } from "./standard.ts";

export interface SignOptions extends Pick<SourceOptions, "provider" | "endpointId"> {
  /** For a provider that signs with a key pair, the private key: see `testKeys`. */
  secret?: string | undefined;
  /** Without one, a small sample event is made. A given one is kept, except that Mailgun's and Adyen's signatures go into it. */
  body?: RawBody | undefined;
  /** The event's id and type, put into the provider's headers and the sample, but not into a given body. */
  id?: string | undefined;
  type?: string | undefined;
  headers?: Readonly<Record<string, string>> | undefined;
  /** Where the request will go. Some providers sign it. */
  url?: string | undefined;
  method?: string | undefined;
  now?: (() => Date) | undefined;
}

/** Can be passed to `fetch` as `fetch(request.url, request)`. */
export type SignedRequest = Draft;

type Event = Record<string, unknown>;

function setAt(event: Event, [name = "", ...rest]: readonly string[], value: unknown): Event {
  const inner = Object.hasOwn(event, name) && isRecord(event[name]) ? event[name] : {};
  return { ...event, [name]: rest.length === 0 ? value : setAt(inner, rest, value) };
}

/** The places that a selector reads, each with the piece of `value` to put there. */
function placesFor(selector: Selector | Rule = [], value: string): Array<[place: string, piece: string]> {
  if (isRule(selector)) return selector.samplePlace ? [[selector.samplePlace, value]] : [];
  const alternatives = [selector].flat().map(selectorParts);
  const parts = alternatives.find((template) => value.includes(template[2] ?? "")) ?? alternatives[0] ?? [];
  const places = parts.filter((_, index) => index % 2 === 1);
  const separator = parts[2] ?? "";
  const pieces = places.length > 1 && separator ? value.split(separator) : [value];
  return places.map((place, index) => {
    const piece = index === places.length - 1 ? pieces.slice(index).join(separator) : pieces[index];
    return [place, piece || value];
  });
}

function sampleBody({ scheme, batch, eventType }: Provider, event: Event): string {
  if (scheme.family === "twilio") {
    return String(
      new URLSearchParams(Object.entries(event).map(([name, value]): [string, string] => [name, String(value)])),
    );
  }
  // A rule may read outside the batch's element, so its row's sample is the whole body.
  if (batch === undefined || (eventType && isRule(eventType))) return JSON.stringify(event);
  const { array, element } = batchPaths(batch);
  const events = [element.length === 0 ? event : setAt({}, element, event)];
  return JSON.stringify(array.length === 0 ? events : setAt({}, array, events));
}

export function sampleId(): string {
  return String(randomInt(1e12, 1e13));
}

/** The body with this time in it, for a provider whose timestamp stands there. */
export function stamped({ scheme }: Provider, body: Buffer, nowMs: number): Buffer {
  if (!("timestamp" in scheme) || !scheme.timestamp || headerNamedBy(scheme.timestamp.trim())) return body;
  const json = new JsonValue(body);
  const timestamp = formatTimestamp(nowMs, scheme.timestampUnit);
  return json.isObject ? json.with(pathOf(scheme.timestamp.trim()), Number(timestamp) || timestamp) : body;
}

export function sign(options: SignOptions): SignedRequest {
  const provider = providerOf(options.provider);
  const { scheme } = provider;
  const nowMs = Number(options.now?.() ?? Date.now());
  const id = options.id ?? sampleId();
  const type = options.type ?? provider.exampleType ?? "example.created";
  const isFormSample = scheme.family === "twilio" && options.body === undefined;
  const headers: Record<string, string> = { "content-type": isFormSample ? FORM_TYPE : JSON_TYPE };

  const fixed = provider.sample?.(type, id) ?? {};
  let event = fixed;
  for (const [place, piece] of [...placesFor(provider.eventId, id), ...placesFor(provider.eventType, type)]) {
    const header = headerNamedBy(place);
    if (header) headers[header] = piece;
    else if (!Object.hasOwn(fixed, place)) event = setAt(event, pathOf(place), piece);
  }
  for (const [name, value] of Object.entries(options.headers ?? {})) headers[name.toLowerCase()] = value;

  const body = bytesOf(options.body ?? stamped(provider, Buffer.from(sampleBody(provider, event)), nowMs));
  const draft = {
    method: options.method?.toUpperCase() ?? "POST",
    url: options.url ?? "http://localhost/",
    headers,
    body,
  };
  const secret = scheme.family === "unsigned" ? "" : cleanSecret(options.secret);
  familyOf(scheme).sign(draft, { secret, endpointId: options.endpointId, id, nowMs });
  return draft;
}

export interface TestKeys {
  /** For `verifier` or a source. Undefined for a provider that does not sign. */
  secret: string | undefined;
  /** For `sign`: the same secret, or the private half of a key pair. */
  signingSecret: string | undefined;
}

/** New keys in the form that this provider's have. */
export function testKeys(provider: SourceOptions["provider"]): TestKeys {
  const { scheme } = providerOf(provider);
  if (scheme.family === "ed25519" || scheme.family === "ecdsa-p256") {
    const isEdwards = scheme.family === "ed25519";
    const pair = isEdwards ? generateKeyPairSync("ed25519") : generateKeyPairSync("ec", { namedCurve: "P-256" });
    const publicKey = isEdwards
      ? rawPublicKeyOf(pair.privateKey)
      : pair.publicKey.export({ format: "der", type: "spki" });
    return {
      secret: publicKey.toString(scheme.key === "hex" ? "hex" : "base64"),
      signingSecret: String(pair.privateKey.export({ format: "pem", type: "pkcs8" })),
    };
  }
  if (scheme.family === "unsigned") return { secret: undefined, signingSecret: undefined };
  // These digits are valid as hex, as base64 and as text.
  const secret = (scheme.family === "standard-webhooks" ? SECRET_PREFIX : "") + randomBytes(32).toString("hex");
  return { secret, signingSecret: secret };
}

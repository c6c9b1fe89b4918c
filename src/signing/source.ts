// A provider's row and a user's settings, checked and compiled once. The verifier and the inbox both stand on this.
import { hash } from "node:crypto";
import { checkSelectors, customProvider } from "./custom-provider.ts";
import type { Authenticate, Verified } from "./families/family.ts";
import { familyOf, unsignedFamily } from "./families/index.ts";
import { challengeResponse } from "./families/standard-webhooks.ts";
import type { Fields, JsonValue } from "./fields.ts";
import { Incoming } from "./incoming.ts";
import { FORM_TYPE, isRecord } from "./payload.ts";
import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from "./providers/index.ts";
import { emptyReply } from "./replies.ts";
import type { CustomProvider, HandshakeResult, Provider } from "./row.ts";
import { standardId } from "./rules.ts";
import { batchPaths, compileSelector, type Read, type Rule, type Selector } from "./selector.ts";
import { malformedSecret, misconfigured, VerificationError } from "./verification-error.ts";

export interface SourceOptions {
  /** A built-in provider's name, or a row of your own. */
  provider: ProviderName | (string & {}) | CustomProvider;
  /** One secret, or several during a rotation, newest first. */
  secret?: string | readonly string[] | undefined;
  /** Seconds that a timestamp may be off, either way; `Infinity` for no limit. Default: 300, or the provider's longer window. */
  tolerance?: number | undefined;
  /** The sender's id for this endpoint, which Standard Webhooks' Ed25519 signatures cover. */
  endpointId?: string | undefined;
  /** Meta's verify token. */
  verifyToken?: string | undefined;
  /** Where to read the event's id, in place of the provider's usual place. */
  eventId?: Selector | undefined;
  eventType?: Selector | undefined;
  /** Checks no signature. Something else, such as an unguessable URL, must keep strangers out. */
  unsigned?: boolean | undefined;
}

const DEFAULT_TOLERANCE = 300;
/** The type of an event that names none. */
export const UNKNOWN_TYPE = "unknown";
const MAX_NAME_LENGTH = 256;
const NO_FIELDS: Fields = { text: () => undefined, names: () => [] };

export function providerOf(provider: SourceOptions["provider"]): Provider {
  if (typeof provider !== "string" && isRecord(provider)) return customProvider(provider);
  const spelling = String(provider).trim().toLowerCase();
  const name = PROVIDER_NAMES.find((known) => known === spelling);
  if (name) return PROVIDERS[name];
  throw misconfigured(`provider must be a row of your own or one of ${PROVIDER_NAMES.join(", ")}`);
}

export function eventIdOf({ eventId, scheme }: Provider): Selector | Rule | undefined {
  return eventId ?? (scheme.family === "standard-webhooks" ? standardId(scheme) : undefined);
}

/** In seconds, either way. */
export function toleranceOf({ tolerance }: Provider): number {
  return tolerance ?? DEFAULT_TOLERANCE;
}

/** A timestamp's age in whole seconds, since that is all most timestamps have. */
export function skewOf(sentAt: number, nowMs: number): number {
  return Math.trunc((nowMs - sentAt) / 1000);
}

/** The secret without the white space that pasting adds. */
export function cleanSecret(secret: unknown): string {
  const text = typeof secret === "string" ? secret.trim() : "";
  if (text === "") throw malformedSecret("The secret is missing or empty. Is its environment variable set?");
  if (/^wh(sec|pk|sk)_$/.test(text))
    throw malformedSecret(`The secret is only the prefix ${text}, with no key after it`);
  if (/^v\d\w?,wh/.test(text))
    throw malformedSecret('The secret starts with a version such as "v1,": remove that part');
  return text;
}

function secretsOf(secret: SourceOptions["secret"], provider: Provider, isUnsigned: boolean): string[] {
  const given = [secret ?? []].flat();
  if (isUnsigned) {
    if (given.length > 0) throw misconfigured("An unsigned source checks no secret: leave the secret out");
    return [];
  }
  if (given.length === 0 && provider.secretComesLater) return [];
  const secrets = (given.length > 0 ? given : [undefined]).map(cleanSecret);
  // A secret that its owner chose may really begin or end with a space.
  const isText = provider.scheme.family === "hmac" && (provider.scheme.key ?? "text") === "text";
  return isText ? [...new Set([...secrets, ...given])] : secrets;
}

/** Ids are indexed and shown, so one that is too long or has control characters is replaced by its hash. */
export function storableId(id: string): string {
  if (id.length <= MAX_NAME_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(id)) return id;
  // In UTF-8 all lone surrogates become one character, which would make different ids equal.
  return `sha256:${hash("sha256", id.isWellFormed() ? id : JSON.stringify(id))}`;
}

/** Printable ASCII only, since the type is passed on in a header. */
export function storableType(type = ""): string {
  return type.slice(0, MAX_NAME_LENGTH).replace(/[^ -~]/g, "_") || UNKNOWN_TYPE;
}

export class Source {
  readonly provider: Provider;
  /** True when nothing but the URL keeps strangers out. */
  readonly isUnsigned: boolean;
  readonly #secrets: string[];
  readonly #endpointId: string | undefined;
  readonly #verifyToken: string | undefined;
  readonly #tolerance: number;
  readonly #authenticate: Authenticate;
  readonly #readId: Read;
  readonly #readType: Read;
  readonly #batch: ReturnType<typeof batchPaths> | undefined;

  constructor(options: SourceOptions) {
    const provider = providerOf(options.provider);
    checkSelectors(options);
    this.provider = provider;
    this.isUnsigned = options.unsigned === true || provider.scheme.family === "unsigned";
    this.#secrets = secretsOf(options.secret, provider, this.isUnsigned);
    this.#endpointId = options.endpointId?.trim();
    this.#verifyToken = options.verifyToken?.trim();
    this.#tolerance = options.tolerance ?? toleranceOf(provider);
    if (typeof this.#tolerance !== "number" || !(this.#tolerance > 0)) {
      throw misconfigured("tolerance must be a number of seconds above zero, or Infinity");
    }
    const family = this.isUnsigned ? unsignedFamily : familyOf(provider.scheme);
    this.#authenticate = family.authenticator({ secrets: this.#secrets, endpointId: this.#endpointId });
    this.#readId = compileSelector(options.eventId ?? eventIdOf(provider));
    this.#readType = compileSelector(options.eventType ?? provider.eventType);
    this.#batch = provider.batch === undefined ? undefined : batchPaths(provider.batch);
  }

  /** The signature first, so that a complaint about the time is only ever made of a genuine request. */
  verify(request: Incoming, nowMs: number): Verified {
    const verified = this.#authenticate(request);
    if (verified.sentAt === undefined) return verified;
    const skew = skewOf(verified.sentAt, nowMs);
    if (Math.abs(skew) <= this.#tolerance) return verified;
    throw new VerificationError(
      skew > 0 ? "stale_timestamp" : "future_timestamp",
      `The timestamp is ${Math.abs(skew)} s ${skew > 0 ? "old" : "in the future"}, and the tolerance is ` +
        `${this.#tolerance} s. Check this machine's clock, and verify requests as they arrive`,
      skew,
    );
  }

  /** Answers the handshakes that come without a valid signature. */
  openHandshake(request: Incoming): HandshakeResult | undefined {
    const answersChallenges =
      this.provider.scheme.family === "standard-webhooks" || this.provider === PROVIDERS["x-webhook"];
    const challenge = answersChallenges ? request.header("webhook-challenge") : undefined;
    if (challenge === undefined) return this.#handshake(request, false);
    const response = this.#secrets[0] && challengeResponse(this.#secrets[0], this.#endpointId, challenge);
    return { reply: { ...emptyReply(204), headers: response ? { "webhook-challenge-response": response } : {} } };
  }

  /** Answers the handshakes that are signed. The request must have passed `verify`. */
  signedHandshake(request: Incoming): HandshakeResult | undefined {
    return this.#handshake(request, true);
  }

  /** What holds the event: the request itself or, for Twilio's GET, its query as a form. */
  carrierOf(request: Incoming): Incoming {
    if (request.method !== "GET" || this.provider.scheme.family !== "twilio") return request;
    // Without a signature, only Twilio's own parameter tells its request from a link preview.
    if (this.isUnsigned && !new URLSearchParams(request.query).has("AccountSid")) return request;
    return new Incoming(request.query, { "content-type": FORM_TYPE });
  }

  /** The events of a batch; undefined when the body is one event. */
  batchOf(request: Incoming): JsonValue[] | undefined {
    if (!this.#batch) return undefined;
    const { array, element } = this.#batch;
    return request.json
      .at(array)
      ?.elements()
      ?.map((item) => item.at(element) ?? item);
  }

  /** `index` is the event's place in its batch. */
  idOf(fields: Fields, request: Incoming, index: number): string | undefined {
    const id = this.#readId(fields, request);
    if (!id) return undefined;
    // An id from the headers names the whole batch, and would make duplicates of all its events but the first.
    const isShared = index > 0 && id === this.#readId(NO_FIELDS, request);
    return storableId(isShared ? `${id}:${index}` : id);
  }

  typeOf(fields: Fields, request: Incoming): string {
    return storableType(this.#readType(fields, request));
  }

  #handshake(request: Incoming, signed: boolean): HandshakeResult | undefined {
    const { handshake } = this.provider;
    if (handshake?.signed !== signed) return undefined;
    return handshake.answer(request, { secrets: this.#secrets, verifyToken: this.#verifyToken });
  }
}

import type { Incoming } from "../incoming.ts";
import type { KeyEncoding, TimestampUnit } from "../row.ts";
import { decodeBase64 } from "../standard.ts";
import { malformedHeader, malformedSecret, VerificationError } from "../verification-error.ts";

export interface Keys {
  /** Newest first; none is empty. */
  secrets: readonly string[];
  endpointId: string | undefined;
}

/** What a valid signature vouches for. */
export interface Verified {
  /** Unix milliseconds, where the scheme signs a time. */
  sentAt?: number;
  /** Set where the signature fits any payload, so that it must be accepted only once. */
  oneTimeToken?: string;
}

/** Throws a `VerificationError` unless the request's signature holds. Age is the caller's to judge. */
export type Authenticate = (request: Incoming) => Verified;

/** A request being signed. A family adds its signature to the headers, the body or the URL. */
export interface Draft {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: Buffer;
}

interface Stamp {
  secret: string;
  endpointId: string | undefined;
  id: string;
  nowMs: number;
}

export interface Family {
  authenticator(keys: Keys): Authenticate;
  sign(draft: Draft, stamp: Stamp): void;
}

const MAX_SIGNATURES = 32;

export function splitEntries(name: string, value: string, separator: RegExp): string[] {
  const entries = value.split(separator, MAX_SIGNATURES + 1);
  if (entries.length > MAX_SIGNATURES) throw malformedHeader(name, `at most ${MAX_SIGNATURES} entries`);
  return entries;
}

/** Strict, where Node's decoders skip or stop at a bad character. */
export function decode(text: string, encoding: "hex" | "base64" | "base64url"): Buffer | undefined {
  if (encoding === "hex")
    return /^[0-9a-f]*$/i.test(text) && text.length % 2 === 0 ? Buffer.from(text, "hex") : undefined;
  return decodeBase64(encoding === "base64" ? text : text.replaceAll("-", "+").replaceAll("_", "/"));
}

export function decodeKey(secret: string, encoding: KeyEncoding): Buffer {
  const key = encoding === "text" ? Buffer.from(secret) : decode(secret.trim(), encoding);
  if (key?.length) return key;
  throw malformedSecret(`The secret must be ${encoding}, exactly as the provider shows it`);
}

const TIMESTAMP_FORMS = {
  s: { pattern: /^\d{1,15}$/, expected: "Unix seconds" },
  ms: { pattern: /^\d{1,15}$/, expected: "Unix milliseconds" },
  rfc3339: { pattern: /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i, expected: "an RFC 3339 date" },
};

/** Unix milliseconds. `header` is where the text came from; undefined for the body. */
export function parseTimestamp(text: string, unit: TimestampUnit, header: string | undefined): number {
  const { pattern, expected } = TIMESTAMP_FORMS[unit];
  const time = unit === "rfc3339" ? Date.parse(text) : Number(text) * (unit === "s" ? 1000 : 1);
  if (pattern.test(text) && !Number.isNaN(time)) return time;
  if (header) throw malformedHeader(header, `a timestamp in ${expected}`);
  throw new VerificationError("malformed_body", `The body has no timestamp in ${expected}`);
}

export function formatTimestamp(nowMs: number, unit: TimestampUnit = "s"): string {
  return unit === "rfc3339" ? new Date(nowMs).toISOString() : String(Math.floor(nowMs / (unit === "s" ? 1000 : 1)));
}

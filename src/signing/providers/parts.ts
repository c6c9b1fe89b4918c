// What several providers' rows share.
import type { HeaderScheme, Provider, StandardScheme } from "../row.ts";

export const NO_LIMIT = Number.POSITIVE_INFINITY;
export const UNSIGNED_ID =
  "The event id is in a header that the signature does not cover, so a captured request can be replayed under a new id. Where the body has an id, name it in `eventId`.";
export const UNSIGNED_TYPE = "The event type is in a header that the signature does not cover.";
export const SIGNS_URL = "The signature covers the URL, so behind a proxy the public URL must be set.";
export const PLAIN_TOKEN = "A plain token proves the sender but not the body: use HTTPS only.";
export const SECRET_URL = "Nothing is signed: keep the source's URL secret, and rotate it if it leaks.";

export function standard(displayName: string, exampleType: string, options?: Omit<StandardScheme, "family">): Provider {
  const scheme: StandardScheme = { family: "standard-webhooks", ...options };
  return {
    displayName,
    secretHint: "the endpoint's signing secret (`whsec_…`)",
    scheme,
    eventType: "type",
    exampleType,
  };
}

export function hmac(header: HeaderScheme["header"], options?: Omit<HeaderScheme, "family" | "header">): HeaderScheme {
  return { family: "hmac", header, ...options };
}

export const SHA256_PREFIX = { format: "sha256={signature}" };
export const TIMESTAMP_INLINE = { format: "t={ts},v1={signature}", content: "{ts}.{body}" };
export const SLACK_STYLE = { format: "v0={signature}", content: "v0:{ts}:{body}" };
export const ID_AND_TYPE = { eventId: "id", eventType: "type" };

// Makes and judges the keys that endpoints sign with.
import { randomBytes } from "node:crypto";
import { ED25519_KEY_BYTES, importSeed, rawPublicKeyOf } from "./ed25519.ts";
import { decodePrefixed, PUBLIC_KEY_PREFIX, SECRET_PREFIX, SIGNING_KEY_PREFIX } from "./standard.ts";

const MIN_SECRET_BYTES = 24;
const MAX_SECRET_BYTES = 75;

export function generateSecret(): string {
  return SECRET_PREFIX + randomBytes(MIN_SECRET_BYTES).toString("base64");
}

export function generateSigningKey(): string {
  return SIGNING_KEY_PREFIX + randomBytes(ED25519_KEY_BYTES).toString("base64");
}

/** Why a `whsec_` secret or a `whsk_` key is unusable, if it is. Never quotes it. */
export function secretProblem(secret: string): string | undefined {
  const text = secret.trim();
  if (text.startsWith(PUBLIC_KEY_PREFIX)) return "a whpk_ public key can't sign: give the whsk_ private key";
  if (text.startsWith(SIGNING_KEY_PREFIX)) {
    const isSeed = decodePrefixed(text, SIGNING_KEY_PREFIX)?.length === ED25519_KEY_BYTES;
    return isSeed ? undefined : `a signing key must be whsk_ followed by the base64 of ${ED25519_KEY_BYTES} bytes`;
  }
  const length = decodePrefixed(text, SECRET_PREFIX)?.length;
  if (length === undefined) return "a secret must be base64, with or without whsec_ in front";
  // The Standard Webhooks libraries refuse a secret without it, so receivers could not verify.
  if (text.replace(SECRET_PREFIX, "").length % 4 !== 0) return "a secret's base64 must keep its = padding";
  if (length >= MIN_SECRET_BYTES && length <= MAX_SECRET_BYTES) return undefined;
  return `a secret must be the base64 of ${MIN_SECRET_BYTES} to ${MAX_SECRET_BYTES} bytes, and this one has ${length}`;
}

export function keyBytes(text: string, prefix: string): Buffer {
  const bytes = decodePrefixed(text, prefix);
  if (bytes?.length) return bytes;
  throw new TypeError(`Expected ${prefix} followed by base64`);
}

/** The `whpk_` public key of a `whsk_` signing key. */
export function publicKeyOf(signingKey: string): string {
  return PUBLIC_KEY_PREFIX + rawPublicKeyOf(importSeed(keyBytes(signingKey, SIGNING_KEY_PREFIX))).toString("base64");
}

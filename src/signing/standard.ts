// The parts of Standard Webhooks that the sending and the receiving side share.
import { createHash, createHmac, type KeyObject, sign } from "node:crypto";
import type { HmacKey } from "./hmac.ts";

export const SECRET_PREFIX = "whsec_";
export const SIGNING_KEY_PREFIX = "whsk_";
export const PUBLIC_KEY_PREFIX = "whpk_";

/** Strict, where Node's decoder skips what it does not know. Padding may be left off. */
export function decodeBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, "base64");
  const padded = bytes.toString("base64");
  const wellFormed = /^[A-Za-z0-9+/]*={0,2}$/.test(text) && text.length % 4 !== 1;
  return wellFormed && (!text.endsWith("=") || text.length === padded.length) ? bytes : undefined;
}

/** The bytes behind `prefix` + base64, with the prefix optional. */
export function decodePrefixed(text: string, prefix: string): Buffer | undefined {
  const trimmed = text.trim();
  return decodeBase64(trimmed.startsWith(prefix) ? trimmed.slice(prefix.length) : trimmed);
}

export function v1Signature(key: HmacKey, id: string, timestamp: string, body: string | Uint8Array): string {
  return key.sign([`${id}.${timestamp}.`, body], "base64");
}

export function v2aDigest(endpointId: string, id: string, timestamp: string, body: string | Uint8Array): Buffer {
  return createHash("sha256").update(`${endpointId}.${id}.${timestamp}.`).update(body).digest();
}

export function v2aSignature(privateKey: KeyObject, digest: Buffer): string {
  return sign(null, digest, privateKey).toString("base64");
}

function challengeMac(endpointKey: Uint8Array, challenge: string): string {
  const verificationKey = createHmac("sha256", endpointKey).update("wev-v1").digest();
  return createHmac("sha256", verificationKey).update(challenge).digest("base64");
}

/** The `webhook-challenge-response` that proves possession of a secret. */
export function v1ChallengeResponse(secret: Uint8Array, challenge: string): string {
  return `v1,${challengeMac(secret, challenge)}`;
}

/** The `webhook-challenge-response` that proves knowledge of a public key and its endpoint id. */
export function v2aChallengeResponse(publicKey: Uint8Array, endpointId: string, challenge: string): string {
  return `v2a,${challengeMac(Buffer.concat([publicKey, Buffer.from(`.${endpointId}`)]), challenge)}`;
}

import { type KeyObject, verify } from "node:crypto";
import { importSeed } from "../ed25519.ts";
import { HmacKey, sameSignature } from "../hmac.ts";
import type { Incoming } from "../incoming.ts";
import type { StandardScheme } from "../row.ts";
import {
  decodeBase64,
  decodePrefixed,
  PUBLIC_KEY_PREFIX,
  SECRET_PREFIX,
  SIGNING_KEY_PREFIX,
  v1ChallengeResponse,
  v1Signature,
  v2aChallengeResponse,
  v2aDigest,
  v2aSignature,
} from "../standard.ts";
import { malformedHeader, malformedSecret, misconfigured, noMatchingSignature } from "../verification-error.ts";
import { ed25519PublicKey, ed25519Seed } from "./algorithms.ts";
import { type Authenticate, type Family, formatTimestamp, type Keys, parseTimestamp, splitEntries } from "./family.ts";
import { tokenFamily } from "./token.ts";

const HEADERS = {
  webhook: { id: "webhook-id", timestamp: "webhook-timestamp", signature: "webhook-signature" },
  svix: { id: "svix-id", timestamp: "svix-timestamp", signature: "svix-signature" },
};

/** One set is used whole, so that the id which names the event is the id that was signed. */
export function standardHeaders(request: Incoming, { headerPrefix = "webhook" }: StandardScheme): typeof HEADERS.svix {
  const preferred = HEADERS[headerPrefix];
  const other = HEADERS[headerPrefix === "svix" ? "webhook" : "svix"];
  return request.header(preferred.signature) || !request.header(other.signature) ? preferred : other;
}

/** The answer to an ownership challenge, if `secret` is a Standard Webhooks key. */
export function challengeResponse(
  secret: string,
  endpointId: string | undefined,
  challenge: string,
): string | undefined {
  const isPublic = secret.startsWith(PUBLIC_KEY_PREFIX);
  const key = decodePrefixed(secret, isPublic ? PUBLIC_KEY_PREFIX : SECRET_PREFIX);
  if (!key) return undefined;
  return isPublic ? v2aChallengeResponse(key, endpointId ?? "", challenge) : v1ChallengeResponse(key, challenge);
}

function hmacKeys(secret: string, { literalKey }: StandardScheme): [HmacKey, ...HmacKey[]] {
  if (secret.startsWith(SIGNING_KEY_PREFIX)) {
    throw malformedSecret(
      "The secret is a whsk_ private key, which only the sender may hold: give its whpk_ public key",
    );
  }
  const decoded = decodePrefixed(secret, SECRET_PREFIX);
  const literal = literalKey ? new HmacKey(Buffer.from(secret)) : undefined;
  if (decoded?.length) return literal ? [new HmacKey(decoded), literal] : [new HmacKey(decoded)];
  if (literal) return [literal];
  throw malformedSecret("The secret must be base64, with or without whsec_ in front");
}

function requireEndpointId(endpointId: string | undefined): string {
  if (endpointId && !endpointId.includes(".")) return endpointId;
  throw misconfigured("An Ed25519 key needs the endpointId that the sender gave with it, which has no dot");
}

function authenticator(scheme: StandardScheme, { secrets, endpointId }: Keys): Authenticate {
  const symmetric: HmacKey[] = [];
  const publicKeys: KeyObject[] = [];
  for (const secret of secrets) {
    if (!secret.startsWith(PUBLIC_KEY_PREFIX)) symmetric.push(...hmacKeys(secret, scheme));
    else publicKeys.push(ed25519PublicKey(decodePrefixed(secret, PUBLIC_KEY_PREFIX)));
  }
  const endpoint = publicKeys.length > 0 ? requireEndpointId(endpointId) : "";

  return (request) => {
    const names = standardHeaders(request, scheme);
    // Entries are separated by spaces, and a repeated header's values by commas too.
    const entries = splitEntries(names.signature, request.requireHeader(names.signature), /,?\s+|,(?=v\d\w?,)/);
    const id = request.requireHeader(names.id);
    const timestamp = request.requireHeader(names.timestamp);
    const verified = { sentAt: parseTimestamp(timestamp, "s", names.timestamp) };

    for (const key of symmetric) {
      const expected = `v1,${v1Signature(key, id, timestamp, request.raw)}`;
      if (entries.some((entry) => sameSignature(entry, expected))) return verified;
    }
    if (publicKeys.length > 0) {
      const digest = v2aDigest(endpoint, id, timestamp, request.raw);
      for (const entry of entries) {
        const signature = entry.startsWith("v2a,") ? decodeBase64(entry.slice(4)) : undefined;
        if (signature && publicKeys.some((key) => verify(null, digest, key, signature))) return verified;
      }
    }
    if (entries.some((entry) => /^v\w+,./.test(entry))) throw noMatchingSignature();
    throw malformedHeader(names.signature, "entries such as v1,{base64}");
  };
}

export function standardFamily(scheme: StandardScheme): Family {
  // With any signing key configured there is no falling back to the plain token.
  const tokenInstead = (secrets: readonly string[]): Family | undefined =>
    scheme.tokenHeader && !secrets.some((secret) => secret.startsWith(SECRET_PREFIX))
      ? tokenFamily(scheme.tokenHeader)
      : undefined;

  return {
    authenticator(keys): Authenticate {
      const secrets = keys.secrets.filter((secret) => !tokenInstead([secret]));
      return tokenInstead(keys.secrets)?.authenticator(keys) ?? authenticator(scheme, { ...keys, secrets });
    },
    sign(draft, stamp): void {
      const { secret, id, nowMs, endpointId } = stamp;
      const token = tokenInstead([secret]);
      if (token) {
        token.sign(draft, stamp);
        return;
      }
      const names = HEADERS[scheme.headerPrefix ?? "webhook"];
      const timestamp = formatTimestamp(nowMs);
      draft.headers[names.id] = id;
      draft.headers[names.timestamp] = timestamp;
      if (secret.startsWith(SIGNING_KEY_PREFIX) || secret.startsWith(PUBLIC_KEY_PREFIX)) {
        const privateKey = importSeed(ed25519Seed(decodePrefixed(secret, SIGNING_KEY_PREFIX)));
        const digest = v2aDigest(requireEndpointId(endpointId), id, timestamp, draft.body);
        draft.headers[names.signature] = `v2a,${v2aSignature(privateKey, digest)}`;
      } else
        draft.headers[names.signature] = `v1,${v1Signature(hmacKeys(secret, scheme)[0], id, timestamp, draft.body)}`;
    },
  };
}

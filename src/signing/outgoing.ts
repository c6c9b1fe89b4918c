// Signs deliveries. Key material is prepared once per endpoint, since `sign` runs for every attempt.
import type { KeyObject } from "node:crypto";
import type { SignatureScheme } from "../model/settings.ts";
import { importSeed, rawPublicKeyOf } from "./ed25519.ts";
import { HmacKey, sameSignature } from "./hmac.ts";
import { keyBytes } from "./secrets.ts";
import {
  SECRET_PREFIX,
  SIGNING_KEY_PREFIX,
  v1ChallengeResponse,
  v1Signature,
  v2aChallengeResponse,
  v2aDigest,
  v2aSignature,
} from "./standard.ts";

interface SigningKeys {
  secret: string;
  /** The `whsk_` key of the `ed25519` scheme. */
  signingKey?: string;
  /** Unix milliseconds from which these keys no longer sign. */
  expiresAt?: number;
}

interface SignerOptions {
  endpointId: string;
  schemes: readonly SignatureScheme[];
  /** Newest first. */
  keys: readonly SigningKeys[];
}

export interface Signer {
  /** Appends lower-case names and their values to `headers`, for every scheme. */
  sign(headers: string[], id: string, nowMs: number, body: Uint8Array): void;
  /** Whether a `webhook-challenge-response` proves possession of one of the unexpired keys. */
  answersChallenge(challenge: string, responseHeader: string | undefined, nowMs: number): boolean;
}

interface PreparedKeys {
  expiresAt: number;
  secret: Buffer;
  v1: HmacKey | undefined;
  literal: HmacKey | undefined;
  privateKey: KeyObject | undefined;
}

function joinEntries(first: string, second: string): string {
  return first && second ? `${first} ${second}` : first || second;
}

export function createSigner({ endpointId, schemes, keys }: SignerOptions): Signer {
  const standard = schemes.includes("standard-webhooks");
  const svix = schemes.includes("svix");
  const ed25519 = schemes.includes("ed25519");
  if (schemes.length === 0 || keys.length === 0) throw new TypeError("A signer needs a scheme and a key");
  if (ed25519 && !keys.some((key) => key.signingKey)) throw new TypeError("The ed25519 scheme needs a signing key");

  const prepared = keys.map(({ secret, signingKey, expiresAt }): PreparedKeys => {
    const bytes = keyBytes(secret, SECRET_PREFIX);
    return {
      expiresAt: expiresAt ?? Number.POSITIVE_INFINITY,
      secret: bytes,
      v1: standard || svix ? new HmacKey(bytes) : undefined,
      literal: schemes.includes("x-webhook") ? new HmacKey(Buffer.from(secret.trim())) : undefined,
      privateKey: ed25519 && signingKey ? importSeed(keyBytes(signingKey, SIGNING_KEY_PREFIX)) : undefined,
    };
  });

  return {
    sign(headers: string[], id: string, nowMs: number, body: Uint8Array): void {
      const timestamp = String(Math.floor(nowMs / 1000));
      let v1 = "";
      let v2a = "";
      let digest: Buffer | undefined;
      // x-webhook has room for one signature: receivers keep verifying with the old secret until it expires.
      let oldestLiteral: HmacKey | undefined;
      for (const key of prepared) {
        if (key.expiresAt <= nowMs) continue;
        oldestLiteral = key.literal;
        if (key.v1) v1 = joinEntries(v1, `v1,${v1Signature(key.v1, id, timestamp, body)}`);
        if (key.privateKey) {
          digest ??= v2aDigest(endpointId, id, timestamp, body);
          v2a = joinEntries(v2a, `v2a,${v2aSignature(key.privateKey, digest)}`);
        }
      }
      if (standard || ed25519) {
        const signature = standard ? joinEntries(v1, v2a) : v2a;
        headers.push("webhook-id", id, "webhook-timestamp", timestamp, "webhook-signature", signature);
      }
      if (svix) headers.push("svix-id", id, "svix-timestamp", timestamp, "svix-signature", v1);
      if (oldestLiteral) {
        const signature = oldestLiteral.sign([`${timestamp}.`, body], "hex");
        headers.push("x-webhook-id", id, "x-webhook-timestamp", timestamp, "x-webhook-signature", signature);
      }
    },

    answersChallenge(challenge: string, responseHeader: string | undefined, nowMs: number): boolean {
      if (responseHeader === undefined) return false;
      return prepared.some(({ expiresAt, secret, privateKey }) => {
        if (expiresAt <= nowMs) return false;
        const answers = [v1ChallengeResponse(secret, challenge)];
        if (privateKey) answers.push(v2aChallengeResponse(rawPublicKeyOf(privateKey), endpointId, challenge));
        return answers.some((answer) => sameSignature(responseHeader, answer));
      });
    },
  };
}

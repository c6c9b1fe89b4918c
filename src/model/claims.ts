import { hash } from "node:crypto";
import { HOUR, MINUTE } from "./units.ts";

/**
 * A name that only one commit can take. Idempotency keys, event ids and providers' ids are all claims, in one narrow
 * table, so the messages themselves need no index for them. The first letter is the kind.
 */
export interface Claim {
  name: string;
  /** Null when the claim lives as long as its message. */
  expiresAt: number | null;
}

export const CLAIM_KINDS = {
  sdkKey: "a",
  idempotencyKey: "i",
  eventId: "e",
  providerId: "p",
  oneTimeToken: "t",
} as const;

/** The SDKs make an `auto_` key for each call and reuse it only for that call's retries. */
const SDK_KEY_LIFE = 5 * MINUTE;
const KEY_LIFE = 12 * HOUR;
const LONGEST_PLAIN_ID = 256;

function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}

/** `scope` is whatever else must match for two requests to be the same one. */
export function idempotencyClaim(key: string, scope: string, now: number): Claim {
  const fromSdk = key.startsWith("auto_");
  return {
    name: (fromSdk ? CLAIM_KINDS.sdkKey : CLAIM_KINDS.idempotencyKey) + digest(`${scope} ${key}`),
    expiresAt: now + (fromSdk ? SDK_KEY_LIFE : KEY_LIFE),
  };
}

/** The id comes before the application, so that a search across applications reads one range. */
export function claimPrefix(kind: "eventId" | "providerId" | "oneTimeToken", id: string): string {
  const plain = kind !== "oneTimeToken" && id.length <= LONGEST_PLAIN_ID && /^[!-}]+$/.test(id);
  return `${CLAIM_KINDS[kind]}${plain ? id : `~${digest(id)}`} `;
}

export function idClaim(kind: "eventId" | "providerId", id: string, appKey: number): Claim {
  return { name: claimPrefix(kind, id) + appKey, expiresAt: null };
}

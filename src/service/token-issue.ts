import { hash, randomBytes } from "node:crypto";
import type { TokenRecord } from "../model/access.ts";
import type { Issued } from "../store/operations/tokens.ts";
import type { Core } from "./core.ts";

export const ADMIN = { role: "admin", appKey: null, capabilities: null, sessionId: null, expiresAt: null } as const;

export function hashToken(token: string): string {
  return hash("sha256", token, "base64url");
}

export function generateToken(prefix: string): string {
  return prefix + randomBytes(24).toString("base64url");
}

export function issueToken({ keys, clock }: Core, grant: Omit<TokenRecord, "id" | "hash" | "createdAt">): Issued {
  const token = generateToken(grant.role === "portal" ? "appsk_" : "hw_");
  return { token, record: { ...grant, id: keys.id("tok_"), hash: hashToken(token), createdAt: clock.now() } };
}

/** What a token makes never expires later than it does. */
export function cappedExpiry(maker: TokenRecord | undefined, expiresAt: number | null): number | null {
  return maker?.expiresAt ? Math.min(maker.expiresAt, expiresAt ?? maker.expiresAt) : expiresAt;
}

/** Makes an admin token for an installation that has none. Undefined when there is one already. */
export async function createFirstToken(core: Core): Promise<string | undefined> {
  if (core.settings.token !== undefined) return undefined;
  const { token, record } = issueToken(core, { ...ADMIN, name: "First admin token" });
  return (await core.revisions.write("createFirstToken", record)).result ? token : undefined;
}

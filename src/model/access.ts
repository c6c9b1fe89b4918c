import type { Key } from "./ids.ts";

/** The roles that an operator gives to tokens. A portal token comes from a portal link instead. */
export const OPERATOR_ROLES = ["admin", "send", "support", "poll", "metrics"] as const;
export const ROLES = [...OPERATOR_ROLES, "portal"] as const;
export type Role = (typeof ROLES)[number];

export const CAPABILITIES = [
  "ViewBase",
  "ViewEndpointSecret",
  "ManageEndpointSecret",
  "ManageTransformations",
  "CreateAttempts",
  "ManageEndpoint",
] as const;
export type Capability = (typeof CAPABILITIES)[number];

export interface TokenRecord {
  id: string;
  /** SHA-256 of the token, which is itself never stored. */
  hash: string;
  name: string;
  role: Role;
  /** The one application that it reaches. */
  appKey: number | null;
  /** A portal token's capabilities; see `joinLabels`. */
  capabilities: string | null;
  sessionId: string | null;
  createdAt: number;
  expiresAt: number | null;
}

/** A token as one request presents it. */
export interface Identity extends TokenRecord {
  /** It came as a dashboard session's cookie. */
  byCookie?: true;
}

export interface SessionRecord {
  /** SHA-256 of the cookie's value. */
  hash: string;
  /** The hash of the token that signed in, sealed. */
  token: string;
  expiresAt: number;
}

export const AUDIT_KINDS = [
  "reveal",
  "rotation",
  "replay",
  "discard",
  "expunge",
  "deletion",
  "change",
  "token",
  "sign-in",
] as const;
export type AuditKind = (typeof AUDIT_KINDS)[number];

/** Its time is that of its key. */
export interface AuditRecord {
  key: Key;
  kind: AuditKind;
  appKey: number | null;
  /** Who did what to which, as JSON. */
  details: string;
}

export const PERMISSIONS = [
  "signed-in",
  "admin",
  "send",
  "read",
  "read-catalog",
  "read-metrics",
  "poll",
  "view-secret",
  "rotate-secret",
  "manage-endpoint",
  "create-attempts",
] as const;

/** What a route needs of its caller. */
export type Permission = "open" | (typeof PERMISSIONS)[number];

const ROLE_PERMISSIONS: Record<Exclude<Role, "admin">, Permission[]> = {
  send: ["signed-in", "send"],
  support: ["signed-in", "read", "read-catalog", "read-metrics"],
  poll: ["signed-in", "poll"],
  metrics: ["signed-in", "read-metrics"],
  portal: ["signed-in"],
};

const CAPABILITY_PERMISSIONS: Record<Capability, Permission[]> = {
  ViewBase: ["read", "read-catalog"],
  ViewEndpointSecret: ["view-secret"],
  ManageEndpointSecret: ["view-secret", "rotate-secret"],
  ManageTransformations: [],
  CreateAttempts: ["create-attempts"],
  // Polling gives exact payloads and moves a cursor, so it goes with the right to add a receiver.
  ManageEndpoint: ["manage-endpoint", "view-secret", "rotate-secret", "poll"],
};

export function permits(token: Pick<Identity, "role" | "capabilities" | "byCookie">, permission: Permission): boolean {
  // Polled payloads are never masked, and a dashboard session's are.
  if (permission === "poll" && token.byCookie) return false;
  if (token.role === "admin" || ROLE_PERMISSIONS[token.role].includes(permission)) return true;
  return CAPABILITIES.some(
    (name) => token.capabilities?.includes(`,${name},`) && CAPABILITY_PERMISSIONS[name].includes(permission),
  );
}

export const MASKINGS = ["none", "sensitive-fields", "all-values"] as const;
export type Masking = (typeof MASKINGS)[number];

/** How much of payloads and answers a caller is kept from seeing. An admin's programs need the exact bytes. */
export function maskingOf(token: Identity): Masking {
  if (token.role === "support") return "all-values";
  return token.role === "admin" && !token.byCookie ? "none" : "sensitive-fields";
}

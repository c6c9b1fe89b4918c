export const ROLES = ["admin", "send", "support", "portal"] as const;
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

/** What a route needs of its caller. */
export type Permission =
  | "open"
  | "signed-in"
  | "admin"
  | "send"
  | "read"
  | "read-catalog"
  | "read-metrics"
  | "poll"
  | "view-secret"
  | "rotate-secret"
  | "manage-endpoint"
  | "create-attempts";

const ROLE_PERMISSIONS: Record<Exclude<Role, "admin">, Permission[]> = {
  send: ["signed-in", "send"],
  support: ["signed-in", "read", "read-catalog", "read-metrics"],
  portal: ["signed-in"],
};

const CAPABILITY_PERMISSIONS: Record<Capability, Permission[]> = {
  ViewBase: ["read", "read-catalog", "poll"],
  ViewEndpointSecret: ["view-secret"],
  ManageEndpointSecret: ["view-secret", "rotate-secret"],
  ManageTransformations: [],
  CreateAttempts: ["create-attempts"],
  ManageEndpoint: ["manage-endpoint", "view-secret", "rotate-secret"],
};

export function permits(token: Pick<TokenRecord, "role" | "capabilities">, permission: Permission): boolean {
  if (token.role === "admin" || ROLE_PERMISSIONS[token.role].includes(permission)) return true;
  return CAPABILITIES.some(
    (name) => token.capabilities?.includes(`,${name},`) && CAPABILITY_PERMISSIONS[name].includes(permission),
  );
}

import { IS_PORTAL_PAGE, portalLink } from "../lib/portal-link.ts";
import { api, ok } from "./client.ts";
import { ApiError } from "./errors.ts";
import { queries, SESSION_KEY } from "./queries.ts";
import type { Session } from "./types.ts";

/** Kept after a sign-out too, since a page may render once more before the gate takes it away. */
let latest: Session;

export function sessionKey(): unknown[] {
  return [SESSION_KEY, portalLink.get()?.key];
}

async function resume(): Promise<Session | null> {
  if (IS_PORTAL_PAGE) return /^[!-~]+$/.test(portalLink.get()?.key ?? "") ? ok(api.GET("/api/v1/auth/session")) : null;
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return (await ok(api.GET("/session"))).session;
  history.replaceState(null, "", "#/");
  return ok(api.POST("/session", { body: { token } }));
}

/** Null when nobody is signed in, or the portal's link has expired. */
export async function loadSession(): Promise<Session | null> {
  try {
    return await resume();
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

export async function signIn(token: string): Promise<void> {
  queries.setQueryData(sessionKey(), await ok(api.POST("/session", { body: { token } })));
}

export async function signOut(): Promise<void> {
  await ok(IS_PORTAL_PAGE ? api.POST("/api/v1/auth/logout") : api.DELETE("/session"));
  portalLink.set(undefined);
  history.replaceState(null, "");
  queries.setQueryData(sessionKey(), null);
}

/** Who is signed in. Every page renders below the gate, which has loaded this. */
export function session(): Session {
  latest = queries.getQueryData(sessionKey()) ?? latest;
  return latest;
}

/** Only decides what to show: the server checks again. */
export function can(permission: Session["permissions"][number]): boolean {
  return session().permissions.includes(permission);
}

/** Whether the caller is confined to one application, by a portal link or by a bound token. */
export function isPortal(): boolean {
  return session().application !== null;
}

export function isOperator(): boolean {
  return can("admin") && !isPortal();
}

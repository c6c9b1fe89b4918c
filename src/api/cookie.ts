import type { FastifyRequest } from "fastify";
import { forbidden } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { SECOND } from "../model/units.ts";

const NAME = "hookwright_session";
const PATTERN = new RegExp(`(?:^|;)\\s*${NAME}=([\\w-]+)`);

export function sessionSecretOf({ headers }: FastifyRequest): string | undefined {
  return PATTERN.exec(headers.cookie ?? "")?.[1];
}

/**
 * Another origin cannot send the header with a cookie: that needs a preflight which allows credentials, and ours
 * allows none. Unlike a comparison of Origin and Host, this holds behind any proxy.
 */
export function refuseForgery({ headers, method }: FastifyRequest): void {
  const site = headers["sec-fetch-site"];
  if (site === "cross-site" || site === "same-site")
    throw forbidden("A session works only from the dashboard's own origin");
  if (method !== "GET" && method !== "HEAD" && headers["x-hookwright-csrf"] === undefined)
    throw forbidden("A session's changes need the header X-Hookwright-CSRF");
}

/**
 * It names no path, so the browser takes the folder of the sign-in route, `<base>/session`: the base path as the
 * browser sees it, whatever a proxy or a framework has stripped on the way.
 */
export function sessionCookie(request: FastifyRequest, settings: Settings, secret: string, lifetime: number): string {
  const secure =
    request.protocol === "https" ||
    request.headers.origin?.startsWith("https:") ||
    `${settings.publicUrl}/`.startsWith(`https://${request.host}/`);
  return `${NAME}=${secret}; Max-Age=${lifetime / SECOND}; HttpOnly; SameSite=Strict${secure ? "; Secure" : ""}`;
}

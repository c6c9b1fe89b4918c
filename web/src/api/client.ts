import createClient, { type Client, defaultPathSerializer } from "openapi-fetch";
import { IS_PORTAL_PAGE, portalLink } from "../lib/portal-link.ts";
import { ApiError, errorOf } from "./errors.ts";
import type { paths } from "./schema.d.ts";
import type { App } from "./types.ts";

/** The folder that the page is served from, which is where the API is mounted. */
export const BASE_URL = new URL(".", location.href).href.slice(0, -1);

async function send(request: Request): Promise<Response> {
  if (IS_PORTAL_PAGE) request.headers.set("authorization", `Bearer ${portalLink.get()?.key}`);
  else request.headers.set("x-hookwright-csrf", "1");
  try {
    return await fetch(request);
  } catch {
    throw new ApiError(0, "The server could not be reached.");
  }
}

const TENANT_PATH = "/api/v1/app/{app}";

function clientUnder(base: string): Client<paths> {
  return createClient<paths>({
    baseUrl: BASE_URL,
    // An operator who looks at a customer's portal must not lend it the dashboard's cookie.
    credentials: IS_PORTAL_PAGE ? "omit" : "same-origin",
    fetch: send,
    pathSerializer: (path, params) => defaultPathSerializer(path.replace(TENANT_PATH, base), params),
  });
}

export const api = clientUnder(TENANT_PATH);

const CLIENTS = {
  tenant: api,
  source: clientUnder("/ingest/api/v1/source/{app}"),
  alerts: clientUnder("/api/v1/operational-webhook"),
};

/** Sources and alerts repeat a tenant's routes under paths of their own. Call this client by the tenant's paths. */
export function apiOf(app: App): Client<paths> {
  return CLIENTS[app.kind];
}

export type Call<T> = Promise<{ data?: T; error?: unknown; response: Response }>;

/** A call's data, or its refusal as an exception. */
export async function ok<T>(call: Call<T>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw errorOf(response.status, error);
  return data as T;
}

export function inApp(app: App): { path: { app: string } } {
  return { path: { app: app.id } };
}

export function atEndpoint(app: App, endpoint: string): { path: { app: string; endpoint: string } } {
  return { path: { app: app.id, endpoint } };
}

// Which application a request means, and what a token that is bound to one may reach.
import type { AppRoute } from "../delivery/endpoint-route.ts";
import type { TokenRecord } from "../model/access.ts";
import { forbidden, invalid, notFound } from "../model/errors.ts";
import type { ApplicationKind, ApplicationRecord } from "../model/records.ts";
import type { Core } from "./core.ts";
import { InternalUrls } from "./internal-urls.ts";

export async function appByKey(core: Core, appKey: number | null | undefined): Promise<ApplicationRecord | undefined> {
  return appKey ? (await core.routes.byKey(appKey))?.record : undefined;
}

export async function appByName(
  core: Core,
  kind: ApplicationKind,
  name: string,
): Promise<ApplicationRecord | undefined> {
  await core.revisions.refresh();
  return (await core.routes.byName(kind, name))?.record;
}

export function unknownApp(kind: ApplicationKind, name: string): Error {
  return notFound(kind === "source" ? "Source" : "Application", name);
}

/** To a token that is bound to one application, no other exists. */
export function reaches(token: TokenRecord | undefined, app: AppRoute): boolean {
  return !token?.appKey || token.appKey === app.record.key;
}

/**
 * The application or source that a request names, or else the one that its token is bound to. `app` is looked for
 * among each of `kinds` in turn.
 */
export async function chosenApp(
  { revisions, routes }: Core,
  token: TokenRecord | undefined,
  { app, source }: { app?: string | null; source?: string | null },
  root: "body" | "query",
  kinds: ApplicationKind[] = ["tenant"],
): Promise<AppRoute | undefined> {
  if (app && source) throw invalid([root, "source"], "cannot be given together with app");
  const name = source || app;
  if (name) {
    await revisions.refresh();
    for (const kind of source ? (["source"] as const) : kinds) {
      const found = await routes.byName(kind, name);
      if (found && reaches(token, found)) return found;
    }
    throw unknownApp(source ? "source" : "tenant", name);
  }
  if (!token?.appKey) return undefined;
  const bound = await routes.byKey(token.appKey);
  if (!bound) throw notFound("Application");
  return bound;
}

/**
 * Refuses a portal token more than a look at what belongs to the operator. Without a `name` the request is about all
 * of the application's endpoints. `headers` says that it would read or set custom headers.
 */
export async function refuseOperatorsEndpoint(
  core: Core,
  appKey: number,
  name: unknown,
  headers: boolean,
): Promise<void> {
  for (const { record, config } of (await core.routes.byKey(appKey))?.endpoints ?? []) {
    if (name && name !== record.id && name !== record.uid) continue;
    if (record.kind === "handler")
      throw forbidden("A handler is the operator's own code, so only the operator can manage it and its deliveries");
    if (headers && record.kind === "http" && !config.customerOwned && (await core.one(InternalUrls).has(record.url)))
      throw forbidden(
        "This endpoint is on the operator's own network, so only the operator can see or set its headers",
      );
  }
}

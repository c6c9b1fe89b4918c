import type { TokenRecord } from "../model/access.ts";
import { invalid, notFound } from "../model/errors.ts";
import type { ApplicationKind, ApplicationRecord } from "../model/records.ts";
import type { BoundApplicationOut } from "../model/schemas/access.ts";
import type { Core } from "./core.ts";

export function boundView(app: ApplicationRecord | undefined): BoundApplicationOut | null {
  return app ? { id: app.id, uid: app.uid, name: app.name, kind: app.kind } : null;
}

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

/** The application or source that a request names, or else the one that its token is bound to. */
export async function chosenApp(
  core: Core,
  token: TokenRecord | undefined,
  { app, source }: { app?: string | null; source?: string | null },
  root: "body" | "query",
): Promise<ApplicationRecord | undefined> {
  if (app && source) throw invalid([root, "source"], "cannot be given together with app");
  const [kind, name] = source ? (["source", source] as const) : (["tenant", app] as const);
  const chosen = name ? await appByName(core, kind, name) : await appByKey(core, token?.appKey);
  if ((name && !chosen) || (token?.appKey && token.appKey !== chosen?.key)) throw unknownApp(kind, name ?? "");
  return chosen;
}

/** What a token makes never outlives it. */
export function cappedExpiry(maker: TokenRecord | undefined, expiresAt: number | null): number | null {
  return maker?.expiresAt ? Math.min(maker.expiresAt, expiresAt ?? maker.expiresAt) : expiresAt;
}

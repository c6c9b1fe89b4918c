import { ALERTS_APP } from "../../model/records.ts";
import type { AppRef } from "../../model/schemas/insight.ts";
import { type Api, ApiError, path, unlessMissing } from "../frame/api.ts";
import { CliError } from "../frame/errors.ts";
import { ALERTS_ROUTE, APPLICATIONS, SOURCES } from "../frame/routes.ts";

const SOURCE_PREFIX = /^source:/i;

/** What endpoints, messages and attempts belong to. Its routes are under `base`. */
interface Owner {
  kind: AppRef["kind"];
  /** Its id or uid, as it was named. */
  id: string;
  base: string;
}

export function bareName(name: string): string {
  return name.trim().replace(SOURCE_PREFIX, "");
}

export function baseOf({ kind, id }: Pick<AppRef, "kind" | "id">): string {
  if (kind === "alerts") return ALERTS_ROUTE;
  return (kind === "source" ? SOURCES : APPLICATIONS) + path`/${id}`;
}

/** As commands take it back. */
export function labelOf({ kind, id, uid }: Pick<AppRef, "kind" | "id" | "uid">): string {
  if (kind === "alerts") return "alerts";
  return kind === "source" && uid ? `source:${uid}` : (uid ?? id);
}

/** A name is an application's or, failing that, a source's or "alerts". "source:name" is only ever a source. */
export async function findOwner(api: Api, name: string): Promise<Owner> {
  const id = bareName(name);
  const kinds = SOURCE_PREFIX.test(name.trim()) || id.startsWith("src_") ? ["source"] : ["tenant", "source"];
  for (const kind of kinds as Owner["kind"][]) {
    const base = baseOf({ kind, id });
    // A token that may not read it may still be allowed what comes next.
    const isThere = (error: unknown): unknown =>
      (error instanceof ApiError && error.status === 403) || unlessMissing(error);
    if (await api.get(base).catch(isThere)) return { kind, id, base };
  }
  if (id === "alerts") return { kind: "alerts", id: ALERTS_APP.id, base: ALERTS_ROUTE };
  const hint = "`hookwright app list` and `hookwright source list` show their ids and uids.";
  throw new CliError(`there is no application or source "${id}"`, { hint });
}

/** The same name as a filter of the routes that span applications. */
export async function scopeOf(api: Api, name: string | undefined): Promise<{ app?: string; source?: string }> {
  if (name === undefined) return {};
  const { kind, id } = await findOwner(api, name);
  return kind === "source" ? { source: id } : { app: id };
}

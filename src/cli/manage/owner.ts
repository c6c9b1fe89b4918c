import { ALERTS_APP } from "../../model/records.ts";
import type { AppRef } from "../../model/schemas/insight.ts";
import { type Api, ApiError, path, unlessMissing } from "../frame/api.ts";
import { CliError } from "../frame/errors.ts";

export const SOURCES = "/ingest/api/v1/source";
const ALERTS = "operational-webhook";
const SOURCE_PREFIX = /^source:/i;

/** What endpoints, messages and attempts belong to. Its routes are under `base`. */
export interface Owner {
  kind: AppRef["kind"];
  base: string;
}

export function baseOf({ kind, id }: Pick<AppRef, "kind" | "id">): string {
  if (kind === "alerts") return ALERTS;
  return kind === "source" ? SOURCES + path`/${id}` : path`app/${id}`;
}

/** As commands take it back. */
export function labelOf({ kind, id, uid }: Pick<AppRef, "kind" | "id" | "uid">): string {
  if (kind === "alerts") return "alerts";
  return kind === "source" && uid ? `source:${uid}` : (uid ?? id);
}

/** A name is an application's or, failing that, a source's or "alerts". "source:name" is only ever a source. */
export async function findOwner(api: Api, name: string): Promise<Owner> {
  const id = name.trim().replace(SOURCE_PREFIX, "");
  const kinds = SOURCE_PREFIX.test(name.trim()) || id.startsWith("src_") ? ["source"] : ["tenant", "source"];
  for (const kind of kinds as Owner["kind"][]) {
    const base = baseOf({ kind, id });
    // A token that may not read it may still be allowed what comes next.
    const isThere = (error: unknown): unknown =>
      (error instanceof ApiError && error.status === 403) || unlessMissing(error);
    if (await api.get(base).catch(isThere)) return { kind, base };
  }
  if (id === "alerts") return { kind: "alerts", base: ALERTS };
  const hint = "`hookwright app list` and `hookwright source list` show their ids and uids.";
  throw new CliError(`there is no application or source "${id}"`, { hint });
}

/** The same name as a filter of the routes that span applications. */
export async function scopeOf(api: Api, name: string | undefined): Promise<{ app?: string; source?: string }> {
  if (name === undefined) return {};
  const { kind } = await findOwner(api, name);
  const id = name.trim().replace(SOURCE_PREFIX, "");
  return kind === "source" ? { source: id } : { app: kind === "alerts" ? ALERTS_APP.id : id };
}

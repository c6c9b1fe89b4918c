import { pathOfApp } from "../../model/paths.ts";
import { ALERTS_APP, type ApplicationKind } from "../../model/records.ts";
import type { Route } from "../route.ts";

/** Tenants, sources and alerts have the same routes for endpoints, messages and attempts, each under its own path. */
export interface Family {
  kind: ApplicationKind;
  base: string;
  idPrefix: string;
}

export const TENANTS: Family = { kind: "tenant", base: pathOfApp("tenant", ":app"), idPrefix: "" };
export const SOURCES: Family = { kind: "source", base: pathOfApp("source", ":app"), idPrefix: "ingest." };
export const ALERTS: Family = { kind: "alerts", base: pathOfApp("alerts", ":app"), idPrefix: "operationalWebhook." };

const PLACEHOLDER = "/:app";

/** Puts routes whose paths begin with `/:app` under a family's path. */
export function under({ kind, base, idPrefix }: Family, routes: Route[]): Route[] {
  return routes.map((route) => {
    const placed = { ...route, kind, id: idPrefix + route.id, path: base + route.path.slice(PLACEHOLDER.length) };
    if (kind !== "alerts") return placed;
    return { ...placed, handle: (call) => route.handle({ ...call, params: { ...call.params, app: ALERTS_APP.id } }) };
  });
}

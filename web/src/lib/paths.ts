import { isPortal } from "../api/session.ts";
import type { App } from "../api/types.ts";

/** Where an application's pages are. The portal holds one application, whose pages are at the top. */
export function homeOf({ id, kind }: Pick<App, "id" | "kind">): string {
  if (isPortal()) return "";
  return kind === "alerts" ? "/alerts" : `/${kind === "source" ? "sources" : "apps"}/${id}`;
}

export function endpointPath(app: App, endpoint: string): string {
  return `${homeOf(app)}/endpoints/${endpoint}`;
}

export function messagePath(app: App, message: string): string {
  return `${homeOf(app)}/messages/${message}`;
}

const SECTIONS = { tenant: ["/apps", "Applications"], source: ["/sources", "Sources"] } as const;

/** The way down to one of an application's lists. */
export function crumbsOf(app: App, list: "Endpoints" | "Messages"): Array<readonly [string, string]> {
  const last = [`${homeOf(app)}/${list.toLowerCase()}`, list] as const;
  if (isPortal()) return [last];
  return app.kind === "alerts" ? [["/alerts", "Alerts"], last] : [SECTIONS[app.kind], [homeOf(app), app.name], last];
}

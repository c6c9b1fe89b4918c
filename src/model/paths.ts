import type { ApplicationKind } from "./records.ts";

/** Where the API has an application's routes. */
export function pathOfApp(kind: ApplicationKind, id: string): string {
  if (kind === "alerts") return "/api/v1/operational-webhook";
  return kind === "source" ? `/ingest/api/v1/source/${id}` : `/api/v1/app/${id}`;
}

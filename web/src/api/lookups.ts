import type { UseQueryResult } from "@tanstack/react-query";
import { api, apiOf, inApp } from "./client.ts";
import { everything, useLoad } from "./queries.ts";
import type { App, Endpoint, EventType } from "./types.ts";

// Short lists that several pages choose from.

export function useCatalog(): UseQueryResult<EventType[]> {
  return useLoad(["catalog"], () =>
    everything((cursor) => api.GET("/api/v1/event-type", { params: { query: { ...cursor, include_archived: true } } })),
  );
}

export function useEndpoints(app: App | undefined): UseQueryResult<Endpoint[]> {
  return useLoad(["endpoints", app?.id], async () =>
    app
      ? everything((query) => apiOf(app).GET("/api/v1/app/{app}/endpoint", { params: { ...inApp(app), query } }))
      : [],
  );
}

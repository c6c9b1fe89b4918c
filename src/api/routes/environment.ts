import { LIMITS } from "../../model/limits.ts";
import { AppUsageStatsIn, AppUsageStatsOut, EnvironmentIn, EnvironmentOut } from "../../model/schemas/tasks.ts";
import { type Route, route } from "../route.ts";
import { STARTS_TASK } from "./tasks.ts";

export const environmentRoutes: Route[] = [
  route({
    ...STARTS_TASK,
    id: "statistics.aggregateAppStats",
    path: "/api/v1/stats/usage/app",
    summary: "Count each application's deliveries in a window",
    access: "admin",
    body: AppUsageStatsIn,
    response: AppUsageStatsOut,
    handle: ({ services, body }) => services.environment.aggregateAppStats(body),
  }),
  route({
    ...STARTS_TASK,
    id: "statistics.aggregateEventTypes",
    method: "PUT",
    path: "/api/v1/stats/usage/event-types",
    summary: "List the event types that each application subscribes to",
    access: "admin",
    handle: ({ services }) => services.environment.aggregateEventTypes(),
  }),
  route({
    id: "environment.export",
    method: "POST",
    path: "/api/v1/environment/export",
    summary: "Export the event catalog",
    access: "admin",
    response: EnvironmentOut,
    handle: ({ services }) => services.environment.export(),
  }),
  route({
    id: "environment.import",
    method: "POST",
    path: "/api/v1/environment/import",
    summary: "Add and update event types from an export",
    access: "admin",
    body: EnvironmentIn,
    bodyLimit: () => LIMITS.batchBytes,
    handle: ({ services, body }) => services.environment.import(body),
  }),
];

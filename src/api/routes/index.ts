import type { Route } from "../route.ts";
import { accessRoutes } from "./access.ts";
import { applicationRoutes } from "./applications.ts";
import { attemptRoutes } from "./attempts.ts";
import { endpointRoutes } from "./endpoints.ts";
import { eventTypeRoutes } from "./event-types.ts";
import { TENANTS } from "./family.ts";
import { healthRoutes } from "./health.ts";
import { insightRoutes } from "./insight.ts";
import { messageRoutes, sendRoutes } from "./messages.ts";
import { metricsRoutes } from "./metrics.ts";
import { withOpenApi } from "./openapi.ts";
import { pullRoutes } from "./pull.ts";
import { recoveryRoutes } from "./recovery.ts";
import { retentionRoutes } from "./retention.ts";
import { sourceRoutes } from "./sources.ts";

const operatingRoutes = [...healthRoutes, ...metricsRoutes];

/** All that a deliver-only node serves. */
export const OPERATING_ROUTES: Route[] = withOpenApi(operatingRoutes);

export const ROUTES: Route[] = withOpenApi([
  ...applicationRoutes,
  ...endpointRoutes(TENANTS),
  ...eventTypeRoutes,
  ...sendRoutes,
  ...messageRoutes(TENANTS),
  ...attemptRoutes(TENANTS),
  ...recoveryRoutes,
  ...pullRoutes,
  ...retentionRoutes,
  ...sourceRoutes,
  ...accessRoutes,
  ...insightRoutes,
  ...operatingRoutes,
]);

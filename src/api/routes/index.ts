import type { Route } from "../route.ts";
import { accessRoutes } from "./access.ts";
import { applicationRoutes } from "./applications.ts";
import { attemptRoutes } from "./attempts.ts";
import { endpointRoutes } from "./endpoints.ts";
import { environmentRoutes } from "./environment.ts";
import { eventTypeRoutes } from "./event-types.ts";
import { ALERTS, SOURCES, TENANTS } from "./family.ts";
import { healthRoutes } from "./health.ts";
import { insightRoutes } from "./insight.ts";
import { messageRoutes, revealRoutes, sendRoutes } from "./messages.ts";
import { metricsRoutes } from "./metrics.ts";
import { withOpenApi } from "./openapi.ts";
import { ownershipRoutes } from "./ownership.ts";
import { pullRoutes } from "./pull.ts";
import { recoveryRoutes } from "./recovery.ts";
import { retentionRoutes } from "./retention.ts";
import { sourceRoutes } from "./sources.ts";
import { taskRoutes } from "./tasks.ts";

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
  ...taskRoutes,
  ...environmentRoutes,
  ...endpointRoutes(ALERTS),
  ...messageRoutes(ALERTS),
  ...attemptRoutes(ALERTS),
  ...pullRoutes,
  ...[TENANTS, SOURCES, ALERTS].flatMap(ownershipRoutes),
  ...retentionRoutes,
  ...sourceRoutes,
  ...accessRoutes,
  ...revealRoutes,
  ...insightRoutes,
  ...operatingRoutes,
]);

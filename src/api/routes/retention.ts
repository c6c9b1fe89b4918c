import type { Route } from "../route.ts";

export const retentionRoutes: Route[] = [];

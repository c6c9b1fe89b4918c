import type { Route } from "../route.ts";

export const recoveryRoutes: Route[] = [];

import { unavailable } from "../../model/errors.ts";
import { Lifecycle } from "../../service/lifecycle.ts";
import { Observer } from "../../service/observer.ts";
import { type Route, route } from "../route.ts";

export const healthRoutes: Route[] = [
  route({
    id: "health.get",
    method: "GET",
    path: "/api/v1/health",
    summary: "Liveness: the process answers",
    access: "open",
    handle: async () => {},
  }),
  route({
    id: "health.ready",
    method: "GET",
    path: "/api/v1/health/ready",
    summary: "Readiness: the database answers, and no shutdown has begun",
    access: "open",
    async handle({ core }) {
      if (core.one(Lifecycle).draining) throw unavailable("Shutting down");
      await core.one(Observer).checkDatabase();
    },
  }),
];

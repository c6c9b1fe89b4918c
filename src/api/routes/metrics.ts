import { Answer, type Route, route } from "../route.ts";

const HEADERS = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };

export const metricsRoutes: Route[] = [
  route({
    id: "metrics.get",
    method: "GET",
    path: "/metrics",
    summary: "This node's metrics, as Prometheus text",
    access: "read-metrics",
    status: [200],
    handle: async ({ services }) => new Answer(200, Buffer.from(await services.insight.metrics()), HEADERS),
  }),
];

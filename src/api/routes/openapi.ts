import { JsonObject } from "../../model/schemas/common.ts";
import { type Route, route } from "../route.ts";

/** Adds the route that describes them all. */
export function withOpenApi(others: Route[]): Route[] {
  let document: Promise<object> | undefined;
  const routes: Route[] = [
    ...others,
    route({
      id: "openapi.get",
      method: "GET",
      path: "/api/v1/openapi.json",
      summary: "This API, as OpenAPI",
      access: "open",
      response: JsonObject,
      async handle() {
        // Loaded on demand, since it would add to every start's time and memory.
        document ??= import("../openapi.ts").then(({ openApiOf }) => openApiOf(routes));
        return (await document) as Record<string, unknown>;
      },
    }),
  ];
  return routes;
}

import swagger from "@fastify/swagger";
import Fastify, { type FastifySchema } from "fastify";
import { VERSION } from "../model/version.ts";
import { WITHOUT_COMPILERS } from "./compilers.ts";
import { HttpErrorOut, ValidationErrorOut } from "./errors.ts";
import { snakeCase } from "./query.ts";
import type { Route } from "./route.ts";

function describe({ id, summary, access, query, body, response, status }: Route): FastifySchema {
  const answers = (status ?? [response ? 200 : 204]).map((code) => [
    code,
    code === 204 || !response ? { type: "null", description: "Done" } : { description: "Done", ...response },
  ]);
  const parameters = Object.entries(query?.properties ?? {}).map(([name, schema]) => [snakeCase(name), schema]);
  return {
    operationId: id,
    summary,
    tags: [id.slice(0, id.lastIndexOf("."))],
    security: access === "open" ? [] : [{ bearer: [] }],
    querystring: query && {
      type: "object",
      properties: Object.fromEntries(parameters),
      required: query.required?.map(snakeCase),
    },
    body,
    response: {
      ...Object.fromEntries(answers),
      422: { description: "Invalid input", ...ValidationErrorOut },
      default: { description: "Refused or failed", ...HttpErrorOut },
    },
  };
}

/** Moves every schema that has a title to `components`, so that generated clients get named types. */
function withComponents(document: object): object {
  const schemas: Record<string, unknown> = {};
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).filter(([name]) => name !== "x-expected");
    const schema = Object.fromEntries(entries.map(([name, child]) => [name, visit(child)]));
    if (typeof schema.title !== "string" || !schema.properties) return schema;
    schemas[schema.title] = { ...schema, type: "object", description: undefined };
    const reference = { $ref: `#/components/schemas/${schema.title}` };
    return Array.isArray(schema.type) ? { anyOf: [reference, { type: "null" }] } : reference;
  };
  const { components, ...rest } = visit(document) as { components: object };
  return { ...rest, components: { ...components, schemas } };
}

/** The routes go on a server that never listens: to the real one, their schemas would only be a cost. */
export async function openApiOf(routes: Route[]): Promise<object> {
  const server = Fastify({ ...WITHOUT_COMPILERS, exposeHeadRoutes: false });
  await server.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "Hookwright",
        version: VERSION,
        description: "Svix's API, with more fields and routes in its style.",
      },
      components: { securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
    },
    // Through JSON, since the plugin fails on a keyword whose value is undefined.
    transform: ({ url, route }) => ({ url, schema: JSON.parse(JSON.stringify(describe(route.config as Route))) }),
  });
  for (const route of routes) server.route({ method: route.method, url: route.path, config: route, handler() {} });
  await server.ready();
  return withComponents(server.swagger());
}

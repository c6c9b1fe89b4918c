import { PageQuery, pageOf } from "../../model/schemas/common.ts";
import {
  EndpointAttemptStats,
  EndpointHeadersIn,
  EndpointHeadersOut,
  EndpointHeadersPatchIn,
  EndpointIn,
  EndpointOut,
  EndpointPatch,
  EndpointSecretOut,
  EndpointSecretRotateIn,
  EndpointStats,
  StatsQuery,
} from "../../model/schemas/endpoints.ts";
import { Answer, createdOrOk, type Route, route } from "../route.ts";
import { type Family, under } from "./family.ts";

/** From 2.8 on the SDK expects the new secret. Older ones, and other languages', fail on anything but 204. */
function expectsSecret(userAgent = ""): boolean {
  const [, major, minor] = /^svix-libs\/(\d+)\.(\d+)/.exec(userAgent) ?? [];
  return Number(major) > 2 || (Number(major) === 2 && Number(minor) >= 8);
}

export function endpointRoutes(family: Family): Route[] {
  return under(family, [
    route({
      id: "endpoint.list",
      method: "GET",
      path: "/:app/endpoint",
      summary: "List endpoints",
      access: "read",
      query: PageQuery,
      response: pageOf(EndpointOut),
      handle: ({ services, params, query }) => services.endpoints.list(params.app, query),
    }),
    route({
      id: "endpoint.create",
      method: "POST",
      path: "/:app/endpoint",
      summary: "Create an endpoint",
      access: "manage-endpoint",
      body: EndpointIn,
      response: EndpointOut,
      status: [201],
      handle: ({ services, params, body }) => services.endpoints.create(params.app, body),
    }),
    route({
      id: "endpoint.get",
      method: "GET",
      path: "/:app/endpoint/:endpoint",
      summary: "Get an endpoint",
      access: "read",
      response: EndpointOut,
      handle: ({ services, params }) => services.endpoints.get(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.upsert",
      method: "PUT",
      path: "/:app/endpoint/:endpoint",
      summary: "Create or replace an endpoint",
      access: "manage-endpoint",
      body: EndpointIn,
      response: EndpointOut,
      status: [200, 201],
      handle: ({ services, params, body }) =>
        services.endpoints.replace(params.app, params.endpoint, body).then(createdOrOk),
    }),
    route({
      id: "endpoint.patch",
      method: "PATCH",
      path: "/:app/endpoint/:endpoint",
      summary: "Change some fields of an endpoint",
      access: "manage-endpoint",
      body: EndpointPatch,
      response: EndpointOut,
      handle: ({ services, params, body }) => services.endpoints.update(params.app, params.endpoint, body),
    }),
    route({
      id: "endpoint.delete",
      method: "DELETE",
      path: "/:app/endpoint/:endpoint",
      summary: "Delete an endpoint and cancel what it is owed",
      access: "manage-endpoint",
      handle: ({ services, params }) => services.endpoints.delete(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.pause",
      method: "POST",
      path: "/:app/endpoint/:endpoint/pause",
      summary: "Hold deliveries without using up attempts",
      access: "manage-endpoint",
      response: EndpointOut,
      handle: ({ services, params }) => services.endpoints.pause(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.resume",
      method: "POST",
      path: "/:app/endpoint/:endpoint/resume",
      summary: "Send what waits, at once",
      access: "manage-endpoint",
      response: EndpointOut,
      handle: ({ services, params }) => services.endpoints.resume(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.getSecret",
      method: "GET",
      path: "/:app/endpoint/:endpoint/secret",
      summary: "Reveal the signing secret",
      access: "view-secret",
      response: EndpointSecretOut,
      handle: ({ services, params }) => services.endpoints.getSecret(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.rotateSecret",
      method: "POST",
      path: "/:app/endpoint/:endpoint/secret/rotate",
      summary: "Replace the signing secret, with an overlap",
      access: "rotate-secret",
      body: EndpointSecretRotateIn,
      response: EndpointSecretOut,
      status: [204, 200],
      handle: async ({ services, params, body, request }) => {
        const secret = await services.endpoints.rotateSecret(params.app, params.endpoint, body);
        return family.kind === "tenant" && expectsSecret(request.headers["user-agent"])
          ? new Answer(200, secret)
          : secret;
      },
    }),
    route({
      id: "endpoint.getHeaders",
      method: "GET",
      path: "/:app/endpoint/:endpoint/headers",
      summary: "Get the custom headers; sensitive values are withheld",
      access: "view-secret",
      response: EndpointHeadersOut,
      handle: ({ services, params }) => services.endpoints.getHeaders(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.setHeaders",
      method: "PUT",
      path: "/:app/endpoint/:endpoint/headers",
      summary: "Replace the custom headers",
      access: "manage-endpoint",
      body: EndpointHeadersIn,
      handle: ({ services, params, body }) => services.endpoints.setHeaders(params.app, params.endpoint, body),
    }),
    route({
      id: "endpoint.patchHeaders",
      method: "PATCH",
      path: "/:app/endpoint/:endpoint/headers",
      summary: "Set or remove some custom headers",
      access: "manage-endpoint",
      body: EndpointHeadersPatchIn,
      handle: ({ services, params, body }) => services.endpoints.patchHeaders(params.app, params.endpoint, body),
    }),
    route({
      id: "endpoint.getStats",
      method: "GET",
      path: "/:app/endpoint/:endpoint/stats",
      summary: "Count deliveries by state",
      access: "read",
      query: StatsQuery,
      response: EndpointStats,
      handle: ({ services, params, query }) => services.endpoints.stats(params.app, params.endpoint, query),
    }),
    route({
      id: "endpoint.getAttemptStats",
      method: "GET",
      path: "/:app/endpoint/:endpoint/attempt-stats",
      summary: "Count attempts by result",
      access: "read",
      query: StatsQuery,
      response: EndpointAttemptStats,
      handle: ({ services, params, query }) => services.endpoints.attemptStats(params.app, params.endpoint, query),
    }),
  ]);
}

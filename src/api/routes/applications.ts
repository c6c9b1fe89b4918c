import {
  ApplicationCreateQuery,
  ApplicationIn,
  ApplicationListQuery,
  ApplicationOut,
  ApplicationPatch,
} from "../../model/schemas/applications.ts";
import { pageOf } from "../../model/schemas/common.ts";
import { validateQuery } from "../../service/validate.ts";
import { createdOrOk, type Route, route } from "../route.ts";

export const applicationRoutes: Route[] = [
  route({
    id: "application.list",
    method: "GET",
    path: "/api/v1/app",
    summary: "List applications",
    access: "read",
    query: ApplicationListQuery,
    response: pageOf(ApplicationOut),
    handle: ({ services, query }) => services.applications.list(query),
  }),
  route({
    id: "application.create",
    method: "POST",
    path: "/api/v1/app",
    summary: "Create an application",
    access: "admin",
    query: ApplicationCreateQuery,
    body: ApplicationIn,
    response: ApplicationOut,
    status: [201, 200],
    handle: async ({ services: { applications }, query, body }) =>
      validateQuery(ApplicationCreateQuery, query).getIfExists
        ? createdOrOk(await applications.getOrCreate(body))
        : applications.create(body),
  }),
  route({
    id: "application.get",
    method: "GET",
    path: "/api/v1/app/:app",
    summary: "Get an application",
    access: "read",
    response: ApplicationOut,
    handle: ({ services, params }) => services.applications.get(params.app),
  }),
  route({
    id: "application.upsert",
    method: "PUT",
    path: "/api/v1/app/:app",
    summary: "Create or replace an application",
    access: "admin",
    body: ApplicationIn,
    response: ApplicationOut,
    status: [200, 201],
    handle: ({ services, params, body }) => services.applications.replace(params.app, body).then(createdOrOk),
  }),
  route({
    id: "application.patch",
    method: "PATCH",
    path: "/api/v1/app/:app",
    summary: "Change some fields of an application",
    access: "admin",
    body: ApplicationPatch,
    response: ApplicationOut,
    handle: ({ services, params, body }) => services.applications.update(params.app, body),
  }),
  route({
    id: "application.delete",
    method: "DELETE",
    path: "/api/v1/app/:app",
    summary: "Delete an application with all that it holds",
    access: "admin",
    handle: ({ services, params }) => services.applications.delete(params.app),
  }),
];

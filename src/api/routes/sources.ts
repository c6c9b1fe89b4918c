import { Type } from "typebox";
import { readNodeBody } from "../../adapters/body.ts";
import { pageOf } from "../../model/schemas/common.ts";
import { MessageOut } from "../../model/schemas/messages.ts";
import {
  ProviderListOut,
  RejectionsOut,
  RotateTokenIn,
  RotateTokenOut,
  SourceIn,
  SourceListQuery,
  SourceOut,
  SourcePatch,
  SourceStats,
  UnhandledQuery,
} from "../../model/schemas/sources.ts";
import { payloadLimit, publicUrlOf } from "../../model/settings.ts";
import { Reception } from "../../service/receiving/reception.ts";
import { Answer, createdOrOk, type Route, route } from "../route.ts";
import { attemptRoutes } from "./attempts.ts";
import { endpointRoutes } from "./endpoints.ts";
import { SOURCES, under } from "./family.ts";
import { messageRoutes } from "./messages.ts";

/** Some providers deliver by PUT, and some shake hands or deliver by GET. */
const INGEST_METHODS = { receive: "POST", receiveByPut: "PUT", receiveByGet: "GET" } as const;

const ingestRoutes = Object.entries(INGEST_METHODS).map(([id, method]) =>
  route({
    id,
    method,
    path: "/:app/in/:token",
    summary: "Take a provider's webhook. The answer follows its flushed commit",
    access: "open",
    readsBody: true,
    response: Type.Unknown(),
    handle: async ({ core, params, request: { raw, originalUrl } }) => {
      const { status, headers, body } = await core.one(Reception).receive({
        source: params.app,
        token: params.token,
        needsToken: true,
        method: raw.method as string,
        url: publicUrlOf(core.settings) + originalUrl,
        headers: raw.headers,
        readBody: () => readNodeBody(raw, payloadLimit(core.settings, "received"), `source:${params.app}`),
      });
      return new Answer(status, body === "" ? undefined : Buffer.from(body), headers);
    },
  }),
);

export const sourceRoutes: Route[] = [
  route({
    id: "ingest.provider.list",
    method: "GET",
    path: "/ingest/api/v1/provider",
    summary: "List the built-in providers, with their set-up steps",
    access: "read",
    confined: true,
    response: ProviderListOut,
    handle: async ({ services }) => ({ data: services.sources.providers() }),
  }),
  route({
    id: "ingest.source.list",
    method: "GET",
    path: "/ingest/api/v1/source",
    summary: "List sources",
    access: "read",
    kind: "source",
    query: SourceListQuery,
    response: pageOf(SourceOut),
    handle: ({ services, query }) => services.sources.list(query),
  }),
  route({
    id: "ingest.source.create",
    method: "POST",
    path: "/ingest/api/v1/source",
    summary: "Create a source",
    access: "admin",
    kind: "source",
    body: SourceIn,
    response: SourceOut,
    status: [201],
    handle: ({ services, body }) => services.sources.create(body),
  }),
  ...under(SOURCES, [
    route({
      id: "source.get",
      method: "GET",
      path: "/:app",
      summary: "Get a source",
      access: "read",
      response: SourceOut,
      handle: ({ services, params }) => services.sources.get(params.app),
    }),
    route({
      id: "source.upsert",
      method: "PUT",
      path: "/:app",
      summary: "Create or replace a source",
      access: "admin",
      body: SourceIn,
      response: SourceOut,
      status: [200, 201],
      handle: ({ services, params, body }) => services.sources.replace(params.app, body).then(createdOrOk),
    }),
    route({
      id: "source.patch",
      method: "PATCH",
      path: "/:app",
      summary: "Change some fields of a source",
      access: "admin",
      body: SourcePatch,
      response: SourceOut,
      handle: ({ services, params, body }) => services.sources.update(params.app, body),
    }),
    route({
      id: "source.delete",
      method: "DELETE",
      path: "/:app",
      summary: "Delete a source with all that it holds",
      access: "admin",
      handle: ({ services, params }) => services.sources.delete(params.app),
    }),
    route({
      id: "source.rotateToken",
      method: "POST",
      path: "/:app/token/rotate",
      summary: "Give a source a new ingest URL",
      access: "admin",
      body: RotateTokenIn,
      response: RotateTokenOut,
      handle: ({ services, params, body }) => services.sources.rotateToken(params.app, body),
    }),
    route({
      id: "source.listRejections",
      method: "GET",
      path: "/:app/rejection",
      summary: "Count a source's refused requests by reason, with a recent sample",
      access: "read",
      response: RejectionsOut,
      handle: ({ services, params }) => services.sources.rejections(params.app),
    }),
    route({
      id: "source.getStats",
      method: "GET",
      path: "/:app/stats",
      summary: "Count a source's rejections, duplicates, skipped snapshots and reconciled gaps",
      access: "read",
      response: SourceStats,
      handle: ({ services, params }) => services.sources.stats(params.app),
    }),
    route({
      id: "source.listUnhandled",
      method: "GET",
      path: "/:app/unhandled",
      summary: "List the events that no handler or endpoint has been given",
      access: "read",
      query: UnhandledQuery,
      response: pageOf(MessageOut),
      handle: ({ services, params, query }) => services.sources.unhandled(params.app, query),
    }),
    ...ingestRoutes,
  ]),
  ...endpointRoutes(SOURCES),
  ...messageRoutes(SOURCES),
  ...attemptRoutes(SOURCES),
];

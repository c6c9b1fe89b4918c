import { Type } from "typebox";
import { LIMITS } from "../../model/limits.ts";
import { PageQuery, pageOf } from "../../model/schemas/common.ts";
import {
  ContentQuery,
  MessageBatchIn,
  MessageBatchOut,
  MessageIn,
  MessageListQuery,
  MessageOut,
  MessagePrecheckIn,
  MessagePrecheckOut,
  OutboxRejectionOut,
} from "../../model/schemas/messages.ts";
import { payloadLimit, type Settings } from "../../model/settings.ts";
import { KIB } from "../../model/units.ts";
import type { NewMessage, SendOptions } from "../../service/messages.ts";
import { validateQuery } from "../../service/validate.ts";
import { parseBatch, parseMessage } from "../json.ts";
import { Answer, type Route, route } from "../route.ts";
import { type Family, SOURCES, TENANTS, under } from "./family.ts";

/** As `rawPayload`, each byte of a payload may take a six-character escape. */
function messageLimit(settings: Settings): number {
  return 6 * payloadLimit(settings, "sent") + 64 * KIB;
}

function optionsOf(query: ContentQuery): SendOptions {
  return { withContent: validateQuery(ContentQuery, query).withContent };
}

/** Users' bytes, so a browser must neither guess their type nor run them. */
const INERT = {
  "content-disposition": "attachment",
  "content-security-policy": "sandbox",
  "x-content-type-options": "nosniff",
};

export const sendRoutes: Route[] = [
  route({
    id: "message.create",
    method: "POST",
    path: "/api/v1/app/:app/msg",
    summary: "Send a message. The answer follows its flushed commit",
    access: "send",
    query: ContentQuery,
    body: MessageIn,
    parse: parseMessage,
    bodyLimit: messageLimit,
    response: MessageOut,
    status: [202],
    handle: ({ services, params, query, body }) =>
      services.messages.send(params.app, body as NewMessage, optionsOf(query)),
  }),
  route({
    id: "message.createBatch",
    method: "POST",
    path: "/api/v1/app/:app/msg/batch",
    summary: "Send up to 1,000 messages, all or none",
    access: "send",
    query: ContentQuery,
    body: MessageBatchIn,
    parse: parseBatch,
    bodyLimit: (settings) => Math.max(LIMITS.batchBytes, messageLimit(settings)),
    response: MessageBatchOut,
    status: [202],
    handle: async ({ services, params, query, body }) => ({
      data: await services.messages.sendBatch(params.app, body.messages as NewMessage[], optionsOf(query)),
    }),
  }),
  route({
    id: "message.precheck",
    method: "POST",
    path: "/api/v1/app/:app/msg/precheck/active",
    summary: "Ask whether any endpoint would get such a message",
    access: "send",
    body: MessagePrecheckIn,
    response: MessagePrecheckOut,
    handle: ({ services, params, body }) => services.messages.precheck(params.app, body),
  }),
  route({
    id: "message.listRejections",
    method: "GET",
    path: "/api/v1/app/:app/rejection",
    summary: "List messages from transactions that were refused after the commit",
    access: "read",
    query: PageQuery,
    response: pageOf(OutboxRejectionOut),
    handle: ({ services, params, query }) => services.messages.rejections(params.app, query),
  }),
];

export function messageRoutes(family: Family): Route[] {
  return under(family, [
    route({
      id: "message.list",
      method: "GET",
      path: "/:app/msg",
      summary: "List messages, newest first",
      access: "read",
      query: MessageListQuery,
      response: pageOf(MessageOut),
      handle: ({ services, params, query }) => services.messages.list(params.app, query),
    }),
    route({
      id: "message.get",
      method: "GET",
      path: "/:app/msg/:message",
      summary: "Get a message by its id, its event id or its provider's id",
      access: "read",
      query: ContentQuery,
      response: MessageOut,
      handle: ({ services, params, query }) => services.messages.get(params.app, params.message, query),
    }),
    route({
      id: "message.getContent",
      method: "GET",
      path: "/:app/msg/:message/content",
      summary: "Get the body exactly as it is signed and sent",
      access: "read",
      response: Type.Unknown(),
      handle: async ({ services, params }) => {
        const { body, contentType } = await services.messages.content(params.app, params.message);
        return new Answer(200, body, { ...INERT, "content-type": contentType });
      },
    }),
  ]);
}

const reveal = route({
  id: "message.reveal",
  method: "POST",
  path: "/:app/msg/:message/reveal",
  summary: "Get the body with nothing masked. Goes in the audit log",
  access: "admin",
  response: Type.Unknown(),
  async handle({ services, params }) {
    const { body } = await services.messages.content(params.app, params.message);
    return new Answer(200, body, { "content-type": "application/octet-stream" });
  },
});

export const revealRoutes: Route[] = [TENANTS, SOURCES].flatMap((family) => under(family, [reveal]));

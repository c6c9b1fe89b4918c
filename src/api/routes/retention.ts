import { BulkExpungeIn, BulkExpungeOut } from "../../model/schemas/retention.ts";
import { TaskOut } from "../../model/schemas/tasks.ts";
import { type Route, route } from "../route.ts";
import { SOURCES, TENANTS, under } from "./family.ts";

export const retentionRoutes: Route[] = [TENANTS, SOURCES].flatMap((family) =>
  under(family, [
    route({
      id: "message.expungeContent",
      method: "DELETE",
      path: "/:app/msg/:message/content",
      summary: "Remove a message's payload, and cancel its pending deliveries",
      access: "admin",
      handle: ({ services, params }) => services.expunge.payload(params.app, params.message),
    }),
    route({
      id: "message.bulkExpungeContent",
      method: "POST",
      path: "/:app/msg/bulk-expunge",
      summary: "Remove the payloads of up to 1,000 messages",
      access: "admin",
      body: BulkExpungeIn,
      response: BulkExpungeOut,
      handle: ({ services, params, body }) => services.expunge.payloads(params.app, body),
    }),
    route({
      id: "message.expungeAllContents",
      method: "POST",
      path: "/:app/msg/expunge-all-contents",
      summary: "Remove every message's payload, in the background",
      access: "admin",
      response: TaskOut,
      status: [202],
      handle: ({ services, params }) => services.expunge.all(params.app),
    }),
    route({
      id: "messageAttempt.expungeContent",
      method: "DELETE",
      path: "/:app/msg/:message/attempt/:attempt/content",
      summary: "Remove the answer that an attempt got",
      access: "admin",
      handle: ({ services, params }) => services.expunge.response(params.app, params.message, params.attempt),
    }),
  ]),
);

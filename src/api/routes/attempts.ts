import { Type } from "typebox";
import { PageQuery, pageOf } from "../../model/schemas/common.ts";
import {
  AttemptListQuery,
  AttemptOut,
  DeliveryListQuery,
  EndpointMessageOut,
  MessageEndpointOut,
} from "../../model/schemas/messages.ts";
import { type Route, route } from "../route.ts";
import { type Family, under } from "./family.ts";

export function attemptRoutes(family: Family): Route[] {
  return under(family, [
    route({
      id: "messageAttempt.listByEndpoint",
      method: "GET",
      path: "/:app/attempt/endpoint/:endpoint",
      summary: "List an endpoint's attempts",
      access: "read",
      query: AttemptListQuery,
      response: pageOf(AttemptOut),
      handle: ({ services, params, query }) => services.attempts.listByEndpoint(params.app, params.endpoint, query),
    }),
    route({
      id: "messageAttempt.listByMsg",
      method: "GET",
      path: "/:app/attempt/msg/:message",
      summary: "List a message's attempts",
      access: "read",
      query: AttemptListQuery,
      response: pageOf(AttemptOut),
      handle: ({ services, params, query }) => services.attempts.listByMessage(params.app, params.message, query),
    }),
    route({
      id: "messageAttempt.listAttemptedMessages",
      method: "GET",
      path: "/:app/endpoint/:endpoint/msg",
      summary: "List the messages that an endpoint is or was owed",
      access: "read",
      query: DeliveryListQuery,
      response: pageOf(EndpointMessageOut),
      handle: ({ services, params, query }) => services.attempts.listMessages(params.app, params.endpoint, query),
    }),
    route({
      id: "messageAttempt.listAttemptedDestinations",
      method: "GET",
      path: "/:app/msg/:message/endpoint",
      summary: "List the endpoints that a message is or was owed to",
      access: "read",
      query: PageQuery,
      response: pageOf(MessageEndpointOut),
      handle: ({ services, params, query }) => services.attempts.listDestinations(params.app, params.message, query),
    }),
    route({
      id: "messageAttempt.get",
      method: "GET",
      path: "/:app/msg/:message/attempt/:attempt",
      summary: "Get an attempt",
      access: "read",
      response: AttemptOut,
      handle: ({ services, params }) => services.attempts.get(params.app, params.message, params.attempt),
    }),
    route({
      id: "messageAttempt.resend",
      method: "POST",
      path: "/:app/msg/:message/endpoint/:endpoint/resend",
      summary: "Send a message to an endpoint again",
      access: "create-attempts",
      response: Type.Object({}),
      status: [202],
      handle: ({ services, params }) =>
        services.attempts.resend(params.app, params.message, params.endpoint).then(() => ({})),
    }),
  ]);
}

import type { FastifyReply } from "fastify";
import {
  ConsumerPollQuery,
  DestinationIn,
  DestinationOut,
  PollOut,
  PollQuery,
  SeekIn,
  SeekOut,
} from "../../model/schemas/pull.ts";
import { type Route, route } from "../route.ts";
import { ALERTS, type Family, SOURCES, TENANTS, under } from "./family.ts";

function whenGone({ raw }: FastifyReply): AbortSignal {
  const gone = new AbortController();
  raw.once("close", () => gone.abort());
  return gone.signal;
}

function pollerRoutes(family: Family): Route[] {
  return under(family, [
    route({
      id: "message.poller.poll",
      method: "GET",
      path: "/:app/poller/:endpoint",
      summary: "Fetch a pull endpoint's messages, and acknowledge the answer whose iterator is passed",
      access: "poll",
      query: PollQuery,
      response: PollOut,
      handle: ({ services, params, query, reply }) =>
        services.pull.poll(params.app, params.endpoint, { ...query, signal: whenGone(reply) }),
    }),
    route({
      id: "message.poller.consumerPoll",
      method: "GET",
      path: "/:app/poller/:endpoint/consumer/:consumer",
      summary: "Fetch a pull endpoint's messages as a consumer whose position the server keeps",
      access: "poll",
      query: ConsumerPollQuery,
      response: PollOut,
      handle: ({ services, params, query, reply }) =>
        services.pull.consume(params.app, params.endpoint, params.consumer, { ...query, signal: whenGone(reply) }),
    }),
    route({
      id: "message.poller.consumerSeek",
      method: "POST",
      path: "/:app/poller/:endpoint/consumer/:consumer/seek",
      summary: "Move a consumer to a time",
      access: "poll",
      body: SeekIn,
      response: SeekOut,
      handle: ({ services, params, body }) => services.pull.seek(params.app, params.endpoint, params.consumer, body),
    }),
  ]);
}

export const pullRoutes: Route[] = [
  route({
    id: "destination.create",
    method: "POST",
    path: "/api/v1/app/:app/destination",
    summary: "Create a pull endpoint",
    access: "manage-endpoint",
    body: DestinationIn,
    response: DestinationOut,
    status: [201],
    handle: ({ services, params, body }) => services.pull.createDestination(params.app, body),
  }),
  ...[TENANTS, SOURCES, ALERTS].flatMap(pollerRoutes),
];

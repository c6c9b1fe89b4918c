import type { FastifyReply } from "fastify";
import { MessageOut } from "../../model/schemas/messages.ts";
import { ChallengeOut, CodeIn, CodeSentOut, EventExampleIn, OwnershipOut } from "../../model/schemas/ownership.ts";
import { RateLimited } from "../../service/allowances.ts";
import { type Route, route } from "../route.ts";
import { type Family, under } from "./family.ts";

function withRetryAfter<T>(reply: FastifyReply, answer: Promise<T>): Promise<T> {
  return answer.catch((error: unknown) => {
    if (error instanceof RateLimited) reply.header("retry-after", error.retryAfter);
    throw error;
  });
}

export function ownershipRoutes(family: Family): Route[] {
  return under(family, [
    route({
      id: "endpoint.getOwnership",
      method: "GET",
      path: "/:app/endpoint/:endpoint/ownership",
      summary: "Get where the proof of an endpoint's URL stands",
      access: "read",
      response: OwnershipOut,
      handle: ({ services, params }) => services.ownership.get(params.app, params.endpoint),
    }),
    route({
      id: "endpoint.challenge",
      method: "POST",
      path: "/:app/endpoint/:endpoint/ownership/challenge",
      summary: "Send the Standard Webhooks challenge to an endpoint's URL",
      access: "manage-endpoint",
      response: ChallengeOut,
      handle: ({ services, params, reply }) =>
        withRetryAfter(reply, services.ownership.challenge(params.app, params.endpoint)),
    }),
    route({
      id: "endpoint.sendCode",
      method: "POST",
      path: "/:app/endpoint/:endpoint/ownership/code",
      summary: "Send a code to an endpoint's URL, for its owner to paste back",
      access: "manage-endpoint",
      response: CodeSentOut,
      handle: ({ services, params, reply }) =>
        withRetryAfter(reply, services.ownership.sendCode(params.app, params.endpoint)),
    }),
    route({
      id: "endpoint.confirmCode",
      method: "POST",
      path: "/:app/endpoint/:endpoint/ownership/confirm",
      summary: "Prove a URL with the code that was sent to it",
      access: "manage-endpoint",
      body: CodeIn,
      response: OwnershipOut,
      handle: ({ services, params, body }) => services.ownership.confirmCode(params.app, params.endpoint, body),
    }),
    route({
      id: "endpoint.sendExample",
      method: "POST",
      path: "/:app/endpoint/:endpoint/send-example",
      summary: "Send an event type's example to this endpoint only",
      access: "create-attempts",
      body: EventExampleIn,
      response: MessageOut,
      status: [202],
      handle: ({ services, params, body, reply }) =>
        withRetryAfter(reply, services.ownership.sendExample(params.app, params.endpoint, body)),
    }),
  ]);
}

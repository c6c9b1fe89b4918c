import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { readStream } from "../adapters/body.ts";
import type { Identity } from "../model/access.ts";
import { invalid } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import type { Core } from "../service/core.ts";
import type { Caller } from "../service/service.ts";
import { Services } from "../service/services.ts";
import { authenticate, authorizer } from "./auth.ts";
import { sendError } from "./errors.ts";
import { parseJson, stringify } from "./json.ts";
import { boundingAnswers } from "./load.ts";
import { splicingPresenter } from "./presenter.ts";
import { queryReader } from "./query.ts";
import { Answer, type Route } from "./route.ts";
import { supervised } from "./supervise.ts";

declare module "fastify" {
  interface FastifyRequest {
    token: Identity | undefined;
  }
}

const NO_BODY = Buffer.alloc(0);

function callerOf({ token, headers, method, url }: FastifyRequest): Caller {
  const key = method === "POST" ? (headers["idempotency-key"] as string | undefined) : undefined;
  if (key !== undefined && key.length > LIMITS.idempotencyKeyLength) {
    throw invalid(["header", "idempotency-key"], `must be at most ${LIMITS.idempotencyKeyLength} characters`);
  }
  return {
    token,
    presenter: splicingPresenter,
    idempotency: key && token ? { key, scope: `${token.id} ${url}` } : undefined,
    traceparent: headers.traceparent as string | undefined,
  };
}

function send(reply: FastifyReply, status: number, body: unknown): void {
  reply.code(status);
  if (status === 204 || body === undefined) reply.send();
  else if (Buffer.isBuffer(body)) reply.send(body);
  else reply.header("content-type", "application/json; charset=utf-8").send(stringify(body));
}

/** Turns one route's definition into a Fastify route: check the token, decode, call, encode. */
export function register(server: FastifyInstance, core: Core, route: Route): void {
  const readQuery = queryReader(route.query);
  const parse = route.parse ?? (route.body && parseJson);
  const status = route.status?.[0] ?? (route.response ? 200 : 204);
  const handle = supervised(route);
  const authorize = authorizer(route);

  // A stranger must not be able to use up the room for large bodies.
  const bodyLimit =
    route.bodyLimit?.(core.settings) ?? (route.access === "open" ? LIMITS.smallBytes : LIMITS.requestBytes);

  // The token comes before the body, so that a stranger's upload costs nothing.
  function receive(request: FastifyRequest, reply: FastifyReply): void {
    const token = route.access === "open" ? undefined : authenticate(core, request);
    if (!(token instanceof Promise)) read(request, reply, token);
    else token.then((found) => read(request, reply, found)).catch((error) => sendError(error, reply, core.log));
  }

  function read(request: FastifyRequest, reply: FastifyReply, token: Identity | undefined): void {
    if (token) authorize(token);
    request.token = token;
    if (route.readsBody || route.method === "GET") return void answer(request, reply, NO_BODY);
    // Whatever the content type says, a body is bytes until a route decodes it.
    const owner = token?.appKey ?? (request.params as { app?: string }).app;
    readStream(request.raw, bodyLimit, owner, (refusal, body) =>
      body ? answer(request, reply, body) : sendError(refusal, reply, core.log),
    );
  }

  async function answer(request: FastifyRequest, reply: FastifyReply, body: Buffer): Promise<void> {
    try {
      const { url } = request;
      const mark = url.indexOf("?");
      if ((mark < 0 ? url : url.slice(0, mark)).includes("%00"))
        throw invalid(["path"], "must not hold a NUL character");
      const caller = callerOf(request);
      request.body = body;
      const result = await handle({
        services: new Services(core, caller, route.kind),
        params: request.params as Record<string, string>,
        query: readQuery(mark < 0 ? "" : url.slice(mark + 1)),
        body: parse?.(body),
        caller,
        core,
        request,
        reply,
      });
      if (result instanceof Answer) send(reply.headers(result.headers ?? {}), result.status, result.body);
      else send(reply, status, result);
    } catch (error) {
      sendError(error, reply, core.log);
    }
  }

  server.route({
    method: route.method,
    url: route.path,
    onSend: route.method === "GET" && route.access !== "open" ? boundingAnswers(core) : undefined,
    // The first hook answers, so Fastify's parsing and validation never run.
    onRequest: receive,
    handler: receive,
  });
}

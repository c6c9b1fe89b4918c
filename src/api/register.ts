import type { FastifyInstance, FastifyReply, FastifyRequest, HookHandlerDoneFunction } from "fastify";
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

  // Before the body is read, so that a stranger's upload costs nothing.
  function onRequest(request: FastifyRequest, _: FastifyReply, done: HookHandlerDoneFunction): void {
    const admit = (token: Identity): void => {
      authorize(token);
      request.token = token;
    };
    const token = authenticate(core, request);
    if (token instanceof Promise) token.then(admit).then(() => done(), done);
    else {
      admit(token);
      done();
    }
  }

  function handler(request: FastifyRequest, reply: FastifyReply): void {
    const { url } = request;
    const mark = url.indexOf("?");
    if ((mark < 0 ? url : url.slice(0, mark)).includes("%00")) throw invalid(["path"], "must not hold a NUL character");
    const caller = callerOf(request);
    handle({
      services: new Services(core, caller, route.kind),
      params: request.params as Record<string, string>,
      query: readQuery(mark < 0 ? "" : url.slice(mark + 1)),
      body: parse?.((request.body as Buffer | undefined) ?? NO_BODY),
      caller,
      core,
      request,
      reply,
    })
      .then((result) => {
        if (result instanceof Answer) send(reply.headers(result.headers ?? {}), result.status, result.body);
        else send(reply, status, result);
      })
      .catch((error: unknown) => sendError(error, reply, core.log));
  }

  server.route({
    method: route.method,
    url: route.path,
    // A stranger must not be able to use up the room for large bodies.
    bodyLimit: route.bodyLimit?.(core.settings) ?? (route.access === "open" ? LIMITS.smallBytes : LIMITS.requestBytes),
    onSend: route.method === "GET" && route.access !== "open" ? boundingAnswers(core) : undefined,
    onRequest: route.access !== "open" ? onRequest : route.readsBody ? handler : undefined,
    handler,
  });
}

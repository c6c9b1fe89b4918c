import type { FastifyError, FastifyReply } from "fastify";
import { Type } from "typebox";
import { HookwrightError, type Problem, tooLarge } from "../model/errors.ts";
import { named } from "../model/schemas/common.ts";
import type { Log } from "../telemetry/log.ts";
import { snakeCase } from "./query.ts";

export const HttpErrorOut = named("HttpErrorOut", { code: Type.String(), detail: Type.String() });
export const ValidationErrorOut = named("HTTPValidationError", {
  detail: Type.Array(Type.Object({ loc: Type.Array(Type.String()), msg: Type.String(), type: Type.String() })),
});

function onTheWire(problem: Problem): Problem {
  return problem.loc[0] === "query" ? { ...problem, loc: problem.loc.map(snakeCase) } : problem;
}

function refusalOf(error: unknown, reply: FastifyReply, log: Log): HookwrightError {
  if (error instanceof HookwrightError) return error;
  const { statusCode = 500, message } = error as FastifyError;
  const { bodyLimit, url: route } = reply.request.routeOptions;
  if (statusCode === 413) return tooLarge(`The request is larger than ${bodyLimit} bytes`);
  if (statusCode < 500) return new HookwrightError(statusCode, "generic_error", message);
  log.error({ err: error, route }, "request failed");
  return new HookwrightError(500, "server_error", "Internal server error");
}

/** Every error is JSON in one of Svix's two shapes, since the SDKs parse them all. */
export function sendError(error: unknown, reply: FastifyReply, log: Log): void {
  const { status, code, message, problems } = refusalOf(error, reply, log);
  if (status === 503 || status === 429) reply.header("retry-after", reply.getHeader("retry-after") ?? "1");
  if (status === 401) reply.header("www-authenticate", "Bearer");
  const body = status === 422 ? { detail: problems.map(onTheWire) } : { code, detail: message };
  reply.code(status).type("application/json").send(JSON.stringify(body));
}

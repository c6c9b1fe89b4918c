import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { FastifyError, FastifyReply } from "fastify";
import { Type } from "typebox";
import { dropIfStillSending } from "../adapters/body.ts";
import { badRequest, HookwrightError, type Problem } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { named } from "../model/schemas/common.ts";
import { formatDuration } from "../model/units.ts";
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
  if (statusCode < 500) return new HookwrightError(statusCode, "generic_error", message);
  log.error({ err: error, route: reply.request.routeOptions.url }, "request failed");
  return new HookwrightError(500, "server_error", "Internal server error");
}

/** Every error is JSON in one of Svix's two shapes, since the SDKs parse them all. */
export function sendError(error: unknown, reply: FastifyReply, log: Log): void {
  const { status, code, message, problems } = refusalOf(error, reply, log);
  if (status === 503 || status === 429) reply.header("retry-after", reply.getHeader("retry-after") ?? "1");
  if (status === 401) reply.header("www-authenticate", "Bearer");
  const { raw } = reply.request;
  if (!raw.complete) {
    // Fastify would close at once, and a client that is still sending would see a reset in place of this answer.
    reply.removeHeader("connection");
    dropIfStillSending(raw);
  }
  const body = status === 422 ? { detail: problems.map(onTheWire) } : { code, detail: message };
  reply.code(status).type("application/json").send(JSON.stringify(body));
}

function parserRefusal({ code, reason }: { code?: string; reason?: string }): HookwrightError {
  if (code === "HPE_HEADER_OVERFLOW")
    return new HookwrightError(
      431,
      "headers_too_large",
      `The URL and headers are larger than ${LIMITS.headerBytes} bytes`,
    );
  if (code !== "ERR_HTTP_REQUEST_TIMEOUT") return badRequest(`The request is not valid HTTP/1.1: ${reason ?? code}`);
  const [headers, all] = [LIMITS.headersTime, LIMITS.transferTime].map(formatDuration);
  return new HookwrightError(
    408,
    "request_timeout",
    `Headers must arrive within ${headers}, and the whole request within ${all}`,
  );
}

/** For what Node's HTTP parser refuses before there is a request to reply to. */
export function sendParserError(error: Error, socket: Socket): void {
  // A connection opened ahead of need would take these bytes for the answer to its first request.
  if (socket.writable && socket.bytesRead > 0 && socket.writableLength === 0) {
    const { status, code, message } = parserRefusal(error as NodeJS.ErrnoException);
    const body = JSON.stringify({ code, detail: message });
    const headers = `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\nconnection: close`;
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}

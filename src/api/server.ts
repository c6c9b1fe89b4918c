import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import Fastify, { type FastifyInstance } from "fastify";
import { notFound } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { SECOND } from "../model/units.ts";
import { Branding } from "../service/branding.ts";
import type { Core } from "../service/core.ts";
import { WITHOUT_COMPILERS } from "./compilers.ts";
import { sendError, sendParserError } from "./errors.ts";
import { servePages } from "./pages.ts";
import { register } from "./register.ts";
import { OPERATING_ROUTES, ROUTES } from "./routes/index.ts";

const PREFLIGHT = {
  "access-control-allow-methods": "GET, POST, PUT, PATCH, DELETE",
  "access-control-allow-headers": "authorization, *",
  "access-control-max-age": "7200",
};

/** Only for GET and POST: an SDK turns the uid ".." into a trailing slash, which must never delete the parent. */
function withoutTrailingSlash({ method, url = "/" }: IncomingMessage): string {
  const mayHaveOne = (method === "GET" || method === "POST") && (url.endsWith("/") || url.includes("/?"));
  return mayHaveOne ? url.replace(/^(\/(?:api|ingest)\/[^?]*)\/(\?|$)/, "$1$2") : url;
}

/** Browsers and connection pools connect ahead of need. Node does not count such a socket as idle, and would wait. */
function closeSilentSockets(server: FastifyInstance): void {
  const sockets = new Set<Socket>();
  server.server.on("connection", (socket: Socket) => {
    sockets.add(socket.once("close", () => sockets.delete(socket)));
  });
  server.addHook("preClose", async () => {
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  });
}

export async function createServer(core: Core): Promise<FastifyInstance> {
  const { settings, log } = core;
  // Read now, while the logo is as it was when the start checked it.
  core.one(Branding);
  const server = Fastify({
    requestTimeout: LIMITS.transferTime,
    // Node looks for slow clients only every 30 s unless told otherwise.
    http: {
      maxHeaderSize: LIMITS.headerBytes,
      headersTimeout: LIMITS.headersTime,
      connectionsCheckingInterval: SECOND,
    },
    clientErrorHandler: sendParserError,
    return503OnClosing: false,
    trustProxy: settings.trustProxy ?? false,
    rewriteUrl: withoutTrailingSlash,
    routerOptions: { maxParamLength: 2048, querystringParser: () => ({}) },
    ...WITHOUT_COMPILERS,
    frameworkErrors: (error, _, reply) => sendError(error, reply, log),
  });
  server.decorateRequest("token");
  server.removeAllContentTypeParsers();
  server.setErrorHandler((error, _, reply) => sendError(error, reply, log));
  server.setNotFoundHandler((_, reply) => sendError(notFound("Route"), reply, log));
  // Any origin may call with a bearer token. "*" lets none of them read an answer to a cookie.
  server.addHook("onRequest", (request, reply, done) => {
    if (request.headers.origin === undefined) return done();
    reply.header("access-control-allow-origin", "*");
    if (request.method === "OPTIONS") reply.code(204).headers(PREFLIGHT).send();
    else done();
  });
  for (const route of settings.role === "deliver" ? OPERATING_ROUTES : ROUTES) register(server, core, route);
  if (settings.role !== "deliver") servePages(server, settings);
  closeSilentSockets(server);
  await server.ready();
  return server;
}

/** Lets requests under way finish, for a while. */
export async function closeServer(server: FastifyInstance): Promise<void> {
  const idle = setInterval(() => server.server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.server.closeAllConnections(), 10 * SECOND);
  await server.close();
  clearInterval(idle);
  clearTimeout(deadline);
}

import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest, InjectOptions } from "fastify";
import { errorReply, type Reply } from "../model/http.ts";

export interface MountOptions {
  /** The path that the API is under. Express's `app.use(path, …)` and Fastify's `prefix` say it for you. */
  basePath?: string;
}

/** The REST API, dashboard and portal as a handler for each kind of server. */
export interface MountedApi {
  node(request: IncomingMessage, response: ServerResponse): void;
  express(request: IncomingMessage, response: ServerResponse, next?: () => void): void;
  /** A plugin: `app.register(api.fastify, { prefix: "/webhooks" })`. */
  fastify(app: object, options: { prefix?: string }): Promise<void>;
  fetch(request: Request): Promise<Response>;
}

const OUTSIDE = errorReply({ status: 404, code: "not_found", message: "Route not found" });
const PARSED_BODY = errorReply({
  status: 500,
  code: "parsed_body",
  message: "A body parser read this request first, so its exact bytes are gone: mount Hookwright before express.json()",
});
const NOT_STARTED = errorReply({ status: 500, code: "server_error", message: "The API could not start" });

/** With a slash before it and none after, or empty. */
function tidy(path: string): string {
  return `/${path.trim()}`.replace(/\/+/g, "/").replace(/\/$/, "");
}

/** The URL as the API sees it, unless the request is not the API's to answer. */
function below(base: string, url: string): string | Reply {
  if (!url.startsWith(base)) return OUTSIDE;
  const rest = url.slice(base.length);
  if (rest.startsWith("/")) return rest;
  if (rest !== "" && !rest.startsWith("?")) return OUTSIDE;
  // The page finds its assets relative to its folder. The redirect is relative too, so it holds behind any proxy.
  return { status: 308, headers: { location: `.${base.slice(base.lastIndexOf("/"))}/${rest}` }, body: "" };
}

function tell(response: ServerResponse, { status, headers, body }: Reply): void {
  response.writeHead(status, headers).end(body);
}

async function inject(server: FastifyInstance, request: Request, url: string): Promise<Response> {
  const answer = await server.inject({
    method: request.method as InjectOptions["method"],
    url,
    headers: { host: new URL(request.url).host, ...Object.fromEntries(request.headers) },
    body: request.body ? Readable.fromWeb(request.body) : undefined,
  });
  const headers = Object.entries(answer.headers)
    .filter(([name]) => name !== "connection" && name !== "transfer-encoding")
    .flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, String(one)]));
  return new Response(answer.rawPayload.length > 0 ? answer.rawPayload : null, { status: answer.statusCode, headers });
}

export function mount(load: () => Promise<FastifyInstance>, options: MountOptions): MountedApi {
  const basePath = tidy(options.basePath ?? "");
  const serve = (request: IncomingMessage, response: ServerResponse, url: string | Reply): void => {
    if (typeof url !== "string") return tell(response, url);
    if (request.readableDidRead) return tell(response, PARSED_BODY);
    request.url = url;
    load().then(
      (server) => server.routing(request, response),
      () => tell(response, NOT_STARTED),
    );
  };
  return {
    node: (request, response) => serve(request, response, below(basePath, request.url ?? "/")),
    express(request, response, next) {
      const { baseUrl = "", originalUrl = request.url ?? "/" } = request as { baseUrl?: string; originalUrl?: string };
      const url = below(baseUrl.length >= basePath.length ? baseUrl : basePath, originalUrl);
      if (url === OUTSIDE && next) next();
      else serve(request, response, url);
    },
    async fastify(host) {
      const app = host as FastifyInstance;
      const base = tidy(app.prefix) || basePath;
      // Taken over before the host's own parsers can read the body.
      const onRequest = (request: FastifyRequest, reply: FastifyReply): void =>
        serve(request.raw, reply.hijack().raw, below(base, request.url));
      const own = app.prefix ? "" : base;
      for (const url of [own || "/", `${own}/*`]) app.all(url, { onRequest }, () => {});
    },
    async fetch(request) {
      const respond = ({ body, ...init }: Reply): Response => new Response(body || null, init);
      const { pathname, search } = new URL(request.url);
      const url = below(basePath, pathname + search);
      if (typeof url !== "string") return respond(url);
      return load().then(
        (server) => inject(server, request, url),
        () => respond(NOT_STARTED),
      );
    },
  };
}

import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest, InjectOptions } from "fastify";

export interface MountOptions {
  /** The path that the API is under, unless the framework strips it, as Express's `app.use(path, …)` does. */
  basePath?: string;
}

/** The REST API, dashboard and portal as a handler for each kind of server. */
export interface MountedApi {
  node(request: IncomingMessage, response: ServerResponse): void;
  express(request: IncomingMessage, response: ServerResponse): void;
  /** A plugin: `app.register(api.fastify, { prefix: "/webhooks" })`. */
  fastify(app: object, options: { prefix?: string }): Promise<void>;
  fetch(request: Request): Promise<Response>;
}

const PARSED_BODY =
  "A body parser read this request first, so its exact bytes are gone: mount Hookwright before express.json()";

function below(basePath: string, url: string): string {
  const base = basePath.replace(/\/+$/, "");
  const rest = url.slice(base.length);
  return url.startsWith(base) && /^($|[/?])/.test(rest) ? `/${rest.replace(/^\//, "")}` : url;
}

function fail(response: ServerResponse, detail: string): void {
  response.writeHead(500, { "content-type": "application/json" }).end(JSON.stringify({ code: "server_error", detail }));
}

export function mount(load: () => Promise<FastifyInstance>, { basePath = "" }: MountOptions): MountedApi {
  const serve = (request: IncomingMessage, response: ServerResponse, base: string): void => {
    if (request.readableDidRead) return fail(response, PARSED_BODY);
    request.url = below(base, request.url ?? "/");
    load().then(
      (server) => server.routing(request, response),
      () => fail(response, "The API could not start"),
    );
  };
  const node = (request: IncomingMessage, response: ServerResponse): void => serve(request, response, basePath);
  return {
    node,
    express: node,
    async fastify(host) {
      const app = host as FastifyInstance;
      // Taken over before the host's own parsers can read the body.
      const onRequest = (request: FastifyRequest, reply: FastifyReply): void =>
        serve(request.raw, reply.hijack().raw, app.prefix || basePath);
      for (const url of ["/", "/*"]) app.all(url, { onRequest }, () => {});
    },
    async fetch(request) {
      const { pathname, search, host } = new URL(request.url);
      const answer = await (await load()).inject({
        method: request.method as InjectOptions["method"],
        url: below(basePath, pathname + search),
        headers: { host, ...Object.fromEntries(request.headers) },
        body: request.body ? Readable.fromWeb(request.body) : undefined,
      });
      const headers = Object.entries(answer.headers).flatMap(([name, value]) =>
        [value ?? []].flat().map((one) => [name, String(one)]),
      );
      return new Response(answer.rawPayload.length > 0 ? answer.rawPayload : null, {
        status: answer.statusCode,
        headers,
      });
    },
  };
}

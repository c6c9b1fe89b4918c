// One receiver for node:http, Express, Fastify and the Fetch API. Each takes the raw bytes itself; none is imported.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { HookwrightError } from "../model/errors.ts";
import { errorReply, type ReceivedRequest, type Reply } from "../model/http.ts";
import { dropIfStillSending, type NodeRequest, readFetchBody, readNodeBody } from "./body.ts";

interface ReceiverSetup {
  source: string;
  /** Bodies above this many bytes get 413. */
  maxBytes: number;
  /** Told of every fault on this side: a consumed body, or an error from `receive`. */
  onError: (error: unknown) => void;
}

export interface Receiver {
  /** A request listener for `http.createServer`. */
  node(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Middleware for `app.use(path, …)` or `app.post(path, …)`. */
  express(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** A plugin for `app.register(…, { prefix })`. It serves the prefix, and the prefix with a token after it. */
  fastify(instance: FastifyInstance): Promise<void>;
  /** A handler for Hono (`c.req.raw`), Next.js and others that speak `Request` and `Response`. */
  fetch(request: Request): Promise<Response>;
}

const NOT_STORED = errorReply({ status: 500, code: "server_error", message: "The webhook was not stored" });

type Head = Omit<ReceivedRequest, "body">;

/** Reads the body itself, so that it can refuse a stranger first, and knows of a body that is too large. */
type ReceiveUnread = (head: Head, readBody: () => Promise<Buffer>) => Promise<Reply>;

export function createReceiver(receive: ReceiveUnread, { source, maxBytes, onError }: ReceiverSetup): Receiver {
  const owner = `source:${source}`;

  async function answer(head: Head, readBody: () => Promise<Buffer>): Promise<Reply> {
    try {
      return await receive(head, readBody);
    } catch (error) {
      const reply = error instanceof HookwrightError ? errorReply(error) : NOT_STORED;
      if (reply.status >= 500) onError(error);
      return reply;
    }
  }

  async function answerNode(request: NodeRequest): Promise<Reply> {
    // Express cuts the mount path out of `url`, and some providers sign the whole of it.
    const head = {
      method: request.method ?? "POST",
      url: request.originalUrl ?? request.url ?? "/",
      headers: request.headers,
    };
    const reply = await answer(head, () => readNodeBody(request, maxBytes, owner));
    if (!request.complete) dropIfStillSending(request);
    return reply;
  }

  async function node(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { status, headers, body } = await answerNode(request);
    // A time-out middleware may have answered meanwhile.
    if (response.headersSent) return;
    response.statusCode = status;
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    response.end(body);
  }

  async function fastifyRoute(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { status, headers, body } = await answerNode(request.raw);
    return reply
      .code(status)
      .headers(headers)
      .send(body || undefined);
  }

  return {
    node,
    express: node,

    async fastify(instance): Promise<void> {
      // A plugin's parsers are its own, so the application's other routes keep theirs. This one leaves the stream unread.
      instance.removeAllContentTypeParsers();
      instance.addContentTypeParser("*", (_request, _stream, done) => done(null));
      for (const url of ["/", "/:token"]) instance.all(url, fastifyRoute);
    },

    async fetch(request): Promise<Response> {
      const head = { method: request.method, url: request.url, headers: Object.fromEntries(request.headers) };
      const { status, headers, body } = await answer(head, () => readFetchBody(request, maxBytes, owner));
      return new Response(body || null, { status, headers });
    },
  };
}

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { until } from "./until.ts";

export interface Received {
  id: string;
  path: string;
  headers: IncomingHttpHeaders & Record<string, string>;
  body: Buffer;
  at: number;
}

/** Returns a status, or nothing after dealing with the response itself (or leaving it to hang). */
export type Respond = (request: Received, response: ServerResponse) => unknown;

/** A webhook receiver on loopback that lasts for one test. */
export async function startReceiver(respond: Respond = () => 204) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const headers = request.headers as Received["headers"];
    const id = headers["webhook-id"] ?? headers["svix-id"] ?? "";
    const received = { id, path: request.url ?? "", headers, body, at: performance.now() };
    requests.push(received);
    const status = await receiver.respond(received, response);
    if (typeof status === "number") response.writeHead(status).end();
  });
  // On a busy machine, closing an idle connection can cross a request, which then fails.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1", 4096), "listening");
  const { port } = server.address() as AddressInfo;
  const receiver = {
    server,
    port,
    url: `http://127.0.0.1:${port}/hook`,
    requests,
    respond,
    ids: () => requests.map(({ id }) => id),
    /** Waits until this many requests have come in all. */
    async received(count: number, timeout?: number) {
      await until(() => requests.length >= count, timeout);
      return requests;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  onTestFinished(receiver.close);
  return receiver;
}

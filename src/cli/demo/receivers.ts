import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { testKeys, verifier, type WebhookEvent } from "../../signing/index.ts";

/** Answers a request whose signature has held. Undefined drops the connection. */
export type Behaviour = (
  event: WebhookEvent,
  request: { headers: IncomingHttpHeaders; body: Buffer },
) => Promise<[status: number, text?: string] | undefined>;

/** Customers' servers, played on loopback. Each has a port and a secret of its own, and checks every signature. */
export class Receivers {
  readonly #servers: Server[] = [];

  async add(path: string, behave: Behaviour): Promise<{ url: string; secret: string | undefined }> {
    const { secret } = testKeys("standard-webhooks");
    const webhooks = verifier({ provider: "standard-webhooks", secret });
    const server = createServer(async (request, response) => {
      try {
        const { headers } = request;
        const body = await buffer(request);
        const answer = await behave(webhooks.unwrap(body, headers), { headers, body });
        if (answer) response.writeHead(answer[0]).end(answer[1]);
        else response.destroy();
      } catch (error) {
        response.writeHead(401).end((error as Error).message);
      }
    });
    this.#servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`, secret };
  }

  close(): void {
    for (const server of this.#servers) server.close().closeAllConnections();
  }
}

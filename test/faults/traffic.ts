import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "undici";
import { onTestFinished } from "vitest";
import { apiClient, TOKEN } from "../support/harness.ts";
import { type Ledger, numberIn, payloadOf } from "./ledger.ts";

/** Each has one endpoint, whose path is the application's name. */
export const APPS = ["first", "second", "third"];
export const ORDERED_APP = "ordered";

/** A receiver that keeps nothing but the ledger. `refuses` is asked with the number of earlier refusals. */
export async function startLedgerReceiver(ledger: Ledger, refuses: (n: number, refusals: number) => boolean) {
  const refusals = new Map<number, number>();
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    let body = "";
    request.setEncoding("utf8").on("data", (text) => (body += text));
    request.on("end", () => {
      const n = numberIn(body);
      const known = ledger.check(String(request.headers["webhook-id"]), body);
      const ordered = request.url === `/${ORDERED_APP}`;
      const before = refusals.get(n) ?? 0;
      const refused = known && !ordered && refuses(n, before);
      if (refused) refusals.set(n, before + 1);
      else if (known) ledger.deliver(n, ordered);
      response.writeHead(refused ? 500 : 204).end();
    });
  });
  await once(server.listen(0, "127.0.0.1", 4096), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export async function createEndpoints(nodeUrl: string, receiverUrl: string) {
  const api = apiClient(nodeUrl);
  for (const uid of [...APPS, ORDERED_APP]) {
    await api("POST", "app", { name: uid, uid });
    const fields = { url: `${receiverUrl}/${uid}`, ordered: uid === ORDERED_APP };
    const { status, text } = await api("POST", `app/${uid}/endpoint`, fields);
    if (status !== 201) throw new Error(`Could not create an endpoint: ${text}`);
  }
}

/** Sends as a careful client does: again under the same idempotency key, to the next node, until it gets 202. */
export class Sender {
  /** Tries that were answered with 503, and those that got no answer. */
  readonly tries = { refused: 0, unanswered: 0 };
  readonly #agent = new Agent({ headersTimeout: 40_000 });
  #turn = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly urls: readonly string[],
  ) {
    onTestFinished(() => this.#agent.destroy());
  }

  /** The SDKs' keys begin with `auto_`, and take a path of their own through the store. */
  async send(app: string, count = 1, keyPrefix = "auto_") {
    const numbers = this.ledger.issue(count);
    const messages = numbers.map((n) => `{"eventType":"invoice.paid","payload":${payloadOf(n)}}`);
    const request = {
      method: "POST",
      path: `/api/v1/app/${app}/msg${count > 1 ? "/batch" : ""}?with_content=false`,
      headers: { authorization: `Bearer ${TOKEN}`, "idempotency-key": keyPrefix + randomUUID() },
      body: count > 1 ? `{"messages":[${messages}]}` : messages[0],
    };
    while (!this.#agent.destroyed) {
      const answer = await this.#try(request);
      if (answer?.status === 202) {
        const body = JSON.parse(answer.text);
        for (const [index, n] of numbers.entries()) this.ledger.acknowledge(n, (body.data?.[index] ?? body).id);
        return;
      }
      if (answer && !(answer.status === 503 && answer.retryAfter)) {
        this.ledger.violate(`a send was answered ${answer.status}: ${answer.text}`);
      }
      this.tries[answer ? "refused" : "unanswered"]++;
      await sleep(100);
    }
  }

  async #try(request: { method: string; path: string; headers: Record<string, string>; body?: string }) {
    try {
      const origin = this.urls[this.#turn++ % this.urls.length];
      const { statusCode, headers, body } = await this.#agent.request({ ...request, origin });
      return { status: statusCode, retryAfter: headers["retry-after"], text: await body.text() };
    } catch {
      return undefined;
    }
  }
}

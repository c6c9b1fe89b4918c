import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { TOKEN } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { startServer } from "../support/process.ts";
import { until } from "../support/until.ts";

export type Server = Awaited<ReturnType<typeof startServer>>;

export const range = (length: number) => Array.from({ length }, (_, index) => index);

export function startServers(count: number, database: string, env = {}) {
  return Promise.all(range(count).map(() => startServer(database, env)));
}

export async function createEndpoint({ api }: Pick<Server, "api">, fields: object) {
  await api("POST", "app", { name: "Acme", uid: "acme" });
  const { status, text } = await api("POST", "app/acme/endpoint", { uid: "main", ...fields });
  if (status !== 201) throw new Error(text);
}

/** Sends the messages numbered `from` and up, as one batch, and returns their ids. */
export async function sendBatch({ api }: Pick<Server, "api">, count: number, from = 0): Promise<string[]> {
  const messages = range(count).map((n) => ({ eventType: "a", payload: { n: from + n } }));
  const { body, text } = await api("POST", "app/acme/msg/batch", { messages });
  if (!body.data) throw new Error(text);
  return body.data.map(({ id }) => id);
}

/** Waits until no delivery is pending, after which nothing more can arrive. */
export function drained(database: string, timeout = 60_000) {
  return until(async () => {
    await sleep(100);
    return (await queryOnce(database, "select from hookwright.queue limit 1")).length === 0;
  }, timeout);
}

/** Four senders for each server. Like the SDKs, they try a request again under its idempotency key. */
export function startLoad(servers: Server[]) {
  const acknowledged = new Map<string, Server>();
  const statuses = new Set<number>();
  let stopped = false;
  async function keepSending(server: Server) {
    let key = crypto.randomUUID();
    while (!stopped) {
      const answer = await fetch(`${server.url}/api/v1/app/acme/msg`, {
        method: "POST",
        headers: { authorization: `Bearer ${TOKEN}`, "idempotency-key": key },
        body: JSON.stringify({ eventType: "a", payload: { key } }),
        signal: AbortSignal.timeout(5000),
      })
        .then(async (response) => ({ status: response.status, body: await response.json() }))
        .catch(() => undefined);
      if (answer) statuses.add(answer.status);
      if (answer?.status === 202) {
        acknowledged.set(answer.body.id, server);
        key = crypto.randomUUID();
      }
      await sleep(answer?.status === 202 ? 50 : 200);
    }
  }
  const senders = servers.flatMap((server) => range(4).map(() => keepSending(server)));
  async function stop() {
    stopped = true;
    await Promise.all(senders);
  }
  onTestFinished(stop);
  return {
    acknowledged,
    statuses,
    stop,
    /** Waits until each of these servers has acknowledged 50 more. */
    async flowing(through: Server[]) {
      const before = acknowledged.size;
      const since = (server: Server) => [...acknowledged.values()].slice(before).filter((by) => by === server).length;
      await until(() => through.every((server) => since(server) >= 50), 60_000);
    },
  };
}

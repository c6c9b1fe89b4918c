import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../support/postgres.ts";
import { type Received, startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { createEndpoint, drained, type Server, startLoad, startServers } from "./support.ts";

test("three nodes under load lose no acknowledged message to a freeze, a kill and a crash of PostgreSQL", {
  timeout: 180_000,
}, async ({ annotate }) => {
  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  const receiver = await startReceiver();
  const servers = await startServers(3, postgres.url, { HOOKWRIGHT_REQUEST_TIMEOUT: "2m" });
  const [steady, frozen, killed] = servers;
  await createEndpoint(steady, { url: receiver.url });
  const load = startLoad(servers);
  const duplicates = () => receiver.requests.length - new Set(receiver.ids()).size;

  /** Signals a node while it has a request open, and returns how long another takes to send that message. */
  async function takeOver(victim: Server, signal: NodeJS.Signals) {
    const marker = `open at ${signal}`;
    const copies: Received[] = [];
    receiver.respond = async (request) => {
      if (request.body.includes(marker) && copies.push(request) === 1) await until(() => copies[1], 60_000);
      return 204;
    };
    await victim.api("POST", "app/acme/msg", { eventType: "a", payload: { marker } });
    await until(() => copies.length === 1);
    victim.child.kill(signal);
    const signalledAt = performance.now();
    const again = await until(() => copies[1], 60_000);
    return Math.round(again.at - signalledAt);
  }

  await load.flowing(servers);
  expect(duplicates()).toBe(0);

  const afterFreeze = await takeOver(frozen, "SIGSTOP");
  frozen.child.kill("SIGCONT");
  await frozen.printed(/lease lost/);
  await load.flowing(servers);

  const afterKill = await takeOver(killed, "SIGKILL");
  const survivors = [steady, frozen];
  await load.flowing(survivors);

  await postgres.stop("immediate");
  for (const { api } of survivors) {
    const refusals = [await api("POST", "app/acme/msg", { eventType: "a", data: 1 }), await api("GET", "health/ready")];
    for (const { status, headers } of refusals) {
      expect({ status, wait: headers.get("retry-after") }).toEqual({
        status: 503,
        wait: expect.stringMatching(/^\d+$/),
      });
    }
    expect((await api("GET", "health")).status).toBe(204);
  }
  await postgres.start();
  const backAt = performance.now();
  for (const { api } of survivors) await until(async () => (await api("GET", "health/ready")).status === 204);
  const toResume = Math.round(performance.now() - backAt);
  await load.flowing(survivors);
  await load.stop();
  await drained(postgres.url);

  const delivered = new Set(receiver.ids());
  expect([...load.acknowledged.keys()].filter((id) => !delivered.has(id))).toEqual([]);
  // Each body holds its idempotency key, so a request that was tried again made one message, always of the same bytes.
  const bodies = receiver.requests.map(({ body }) => body.toString());
  expect(new Set(bodies).size).toBe(delivered.size);
  expect([...load.statuses].filter((status) => status !== 503)).toEqual([202]);
  expect(Math.max(afterFreeze, afterKill)).toBeLessThan(15_000);
  expect(await Promise.all(survivors.map(({ stop }) => stop()))).toEqual([0, 0]);
  await annotate(
    `${load.acknowledged.size} acknowledged, ${duplicates()} duplicates. Taken over ${afterFreeze} ms after the freeze ` +
      `and ${afterKill} ms after the kill. Ready ${toResume} ms after PostgreSQL.`,
  );
});

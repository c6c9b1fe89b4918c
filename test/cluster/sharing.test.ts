import { expect, test } from "vitest";
import { newDatabase, startEngine } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { startServer } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { createEndpoint, drained, range, sendBatch, startServers } from "./support.ts";

const timeout = 180_000;

test("three nodes that start together on a backlog send nothing twice, and make one message of a raced key", {
  timeout,
}, async () => {
  const database = await newDatabase("postgres");
  const receiver = await startReceiver();
  const accepting = await startEngine("postgres", { database, start: false });
  await createEndpoint(accepting, { url: receiver.url });
  const ids = await sendBatch(accepting, 1000);
  const rows = await queryOnce(database, "select hookwright.send('acme', 'a', '{}') from generate_series(1, 1000)");
  ids.push(...rows.map(({ send }) => send));

  const servers = await startServers(3, database);
  await receiver.received(2000, timeout);
  for (const n of range(20)) {
    const race = (fields, headers?) =>
      Promise.all(
        servers.map(({ api }) => api("POST", "app/acme/msg", { eventType: "a", data: n, ...fields }, headers)),
      );
    const byKey = await race({}, { "idempotency-key": `${n % 2 ? "auto_" : ""}${n}` });
    expect(byKey.map(({ status, body }) => [status, body.id])).toEqual(Array(3).fill([202, byKey[0].body.id]));
    const byEventId = await race({ eventId: `event-${n}` });
    expect(byEventId.map(({ status }) => status).sort()).toEqual([202, 409, 409]);
    ids.push(byKey[0].body.id, ...byEventId.flatMap(({ body }) => body.id ?? []));
  }

  // An orderly stop is no fault.
  ids.push(...(await Promise.all(servers.map((server) => sendBatch(server, 500)))).flat());
  expect(await servers[0].stop()).toBe(0);
  await drained(database);
  expect(receiver.ids().sort()).toEqual(ids.sort());
});

test("a deliver-only node sends what an accept-only node takes, and serves only health and metrics", {
  timeout,
}, async () => {
  const database = await newDatabase("postgres");
  const receiver = await startReceiver();
  const accepting = await startServer(database, { HOOKWRIGHT_ROLE: "accept" });
  await createEndpoint(accepting, { url: receiver.url });
  const ids = await sendBatch(accepting, 20);
  await accepting.printed(/no process is delivering/);
  expect(receiver.requests).toEqual([]);
  const delivering = await startServer(database, { HOOKWRIGHT_ROLE: "deliver" });
  await drained(database);
  expect(receiver.ids().sort()).toEqual(ids.sort());
  expect(await queryOnce(database, "select from hookwright.nodes")).toHaveLength(1);
  const statusOf = async (method: string, path: string) => (await delivering.api(method, path)).status;
  expect(await statusOf("POST", "app/acme/msg")).toBe(404);
  expect(await statusOf("GET", "app")).toBe(404);
  expect(await statusOf("GET", "health/ready")).toBe(204);
  expect(await statusOf("GET", "/metrics")).toBe(200);
});

test("an endpoint limited to 50 a second gets no more from three nodes together", { timeout }, async ({ annotate }) => {
  const database = await newDatabase("postgres");
  const receiver = await startReceiver();
  const servers = await Promise.all(range(3).map(() => startEngine("postgres", { database })));
  await createEndpoint(servers[0], { url: receiver.url, throttleRate: 50 });
  const startedAt = performance.now();
  const ids = (await Promise.all(servers.map((server) => sendBatch(server, 80)))).flat();
  const requests = await receiver.received(ids.length, timeout);
  await drained(database);
  expect(receiver.ids().sort()).toEqual(ids.sort());
  const rateSince = (start: number) => ((requests.length - 1) / (requests.at(-1).at - start)) * 1000;
  // A busy machine can only lower this one.
  expect(rateSince(startedAt)).toBeLessThan(55);
  await annotate(`${rateSince(requests[0].at).toFixed(1)} a second`);
});

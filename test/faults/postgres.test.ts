import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { MIB } from "../../src/model/units.ts";
import { newDatabase, startNode, type TestNode } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { startProxy } from "./proxy.ts";

async function databaseWith(...settings: string[]) {
  const url = await newDatabase("postgres");
  for (const setting of settings)
    await queryOnce(url, `alter database ${new URL(url).pathname.slice(1)} set ${setting}`);
  return url;
}

async function inTransaction(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; ${statement}`);
  return client;
}

async function waiters(url: string, longerThan = "0ms") {
  const waiting = `select from pg_stat_activity
    where datname = current_database() and wait_event_type = 'Lock' and now() - query_start > $1`;
  return (await queryOnce(url, waiting, [longerThan])).length;
}

test.each(["serializable", "repeatable read"])("nodes share the work where the default is %s", async (level) => {
  const database = await databaseWith(`default_transaction_isolation = '${level}'`);
  const nodes = await Promise.all([1, 2, 3].map(() => startNode("postgres", { database })));
  const receiver = await startReceiver();
  await nodes[0]?.endpoint(receiver.url);
  // Every node sends every event, so their commits race for the same keys.
  const streams = nodes.flatMap(({ hooks }) =>
    Array.from({ length: 16 }, async (_, stream) => {
      for (let n = 0; n < 8; n++) {
        await hooks.messages.send("acme", { eventType: "a", payload: { n } }, { idempotencyKey: `${stream} ${n}` });
      }
    }),
  );
  await Promise.all(streams);
  await until(async () => (await queryOnce(database, "select from hookwright.queue")).length === 0);
  expect(new Set(receiver.ids()).size).toBe(16 * 8);
  expect(receiver.requests).toHaveLength(16 * 8);
});

test("a start outwaits another node's migration, whatever the server's time limits", async () => {
  const database = await databaseWith("statement_timeout = '1s'", "lock_timeout = '50ms'");
  const migrating = await inTransaction(database, "select pg_advisory_xact_lock(x'686f6f6b'::int)");
  const outwaited = until(() => waiters(database, "1100ms")).then(() => migrating.query("commit"));
  const [node] = await Promise.all([startNode("postgres", { database }), outwaited]);
  expect((await node.api("GET", "app")).status).toBe(200);
});

test.each(["statement_timeout", "lock_timeout"])(
  "a commit that meets %s is a 503, and stores nothing",
  async (name) => {
    const database = await databaseWith(`${name} = '1s'`);
    const node = await startNode("postgres", { database });
    const receiver = await startReceiver();
    await node.endpoint(receiver.url);
    const send = () => node.api("POST", "app/acme/msg", { eventType: "a", payload: {} });
    const locker = await inTransaction(database, "lock table hookwright.messages in share mode");
    expect((await send()).status).toBe(503);
    await locker.query("commit");
    const { body } = await send();
    await receiver.received(1);
    expect(await queryOnce(database, "select id from hookwright.messages")).toEqual([{ id: body.id }]);
  },
);

test("a commit that is chosen to end a deadlock is tried again, unseen", async () => {
  const database = await databaseWith("deadlock_timeout = '500ms'");
  const node = await startNode("postgres", { database, start: false });
  await node.endpoint("http://127.0.0.1:8080/unused");
  const other = await inTransaction(
    database,
    "set deadlock_timeout = '1min'; lock table hookwright.queue in share mode",
  );
  const sent = node.send();
  await until(() => waiters(database));
  await other.query("lock table hookwright.messages in share mode; commit");
  const { id } = await sent;
  expect(await queryOnce(database, "select id from hookwright.messages")).toEqual([{ id }]);
});

const SILENCE = 60_000;

async function join({ core }: TestNode, presence: string) {
  return (await core.store.write("joinNodes", { presence, previous: 0, silence: SILENCE })).result;
}

async function heartbeat({ core }: TestNode, owner: number) {
  return (await core.store.write("heartbeat", { owner, silence: SILENCE })).result;
}

function makeSilent(url: string, owner: number) {
  return queryOnce(url, "update hookwright.nodes set heartbeat_at = 0 where owner = $1", [owner]);
}

test("a silent node whose heartbeat is just landing keeps its place", async () => {
  const node = await startNode("postgres", { start: false });
  const [late, other] = [await join(node, "late"), await join(node, "other")];
  await makeSilent(node.database, late);
  const beat = `update hookwright.nodes set heartbeat_at = extract(epoch from now()) * 1000 where owner = ${late}`;
  const landing = await inTransaction(node.database, beat);
  expect(await heartbeat(node, other)).toEqual({ alive: true, retired: 0 });
  await landing.query("commit");
  expect(await heartbeat(node, late)).toEqual({ alive: true, retired: 0 });
});

test("a node that freezes while its payloads are on the way silences no other, and is replaced", async () => {
  const node = await startNode("postgres", { start: false });
  const proxy = await startProxy(node.database);
  const frozen = await startNode("postgres", { database: proxy.url, start: false });
  await node.endpoint("http://127.0.0.1:8080/unused");
  // More than the sockets between the two can buffer.
  for (let sent = 0; sent < 12; sent++) await node.send({ payload: { text: "x".repeat(MIB - 100) } });
  const [owner, other] = [await join(frozen, "frozen"), await join(node, "other")];
  await makeSilent(node.database, owner);

  proxy.stallAfter(MIB / 4);
  const room = { limit: 100, bytes: 100 * MIB, largest: MIB, exclusive: false, after: null, tidyFrom: null };
  const request = { ...room, endpointKey: 1, version: 1, owner, key: frozen.core.keys.next() };
  const claim = expect(frozen.core.store.write("claimDeliveries", request)).rejects.toMatchObject({ status: 503 });
  await until(() => proxy.isStuck);
  await until(async () => (await heartbeat(node, other)).retired === 1, 15_000);
  proxy.flow();
  await claim;
});

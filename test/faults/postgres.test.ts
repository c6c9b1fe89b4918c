import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { newDatabase, startNode } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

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
      for (let n = 0; n < 25; n++) {
        await hooks.messages.send("acme", { eventType: "a", payload: { n } }, { idempotencyKey: `${stream} ${n}` });
      }
    }),
  );
  await Promise.all(streams);
  await until(async () => (await queryOnce(database, "select from hookwright.queue")).length === 0);
  expect(new Set(receiver.ids()).size).toBe(400);
  expect(receiver.requests).toHaveLength(400);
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

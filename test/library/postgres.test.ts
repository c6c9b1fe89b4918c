import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { newDatabase, startEngine } from "../support/harness.ts";
import { type Orm, orms } from "../support/orms.ts";
import { queryOnce, startPgBouncer } from "../support/postgres.ts";
import { until } from "../support/until.ts";
import { ascending, connectTo, numbered, ORDER_TYPE, range, startShop } from "./support.ts";

async function connect(orm: Orm, url: string) {
  const connection = await orm.connect(url);
  onTestFinished(connection.close);
  return connection;
}

describe.each(orms)("a transaction of $name", (orm) => {
  const count = ["pg", "Kysely", "Drizzle on pg", "Knex", "Prisma"].includes(orm.name) ? 1000 : 100;

  test(`of ${count} at once, half rolled back and some held open, exactly the committed ones are delivered`, {
    timeout: 90_000,
  }, async () => {
    const shop = await startShop("postgres");
    const { inTransaction } = await connect(orm, shop.database);
    const rollback = new Error("rolled back");
    const held = 10;
    // The first to send are the last to commit: not before every other has been delivered.
    const release = Promise.all([sleep(2000), shop.receiver.received((count - held) / 2, 60_000)]);
    const ids: string[] = [];
    const outcomes = await Promise.allSettled(
      range(count).map((n) =>
        inTransaction(async (transaction) => {
          ids[n] = (await shop.hooks.messages.send("acme", numbered(n), { transaction })).id;
          if (n < held) await release;
          if (n % 2 === 1) throw rollback;
        }),
      ),
    );
    expect(outcomes.flatMap((outcome) => ("reason" in outcome ? outcome.reason : []))).toEqual(
      Array(count / 2).fill(rollback),
    );
    await until(shop.drained);
    expect(ascending(shop.numbers())).toEqual(range(count / 2).map((half) => half * 2));
    expect(ascending(shop.numbers().slice(-held / 2))).toEqual([0, 2, 4, 6, 8]);
    expect(shop.receiver.ids()).toEqual(shop.numbers().map((n) => ids[n]));
    expect(shop.lines).toEqual([]);
  });

  test("refuses its pool, and a connection to any other database", async () => {
    const shop = await startShop("postgres");
    const send = (transaction) => shop.hooks.messages.send("acme", numbered(1), { transaction });
    await expect(send((await connect(orm, shop.database)).root)).rejects.toThrow(/not a transaction/);
    const another = await startShop("postgres");
    for (const url of [await newDatabase("postgres"), another.database]) {
      const { inTransaction } = await connect(orm, url);
      // With cold caches and with warm ones.
      shop.clock.advance(1000);
      await expect(inTransaction(send)).rejects.toThrow(/another database/);
      await shop.send();
      await expect(inTransaction(send)).rejects.toThrow(/another database/);
    }
    expect(await queryOnce(another.database, "select from hookwright.outbox")).toEqual([]);
  });
});

test.each(["cold", "warm"])("with %s caches, bad input throws and leaves the transaction usable", async (caches) => {
  const shop = await startShop("postgres", { maxPayload: "1KiB" });
  await shop.hooks.eventTypes.create(ORDER_TYPE);
  const sender = await startEngine("postgres", { database: shop.database, start: false, maxPayload: "1KiB" });
  const transaction = await connectTo(shop.database);
  async function send(app: string, message: object, options = {}) {
    if (caches === "cold") sender.clock.advance(1000);
    else await sender.hooks.messages.precheck("acme", { eventType: "a" }).then(() => sender.core.revisions.refresh());
    return sender.hooks.messages.send(app, message, { transaction, ...options });
  }
  await expect(send("acme", numbered(0))).rejects.toThrow(/is not open/);
  await transaction.query("begin");
  const refusals = [
    ["nobody", numbered(1), 404, /"nobody" not found/],
    ["no\0body", numbered(1), 404, /not found/],
    ["acme", numbered(1, { eventType: "two words" }), 422, /eventType/],
    ["acme", numbered(1, { eventId: "a\0" }), 422, /eventId/],
    ["acme", numbered(1, { resource: { id: "a\0" } }), 422, /resource/],
    ["acme", numbered(1, { payload: "{" }), 422, /payload/],
    ["acme", numbered(1, { payload: { n: "one" } }), 422, /payload\.n/],
    ["acme", numbered(1, { payload: { n: 1, filler: "x".repeat(1024) } }), 413, /limit is 1024/],
  ] as const;
  for (const [app, message, status, cause] of refusals) {
    await expect(send(app, message)).rejects.toMatchObject({ status, message: expect.stringMatching(cause) });
  }
  await expect(send("acme", numbered(1), { idempotencyKey: "key" })).rejects.toThrow(/give an eventId/);
  await expect(send("acme", numbered(1), { transaction: undefined })).rejects.toThrow(/must be a pg client/);
  expect(() => sender.hooks.messages.sendSync("acme", numbered(1), { transaction })).toThrow(/is for SQLite/);
  await send("acme", numbered(2));
  await transaction.query("commit");
  await until(shop.drained);
  expect(shop.numbers()).toEqual([2]);
});

test("a message comes out of the outbox as it went in, and as the send described it", async () => {
  const shop = await startShop("postgres");
  const transaction = await connectTo(shop.database);
  const exact = '{ "n": 1.0, "big": 12345678901234567890, "text": "é\\u0000" }\r\n';
  const fields = { eventId: "evt-1", tags: ["a"], channels: ["b"], resource: { id: "o'1", version: 2 } };
  await transaction.query("begin");
  const sent = await shop.hooks.messages.sendBatch(
    "acme",
    [
      { eventType: "a", payload: exact },
      { eventType: "b", data: [1], payloadRetentionHours: 1, ...fields },
    ],
    { transaction },
  );
  await expect(shop.hooks.messages.get("acme", "evt-1")).rejects.toThrow(/not found/);
  await transaction.query("commit");
  await until(shop.drained);
  expect(await Promise.all(sent.map(({ id }) => shop.hooks.messages.get("acme", id)))).toEqual(sent);
  const bodies = Object.fromEntries(shop.receiver.requests.map(({ id, body }) => [id, body.toString()]));
  expect(bodies[sent[0].id]).toBe(exact);
  expect(JSON.parse(bodies[sent[1].id])).toMatchObject({ id: sent[1].id, type: "b", data: [1] });
});

test("an open transaction holds up no change, and its message is routed as things stand at its commit", async () => {
  const shop = await startShop("postgres");
  const transaction = await connectTo(shop.database);
  await transaction.query("begin isolation level serializable; select 1");
  await shop.hooks.applications.create({ name: "Newer than the snapshot", uid: "late" });
  await shop.hooks.messages.send("late", numbered(1), { transaction });
  await shop.hooks.messages.send("acme", numbered(2, { eventId: "same" }), { transaction });
  await shop.hooks.applications.upsert({ name: "Renamed", uid: "acme" });
  await shop.send(numbered(3, { eventId: "same" }));
  await shop.receiver.received(1);
  await shop.endpoint(shop.receiver.url, {}, "late");
  await transaction.query("commit");
  await until(shop.drained);
  expect(shop.numbers()).toEqual([3, 1]);
  expect(await shop.rejections()).toMatchObject([{ eventId: "same", payload: { n: 2 } }]);
});

test("the whole engine runs through PgBouncer on Prisma's URL, while transactions hold all its connections", async () => {
  const bouncer = await startPgBouncer(await newDatabase("postgres"));
  onTestFinished(bouncer.stop);
  const database = `${bouncer.url.replace("postgres:", "postgresql:")}?schema=shop&pgbouncer=true&connection_limit=1`;
  const shop = await startShop("postgres", { database, retrySchedule: "10ms" }, { ordered: true });
  const sender = await startEngine("postgres", { database, start: false });
  await startEngine("postgres", { database });
  shop.receiver.respond = () => (shop.receiver.requests.length === 1 ? 500 : 204);

  // PgBouncer's default pool has 20 connections to the server.
  const clients = await Promise.all(range(20).map(() => connectTo(bouncer.url)));
  await Promise.all(clients.map((client) => client.query("begin")));
  for (const [n, transaction] of clients.entries()) {
    await sender.hooks.messages.send("acme", numbered(n), { transaction });
  }
  for (const client of clients) await client.query("commit");
  await queryOnce(bouncer.url, `select hookwright.send('acme', 'order.placed', '{"n":20}')`);
  await until(shop.drained);
  const answer = await sender.api("POST", "app/acme/msg", numbered(21), { "idempotency-key": "once" });
  expect((await shop.api("POST", "app/acme/msg", numbered(21), { "idempotency-key": "once" })).body).toEqual(
    answer.body,
  );
  await until(shop.drained);
  expect(shop.numbers()).toEqual([0, ...range(22)]);
});

import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/model/units.ts";
import { Intake } from "../../src/service/intake.ts";
import type { Store } from "../../src/store/store.ts";
import { DATABASES, type DatabaseKind, type NodeOptions } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { query, rowsWith, sendInTransaction, sizeOf } from "./database.ts";
import { idsOf, startAcme } from "./support.ts";

/** A node whose retention can be followed: `pass` moves the clock, and waits until every chore has had a whole round. */
async function startWatched(kind: DatabaseKind, options: NodeOptions = {}) {
  const done: string[] = [];
  const wrapStore = (store: Store) => {
    for (const method of ["read", "write"]) {
      const perform = store[method].bind(store);
      store[method] = async (name: string, ...rest: unknown[]) => {
        const answer = await perform(name, ...rest);
        const { result = answer } = answer ?? {};
        if (!result || result.more === false) done.push(name);
        return answer;
      };
    }
    return store;
  };
  const node = await startAcme(kind, { retention: "10d", ...options, dependencies: { wrapStore } });
  const rounds = (last: string) => done.filter((name) => name === last).length;
  return {
    ...node,
    done,
    async pass(ms: number) {
      done.length = 0;
      // The first round may have begun before the jump, and the third shows that the second is over.
      for (const [index, step] of [ms, MINUTE, MINUTE].entries()) {
        node.clock.advance(step);
        await until(() =>
          ["reviewKept", "expirePayloads", "nextDeletedApplication"].every((last) => rounds(last) > index),
        );
      }
    },
    stored: async () => idsOf(await node.hooks.messages.list("acme", { since: new Date(0) })).reverse(),
  };
}

describe.each(DATABASES)("retention on %s", (kind) => {
  test("a finished message goes at its age, with every row that belongs to it", async () => {
    const node = await startWatched(kind);
    const { hooks, database } = node;
    await node.endpoint((await startReceiver()).url);
    await hooks.endpoints.create("acme", { kind: "pull", uid: "sink" });
    await node.send({ eventId: "evt-1" });
    await hooks.pull.poll("acme", "sink", { iterator: (await hooks.pull.poll("acme", "sink")).iterator });
    await node.attempted(2);
    await node.pass(10 * DAY - HOUR);
    expect(await rowsWith(database, "message_key")).toEqual({ attempts: 2, pull_positions: 1 });

    await hooks.endpoints.update("acme", "sink", { disabled: true });
    const young = await node.send();
    await node.attempted(3);
    await node.pass(HOUR);
    expect(await node.stored()).toEqual([young.id]);
    expect(await rowsWith(database, "message_key")).toEqual({ attempts: 1 });
    await expect(node.send({ eventId: "evt-1" })).resolves.toMatchObject({ eventId: "evt-1" });
  });

  test("held deliveries become dead letters, which go one period later, after an alert", async () => {
    const node = await startWatched(kind);
    const { hooks } = node;
    const alerts = await startReceiver();
    await hooks.alerts.endpoints.create({ url: alerts.url, eventTypes: ["dead_letter.expiring"] });
    const paused = await node.endpoint((await startReceiver()).url, { eventTypes: ["a"] });
    await hooks.endpoints.pause("acme", paused.id);
    await hooks.endpoints.create("acme", { kind: "pull", uid: "sink", eventTypes: ["b"] });
    const ids = await node.sendMany(3, (n) => ({ eventType: n ? "b" : "a" }));
    await hooks.pull.poll("acme", "sink");

    await node.pass(10 * DAY);
    expect((await hooks.deadLetters.list()).data).toMatchObject(Array(3).fill({ cause: "expired", blocked: null }));
    const warnings = (await alerts.received(2)).map(({ body }) => JSON.parse(String(body)).data);
    expect(warnings.map(({ count }) => count).sort()).toEqual([1, 2]);
    expect(Date.parse(warnings[0].removeAt) - node.clock.now()).toBeGreaterThan(10 * DAY - HOUR);

    await node.pass(9 * DAY);
    expect(await node.stored()).toEqual(ids);
    await hooks.attempts.resend("acme", ids[2], "sink");
    await node.pass(DAY);
    expect(await node.stored()).toEqual([ids[2]]);
    expect(await node.states(ids[2])).toEqual(["pending"]);
    await node.pass(9 * DAY);
    expect(await node.states(ids[2])).toEqual(["dead"]);
    await alerts.received(3);
    await node.pass(10 * DAY);
    expect(await node.stored()).toEqual([]);
  });

  test("a scheduled delivery and one that is still being retried keep their payloads", async () => {
    const node = await startWatched(kind, { retention: "1d" });
    const receiver = await startReceiver(() => 500);
    await node.endpoint(receiver.url, { retrySchedule: ["3d"] });
    const retried = await node.send({ payloadRetentionHours: 1 });
    const scheduled = await node.send({ deliverAt: new Date(node.clock.now() + 3 * DAY) });
    await node.attempted(1);
    await node.pass(2 * DAY);
    expect((await node.hooks.messages.get("acme", retried.id)).payload).toEqual({ n: 1 });
    expect(await node.states(scheduled.id)).toEqual(["pending"]);
    receiver.respond = () => 204;
    node.clock.advance(2 * DAY);
    await node.attempted(3);
    expect(receiver.requests.map(({ body }) => String(body))).toEqual(Array(3).fill('{"n":1}'));
    await node.pass(DAY);
    expect(await node.stored()).toEqual([]);
  });

  test("a payload with its own retention goes first, and the message stays", async () => {
    const node = await startWatched(kind);
    await node.svix.message.create("acme", { eventType: "a", payload: { n: 1 }, payloadRetentionPeriod: 5 });
    await node.send();
    const payloads = async () => (await node.hooks.messages.list("acme")).data.map(({ payload }) => payload);
    await node.pass(4 * DAY);
    expect(await payloads()).toEqual([{ n: 1 }, { n: 1 }]);
    await node.pass(DAY);
    expect(await payloads()).toEqual([{ n: 1 }, { expired: true }]);
  });

  test("many kept messages hold up nothing behind them, and one that commits late still goes", async () => {
    const node = await startWatched(kind);
    const key = node.core.keys.next();
    for (let sinks = 0; sinks < 6; sinks++)
      await node.hooks.endpoints.create("acme", { kind: "pull", eventTypes: ["a"] });
    for (const eventType of ["a", "a", "b"]) await node.sendMany(700, () => ({ eventType }));
    await node.pass(10 * DAY);
    expect(await node.hooks.deadLetters.count()).toEqual({ count: 8400 });
    expect(await rowsWith(node.database, "event_type")).toEqual({ messages: 1400 });

    await node.core.one(Intake).accept({
      app: () => node.core.routes.byName("tenant", "acme"),
      drafts: () => [
        { eventType: "b", body: Buffer.from("{}"), identity: { key, id: node.core.keys.id("msg_", key) } },
      ],
    });
    await node.pass(DAY);
    expect(await rowsWith(node.database, "event_type")).toEqual({ messages: 1400 });
    await node.pass(9 * DAY);
    expect(await rowsWith(node.database, "message_key")).toEqual({});
  });

  test("the database's size levels off under steady load", async () => {
    const node = await startWatched(kind, { retention: "5d" });
    await node.hooks.endpoints.create("acme", { kind: "pull", uid: "sink" });
    const sizes = [];
    let iterator: string | undefined;
    for (let round = 0; round < 6; round++) {
      await node.sendMany(1000, (n) => ({ eventId: `${round}-${n}`, payload: { text: "x".repeat(1000) } }));
      for (let page = 0; page < 5; page++)
        ({ iterator } = await node.hooks.pull.poll("acme", "sink", { iterator, limit: 250 }));
      await node.pass(6 * DAY);
      sizes.push(await sizeOf(node.database));
    }
    // Each round's payloads alone are a megabyte.
    expect(sizes[5] - sizes[2]).toBeLessThan(500_000);
    expect(await query(node.database, "select name from @claims")).toEqual([]);
  });

  test("one node does the work, and another takes over", async () => {
    const first = await startWatched(kind, { retention: "5s" });
    await until(() => first.done.includes("reviewKept"));
    const second = await startWatched(kind, { database: first.database, retention: "5s" });
    await second.send();
    await until(() => second.done.filter((name) => name === "takeLease").length > 1);
    expect(second.done).not.toContain("reviewKept");
    await first.hooks.close();
    await second.pass(MINUTE);
    expect(await second.stored()).toEqual([]);
  });

  test("a deleted application goes with all that it holds, and its neighbour keeps everything", async () => {
    const node = await startWatched(kind);
    const { hooks, database } = node;
    const receiver = await startReceiver();
    await node.endpoint(receiver.url, {}, "neighbour");
    await node.send({}, "neighbour");
    await node.endpoint(receiver.url, { verified: false });
    await hooks.endpoints.create("acme", { kind: "pull", uid: "sink" });
    await hooks.portal.link("acme");
    await node.sendMany(1000, (n) => ({ eventId: `evt-${n}` }));
    await node.sendMany(200);
    const { iterator } = await hooks.pull.consume("acme", "sink", "a");
    await hooks.pull.consume("acme", "sink", "a", { iterator });
    await hooks.tasks.wait((await hooks.deadLetters.replay({ app: "acme" })).id);

    await node.svix.application.delete("acme");
    await node.pass(MINUTE);
    expect(await rowsWith(database, "event_type")).toEqual({ messages: 1 });
    await node.pass(HOUR);
    const { audit, rollups, ...left } = await rowsWith(database, "app_key");
    expect(left).toEqual({ endpoints: 1, messages: 1 });
    expect(await rowsWith(database, "endpoint_key", "> 1").then(({ rollups, ...rest }) => rest)).toEqual({});
    expect(await query(database, "select uid from @applications where kind = 'tenant'")).toEqual([
      { uid: "neighbour" },
    ]);
    expect(await query(database, "select name from @claims where expires_at is null")).toEqual([]);
  });

  test("a source's events and a deleted source go with their marks and ids", async () => {
    const node = await startWatched(kind, { logLevel: "silent" });
    const { hooks, database } = node;
    const source = await hooks.sources.create({
      uid: "shop",
      name: "Shop",
      type: "generic-webhook",
      eventId: "id",
    });
    hooks.on("shop", "*", (_, context) => context.transaction(() => {}));
    const ingest = () => node.api("POST", new URL(source.ingestUrl).pathname, '{"id":"one"}');
    await ingest();
    await node.attempted(1);
    expect(await rowsWith(database, "message_key")).toEqual({ attempts: 1, marks: 1 });
    await node.pass(10 * DAY);
    expect(await rowsWith(database, "message_key")).toEqual({});
    await ingest();
    await node.attempted(2);
    await hooks.sources.delete("shop");
    await node.pass(HOUR);
    const { audit, rollups, ...left } = await rowsWith(database, "app_key");
    expect(left).toEqual({});
  });

  test("a deleted endpoint's row stays as long as its history, and a rejection as long as a message", async () => {
    const node = await startWatched(kind);
    const { hooks, database } = node;
    for (const uid of ["used", "unused"])
      await hooks.endpoints.create("acme", { kind: "pull", uid, eventTypes: [uid] });
    const { id } = await node.send({ eventType: "used", eventId: "twice" });
    await sendInTransaction(node, { eventType: "a", payload: {}, eventId: "twice" });
    await until(async () => (await hooks.messages.rejections("acme")).data.length === 1);
    await hooks.pull.poll("acme", "used");
    for (const uid of ["used", "unused"]) await hooks.endpoints.delete("acme", uid);
    await node.pass(2 * HOUR);
    expect(await query(database, "select uid from @endpoints")).toEqual([{ uid: "used" }]);
    expect(await node.states(id)).toEqual(["cancelled"]);
    expect((await hooks.messages.rejections("acme")).data).toHaveLength(1);
    await node.pass(10 * DAY);
    await node.pass(2 * HOUR);
    expect(await query(database, "select uid from @endpoints")).toEqual([]);
    expect((await hooks.messages.rejections("acme")).data).toEqual([]);
  });
});

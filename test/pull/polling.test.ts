import { once } from "node:events";
import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { keyAt } from "../../src/model/ids.ts";
import { DAY, HOUR, MINUTE } from "../../src/model/units.ts";
import { Intake } from "../../src/service/intake.ts";
import { LongPolls } from "../../src/service/long-polls.ts";
import { apiClient, DATABASES, type DatabaseKind, type NodeOptions, TOKEN } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { query } from "./database.ts";
import { type Acme, idsOf, startAcme } from "./support.ts";

async function startPull(kind: DatabaseKind, options: NodeOptions = {}) {
  const node = await startAcme(kind, options);
  await node.hooks.endpoints.upsert("acme", { uid: "sink", kind: "pull" });
  return node;
}

const waiting = (node: Acme, count: number) => until(() => node.core.one(LongPolls).size === count);

describe.each(DATABASES)("pull endpoints on %s", (kind) => {
  test("the SDK makes a destination, polls it, and acknowledges by passing the iterator", async () => {
    const { svix, sendMany, send, states, attempts } = await startAcme(kind);
    const input = { type: "pollingEndpoint" as const, uid: "sink", eventTypes: ["invoice.*"], channels: [] };
    const sink = await svix.destination.create("acme", input);
    expect(sink).toMatchObject({ ...input, status: "enabled" });
    await send({ eventType: "user.created" });
    const ids = await sendMany(3);

    const first = await svix.message.poller.poll("acme", sink.id, { limit: 2, iterator: sink.currentIterator });
    expect(first).toMatchObject({ data: [{ payload: { n: 0 } }, { payload: { n: 1 } }], done: false });
    expect(await states(ids[0])).toEqual(["pending"]);

    const next = () => svix.message.poller.poll("acme", "sink", { iterator: first.iterator });
    const second = await next();
    expect(second).toMatchObject({ data: [{ id: ids[2] }], done: true });
    // The answer was lost, so the same request comes again.
    expect(await next()).toEqual(second);
    expect((await Promise.all(ids.map(states))).flat()).toEqual(["succeeded", "succeeded", "pending"]);
    expect(attempts.map(({ message }) => message.id)).toEqual(ids.slice(0, 2));

    const last = await svix.message.poller.poll("acme", "sink", { iterator: second.iterator });
    expect(last).toMatchObject({ data: [], done: true });
    expect(await svix.endpoint.getStats("acme", "sink")).toMatchObject({ success: 3, pending: 0 });
    const listed = await svix.messageAttempt.listByEndpoint("acme", "sink");
    expect(listed.data.map(({ msgId }) => msgId)).toEqual(ids.toReversed());
    expect(idsOf(await svix.message.poller.poll("acme", "sink"))).toEqual(ids);
  });

  test("each consumer has its own position, which survives a restart and can be moved", async () => {
    const node = await startPull(kind);
    const early = await node.sendMany(2);
    node.clock.advance(HOUR);
    const between = new Date(node.clock.now());
    const late = await node.sendMany(2);
    const page = await node.svix.message.poller.consumerPoll("acme", "sink", "a", { limit: 3 });
    expect(await node.svix.message.poller.consumerPoll("acme", "sink", "a", { limit: 3 })).toEqual(page);
    await node.svix.message.poller.consumerPoll("acme", "sink", "a", { iterator: page.iterator });
    await node.hooks.close();

    const { poller } = (await startAcme(kind, { database: node.database })).svix.message;
    expect(idsOf(await poller.consumerPoll("acme", "sink", "a"))).toEqual(late.slice(1));
    expect(idsOf(await poller.consumerPoll("acme", "sink", "b"))).toEqual([...early, ...late]);
    const { iterator } = await poller.consumerSeek("acme", "sink", "a", { after: between });
    expect(idsOf(await poller.consumerPoll("acme", "sink", "a"))).toEqual(late);
    expect(idsOf(await poller.consumerPoll("acme", "sink", "a", { iterator }))).toEqual(late);

    // With so much of another endpoint's after that time, the search begins at this one's first position.
    await query(
      node.database,
      `insert into @pull_positions
      with recursive counted (n) as (select 0 union all select n + 1 from counted where n < 50000)
      select ${keyAt(between.getTime() - 1)} + n, 999, n from counted`,
    );
    await poller.consumerSeek("acme", "sink", "b", { after: new Date(between.getTime() - 1) });
    expect(idsOf(await poller.consumerPoll("acme", "sink", "b"))).toEqual(late);
  });

  test("what a filter, `after` or a message's own iterator passes over stays pending", async () => {
    const node = await startPull(kind);
    const { poller } = node.svix.message;
    const [old] = await node.sendMany(1);
    node.clock.advance(MINUTE);
    const after = new Date(node.clock.now());
    const ids = await node.sendMany(5, (n) => ({ eventType: n % 2 ? "a.b" : "c.d", channels: [n < 2 ? "x" : "xy"] }));
    const filtered = await poller.poll("acme", "sink", { after, eventType: "a.b", channel: "x" });
    expect(idsOf(filtered)).toEqual([ids[1]]);
    await poller.poll("acme", "sink", { iterator: filtered.iterator });
    const all = await node.hooks.pull.poll("acme", "sink", { after });
    expect(idsOf(all)).toEqual(ids);
    const rest = await node.hooks.pull.poll("acme", "sink", { iterator: all.data[2].iterator });
    expect(idsOf(rest)).toEqual(ids.slice(3));
    const states = (await Promise.all([old, ...ids].map(node.states))).flat();
    expect(states).toEqual(["pending", "succeeded", "succeeded", "succeeded", "pending", "pending"]);
  });

  test("a message with an early id that commits late is not skipped", async () => {
    const node = await startPull(kind);
    const key = node.core.keys.next();
    const identity = { key, id: node.core.keys.id("msg_", key) };
    await node.sendMany(2);
    const { iterator } = await node.hooks.pull.poll("acme", "sink");
    await node.core.one(Intake).accept({
      app: () => node.core.routes.byName("tenant", "acme"),
      drafts: () => [{ eventType: "late", body: Buffer.from("{}"), identity }],
    });
    expect(idsOf(await node.hooks.pull.poll("acme", "sink", { iterator }))).toEqual([identity.id]);
  });

  test("consumers that hop between nodes while both accept see every message once, in one order", async () => {
    const first = await startPull(kind);
    // Two SQLite connections on one thread would wait for each other's lock.
    const nodes = [first, kind === "postgres" ? await startAcme(kind, { database: first.database }) : first];
    const produce = async (node: Acme) => {
      const ids = [];
      for (let batch = 0; batch < 15; batch++) ids.push(...(await node.sendMany(20)));
      return ids;
    };
    const consume = async (name: string, turn: number) => {
      const ids = [];
      for (let iterator: string | undefined; ids.length < 600; turn++) {
        const page = await nodes[turn % 2].hooks.pull.consume("acme", "sink", name, { iterator, limit: 37, wait: 5 });
        ids.push(...idsOf(page));
        iterator = page.iterator;
      }
      return ids;
    };
    const [a, b, ...sent] = await Promise.all([consume("a", 0), consume("b", 1), ...nodes.map(produce)]);
    expect(a.toSorted()).toEqual(sent.flat().sort());
    expect(b).toEqual(a);
  });

  test("pause, scheduling, resend and replay", async () => {
    const { hooks, send, clock, states } = await startPull(kind);
    let iterator: string | undefined;
    const poll = async () => {
      const page = await hooks.pull.consume("acme", "sink", "a", { iterator });
      iterator = page.iterator;
      return idsOf(page);
    };
    const scheduled = await send({ deliverAt: new Date(clock.now() + DAY) });
    const { id } = await send();
    await hooks.endpoints.pause("acme", "sink");
    expect(await poll()).toEqual([]);
    await hooks.endpoints.resume("acme", "sink");
    expect(await poll()).toEqual([id]);

    // The acknowledgement of the first copy must not swallow the resend.
    await hooks.attempts.resend("acme", id, "sink");
    expect(await poll()).toEqual([id]);
    expect(await states(id)).toEqual(["pending"]);
    expect(await poll()).toEqual([]);
    expect(await states(id)).toEqual(["succeeded"]);

    clock.advance(DAY);
    expect(await poll()).toEqual([scheduled.id]);
    await hooks.endpoints.update("acme", "sink", { disabled: true });
    await expect(poll()).rejects.toMatchObject({ code: "endpoint_disabled" });
    expect(await states(scheduled.id)).toEqual(["dead"]);
    await hooks.endpoints.update("acme", "sink", { disabled: false });
    await hooks.tasks.wait((await hooks.deadLetters.replay({ app: "acme" })).id);
    expect(await poll()).toEqual([scheduled.id]);
    await poll();
    expect(await states(scheduled.id)).toEqual(["succeeded"]);
  });

  test("the exact bytes and their content type can be had", async () => {
    const { api, send } = await startPull(kind);
    await api("POST", "app/acme/msg", '{"eventType":"a","payload":{"id":9007199254740993, "x":1.0}}');
    await send({ transformationsParams: { rawPayload: " a=é\r\n", headers: { "Content-Type": "text/plain" } } });
    const { text, body } = await api("GET", "app/acme/poller/sink?with_body=true");
    expect(text).toContain('{"id":9007199254740993, "x":1.0}');
    expect(body.data[1]).toMatchObject({
      headers: { "content-type": "text/plain" },
      body: Buffer.from(" a=é\r\n").toString("base64"),
    });
  });

  test("a long poll ends on a message from any node, its deadline, a disconnect or a shutdown", async () => {
    const node = await startPull(kind);
    const other = await startAcme(kind, { database: node.database, start: false });
    let iterator = "";
    const poll = async (cause: () => unknown) => {
      const answer = node.api("GET", `app/acme/poller/sink?wait=60&iterator=${iterator}`);
      await waiting(node, 1);
      await cause();
      const { body } = await answer;
      iterator = body.iterator;
      return body.data.length;
    };
    expect(await poll(node.send)).toBe(1);
    expect(await poll(other.send)).toBe(1);
    expect(await poll(() => node.clock.advance(MINUTE))).toBe(0);
    await node.hooks.endpoints.pause("acme", "sink");
    await node.send();
    expect(await poll(() => other.hooks.endpoints.resume("acme", "sink"))).toBe(1);

    const headers = { authorization: `Bearer ${TOKEN}` };
    const abandoned = get(`${node.url}/api/v1/app/acme/poller/sink?wait=1m&iterator=${iterator}`, { headers });
    await waiting(node, 1);
    await once(abandoned.destroy(), "error");
    await waiting(node, 0);
    expect(await poll(() => node.hooks.close())).toBe(0);
  });

  test("waiting polls are bounded, and one whose token was revoked gets nothing more", async () => {
    const node = await startPull(kind);
    const stop = new AbortController();
    const { id, token } = await node.hooks.tokens.create({ name: "consumer", role: "poll", app: "acme" });
    const revoked = apiClient(node.url, token)("GET", "app/acme/poller/sink?wait=60");
    await waiting(node, 1);
    await node.hooks.tokens.revoke(id);
    await node.send();
    expect((await revoked).body.data).toEqual([]);

    const query = { wait: 60, eventType: "none" };
    const polls = Array.from({ length: 100 }, () =>
      node.hooks.pull.poll("acme", "sink", { ...query, signal: AbortSignal.any([stop.signal]) }),
    );
    await waiting(node, 100);
    await expect(node.hooks.pull.poll("acme", "sink", query)).rejects.toMatchObject({ status: 429 });
    stop.abort();
    expect((await Promise.all(polls)).flatMap(idsOf)).toEqual([]);
  });

  test("bad input is refused by name", async () => {
    const { api, hooks, endpoint, send } = await startPull(kind);
    await hooks.endpoints.create("acme", { kind: "pull", uid: "other" });
    await send();
    const { iterator } = await hooks.pull.poll("acme", "other");
    const ahead = iterator.replace(/\d+$/, "99");
    for (const path of [`sink?iterator=${iterator}`, `other?iterator=${ahead}`, "sink?iterator=x"]) {
      expect((await api("GET", `app/acme/poller/${path}`)).body.detail[0].loc).toEqual(["query", "iterator"]);
    }
    for (const wait of ["5000", "soon", "-1"]) {
      expect((await api("GET", `app/acme/poller/sink?wait=${wait}`)).body.detail[0].loc).toEqual(["query", "wait"]);
    }
    expect((await api("GET", "app/acme/poller/sink/consumer/a%20b")).body.detail[0].loc).toEqual(["path", "consumer"]);
    expect((await api("POST", "app/acme/destination", { type: "sqs" })).body.detail[0].loc).toEqual(["body", "type"]);
    const pushed = await endpoint("http://127.0.0.1:8099/unused");
    expect((await api("GET", `app/acme/poller/${pushed.id}`)).body.code).toBe("not_a_pull_endpoint");
  });

  test("a source's events can be pulled", async () => {
    const { hooks, api } = await startAcme(kind);
    const source = await hooks.sources.create({ uid: "shop", type: "generic-webhook", name: "Shop" });
    await hooks.inbox.endpoints.create("shop", { kind: "pull", uid: "sink" });
    await api("POST", new URL(source.ingestUrl).pathname, '{"order":1}');
    const { body } = await api("GET", "/ingest/api/v1/source/shop/poller/sink/consumer/a");
    expect(body.data).toMatchObject([{ payload: { order: 1 } }]);
  });
});

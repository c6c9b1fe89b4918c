import { describe, expect, test } from "vitest";
import { OUTCOME } from "../../src/model/records.ts";
import { DATABASES, startEngine } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

const HOUR = 3_600_000;

function sendMany(node, count, fields = () => ({}), app = "acme") {
  const messages = Array.from({ length: count }, (_, n) => ({ eventType: "a.b", payload: { n }, ...fields(n) }));
  return node.hooks.messages.sendBatch(app, messages);
}

const numberOf = ({ body }) => JSON.parse(body).n;
const range = (count) => Array.from({ length: count }, (_, n) => n);

describe.each(DATABASES)("delivery control on %s", (kind) => {
  test("a pause holds deliveries for any time without using attempts", async () => {
    const node = await startEngine(kind, { retrySchedule: "1s" });
    const receiver = await startReceiver();
    const { id } = await node.endpoint(receiver.url);
    expect((await node.api("POST", `app/acme/endpoint/${id}/pause`)).body.paused).toBe(true);
    await sendMany(node, 20);
    node.clock.advance(100 * HOUR);
    await node.core.revisions.refresh();
    expect(await node.hooks.endpoints.stats("acme", id)).toMatchObject({ pending: 20, fail: 0 });
    await node.api("POST", `app/acme/endpoint/${id}/resume`);
    expect((await node.attempted(20)).every(({ failures, attempt }) => failures === 0 && attempt.cause === null)).toBe(
      true,
    );
  });

  test("an endpoint's own backoff and time-out replace the server's", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(() => node.clock.advance(2000));
    await node.endpoint(receiver.url, {
      timeout: "2s",
      retrySchedule: { first: "1m", factor: 10, cap: "30m", attempts: 4 },
    });
    await node.send();
    for (const [index, minutes] of [1, 10, 30].entries()) {
      const wait = (await node.attempted(index + 1))[index].retryAt - node.clock.now();
      expect(Math.abs(wait / (minutes * 60_000) - 1)).toBeLessThan(0.25);
      node.clock.advance(wait);
    }
    expect((await node.attempted(4))[3]).toMatchObject({ retryAt: undefined, attempt: { cause: "timeout" } });
  });

  test("a last attempt that a resend overtook announces no dead letter", async () => {
    const node = await startEngine(kind);
    const held = [];
    const receiver = await startReceiver(() => new Promise((answer) => held.push(answer)));
    const endpoint = await node.endpoint(receiver.url, { retrySchedule: [] });
    const { id } = await node.send();
    await receiver.received(1);
    expect((await node.api("POST", `app/acme/msg/${id}/endpoint/${endpoint.id}/resend`)).status).toBe(202);
    held[0](500);
    expect((await node.attempted(1))[0].attempt).toMatchObject({ statusCode: 500, outcome: null });
    await receiver.received(2);
    held[1](500);
    expect((await node.attempted(2))[1].attempt.outcome).toBe(OUTCOME.dead);
  });

  test("maxConcurrency is exact across nodes", async () => {
    const first = await startEngine(kind);
    const second = await startEngine(kind, { database: first.database });
    const held = [];
    let open = 0;
    let most = 0;
    const receiver = await startReceiver(async () => {
      most = Math.max(most, ++open);
      await new Promise((release) => held.push(release));
      open--;
      return 200;
    });
    await first.endpoint(receiver.url, { maxConcurrency: 3 });
    await Promise.all([sendMany(first, 15), sendMany(second, 15)]);
    for (let round = 0; round < 10; round++) {
      await until(() => held.length >= 3);
      await first.core.revisions.refresh();
      for (const release of held.splice(0)) release();
    }
    expect([most, new Set(receiver.ids()).size]).toEqual([3, 30]);
  });

  test("a rate limit holds across three nodes", async () => {
    const first = await startEngine(kind);
    const nodes = [first, ...(await Promise.all([1, 2].map(() => startEngine(kind, { database: first.database }))))];
    const receiver = await startReceiver();
    const { id } = await first.endpoint(receiver.url, { throttleRate: 50 });
    await Promise.all(nodes.map((node) => sendMany(node, 30)));
    await until(() => nodes.flatMap(({ attempts }) => attempts).length === 90);
    const starts = (await first.hooks.attempts.listByEndpoint("acme", id, { limit: 100 })).data.map(({ timestamp }) =>
      Date.parse(timestamp),
    );
    for (const start of starts)
      expect(starts.filter((other) => other >= start && other < start + 1000).length).toBeLessThanOrEqual(53);
  });

  test("an ordered endpoint gets one at a time, in order, through retries", async () => {
    const node = await startEngine(kind, { retrySchedule: "1ms,1ms,1ms,1ms" });
    const other = await startEngine(kind, { database: node.database, retrySchedule: "1ms,1ms,1ms,1ms" });
    const succeeded = [];
    const receiver = await startReceiver((request) =>
      receiver.requests.length % 5 === 0 ? 500 : succeeded.push(numberOf(request)) && 200,
    );
    await node.endpoint(receiver.url, { ordered: true });
    other.clock.advance(-3000);
    for (const n of range(60)) await (n % 3 ? node : other).send({ payload: { n } });
    await until(() => succeeded.length === 60);
    expect(succeeded).toEqual(range(60));
  });

  test("resources run side by side, each in order, and a stuck one holds up no other", async () => {
    const node = await startEngine(kind, { retrySchedule: "1h" });
    const receiver = await startReceiver((request) => (numberOf(request) === 0 ? 500 : 200));
    // The receiver shares the engine's thread, and on a busy machine could not accept hundreds of connections in time.
    await node.endpoint(receiver.url, { ordered: true, maxConcurrency: 32 });
    for (const from of [0, 700])
      await sendMany(node, 700, (n) => ({ payload: { n: from + n }, resource: { id: `r${n}` } }));
    await node.attempted(1399);
    const order = receiver.requests.map(numberOf);
    expect(order).not.toContain(700);
    for (const n of range(700).slice(1)) expect(order.indexOf(n)).toBeLessThan(order.indexOf(n + 700));
    node.clock.advance(2 * HOUR);
    await node.attempted(1401);
    expect(receiver.requests.slice(-2).map(numberOf)).toEqual([0, 700]);
  });

  test("pauseOnDeadLetter stops the line at a dead head, which a resend puts first again", async () => {
    const node = await startEngine(kind, { retrySchedule: "none" });
    const receiver = await startReceiver((request) => (numberOf(request) === 1 ? 500 : 200));
    const { id } = await node.endpoint(receiver.url, { ordered: true, pauseOnDeadLetter: true });
    const messages = await sendMany(node, 4);
    await node.attempted(2);
    expect((await node.hooks.endpoints.get("acme", id)).paused).toBe(true);
    receiver.respond = () => 200;
    await node.hooks.attempts.resend("acme", messages[1].id, id);
    await node.hooks.endpoints.resume("acme", id);
    await node.attempted(5);
    expect(receiver.requests.map(numberOf)).toEqual([0, 1, 1, 2, 3]);
  });

  test("what waits when an endpoint becomes ordered goes first, oldest first", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    const { id } = await node.endpoint(receiver.url);
    await node.hooks.endpoints.pause("acme", id);
    await sendMany(node, 20);
    await node.hooks.endpoints.update("acme", id, { ordered: true });
    await node.send({ payload: { n: 20 } });
    await node.hooks.endpoints.resume("acme", id);
    expect((await receiver.received(21)).map(numberOf)).toEqual(range(21));
  });

  test("a failing endpoint is probed, not hammered; what it holds keeps its attempts and goes once it recovers", async () => {
    const node = await startEngine(kind, { retrySchedule: "20s,1h" });
    const receiver = await startReceiver(() => 503);
    const { id } = await node.endpoint(receiver.url);
    await sendMany(node, 500);
    await until(async () => (await node.hooks.endpoints.get("acme", id)).breaker === "open");
    await until(() => node.core.dispatcher.capacity.total.bytes === 0);
    const before = receiver.requests.length;
    expect(before).toBeLessThan(60);
    for (const probe of [1, 2, 3]) {
      node.clock.advance(16_000);
      await node.attempted(before + probe);
    }
    expect(receiver.requests).toHaveLength(before + 3);
    receiver.respond = () => 200;
    node.clock.advance(30_000);
    await until(async () => (await node.hooks.endpoints.stats("acme", id)).success === 500);
    await until(async () => (await node.hooks.endpoints.get("acme", id)).failingSince === null);
  });

  test("deliveries behind an open breaker become dead letters when their schedule's time has run out", async () => {
    const node = await startEngine(kind, { retrySchedule: "20s,1h" });
    const receiver = await startReceiver(() => 500);
    const { id } = await node.endpoint(receiver.url);
    for (const _ of [1, 2]) await sendMany(node, 700);
    await until(async () => (await node.hooks.endpoints.get("acme", id)).breaker === "open");
    await until(() => node.core.dispatcher.capacity.total.bytes === 0);
    node.clock.advance(HOUR / 2);
    const young = await node.send();
    await until(() => node.core.dispatcher.capacity.total.bytes === 0);
    node.clock.advance(HOUR / 2 + 30_000);
    await until(async () => (await node.hooks.endpoints.stats("acme", id)).fail === 1400);
    expect(receiver.requests.length).toBeLessThan(70);
    expect((await node.hooks.attempts.listDestinations("acme", young.id)).data[0].state).toBe("pending");
  });

  test("one bad message does not open the breaker", async () => {
    const node = await startEngine(kind, { retrySchedule: Array(20).fill("1ms") });
    const receiver = await startReceiver(() => 503);
    await node.endpoint(receiver.url);
    const opened = [];
    node.core.events.on("breaker", (event) => opened.push(event));
    await node.send();
    await node.attempted(21);
    expect(opened).toEqual([]);
  });

  test("a schedule that ends in 410, or five days of nothing but failure, disables the endpoint", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(({ path }) => (path.endsWith("gone") ? 410 : 500));
    await node.endpoint(`${receiver.url}/gone`, { uid: "gone", retrySchedule: ["1d"] });
    await node.endpoint(receiver.url, { uid: "failing", retrySchedule: Array(9).fill("1d") });
    const reason = async (uid) => (await node.hooks.endpoints.get("acme", uid)).disabledReason;
    await node.send();
    await node.attempted(2);
    expect(await reason("gone")).toBeNull();
    for (const count of [4, 5, 6, 7, 8]) {
      expect(await reason("failing")).toBeNull();
      node.clock.advance(29 * HOUR);
      await node.attempted(count);
    }
    await until(async () => (await reason("gone")) === "gone" && (await reason("failing")) === "failing");
    await until(async () => (await node.hooks.endpoints.stats("acme", "failing")).fail === 1);
  });

  test("a tenant that floods hanging endpoints holds up no other, and holds bounded memory", async () => {
    const node = await startEngine(kind, { requestTimeout: "5m" });
    const hanging = await startReceiver(() => {});
    const healthy = await startReceiver();
    for (const _ of range(20)) await node.endpoint(hanging.url, {}, "noisy");
    await node.endpoint(healthy.url);
    await sendMany(node, 500, undefined, "noisy");
    await hanging.received(500);
    await sendMany(node, 200);
    await healthy.received(200);
    expect(hanging.requests.length).toBeLessThan(600);
    expect(node.core.dispatcher.capacity.total.bytes).toBeLessThan(2_000_000);
  });

  test("a fresh message does not wait behind its endpoint's backlog", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    const { id } = await node.endpoint(receiver.url, { maxConcurrency: 1 });
    await node.hooks.endpoints.pause("acme", id);
    await sendMany(node, 1000);
    await node.hooks.endpoints.resume("acme", id);
    await receiver.received(1);
    const fresh = await node.send();
    const seen = receiver.requests.length;
    await until(() => receiver.ids().includes(fresh.id));
    expect(receiver.ids().indexOf(fresh.id) - seen).toBeLessThan(10);
  });
});

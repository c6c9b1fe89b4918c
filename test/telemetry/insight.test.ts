import { describe, expect, test } from "vitest";
import type { MessageFeedQuery } from "../../src/model/schemas/insight.ts";
import { DAY, HOUR, MINUTE } from "../../src/model/units.ts";
import { Rollups } from "../../src/service/rollups.ts";
import { apiClient, DATABASES, type DatabaseKind, startNode, type TestNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

/** Acme's one message is delivered, dead and pending at its three endpoints. Globex has no endpoint. */
async function installation(kind: DatabaseKind) {
  const node = await startNode(kind);
  const receiver = await startReceiver(({ path }) => (path.endsWith("bad") ? 500 : 204));
  const good = await node.endpoint(receiver.url, { uid: "good" });
  const bad = await node.endpoint(`${receiver.url}/bad`, { retrySchedule: [] });
  const paused = await node.endpoint(receiver.url);
  await node.hooks.endpoints.pause("acme", paused.id);
  await node.hooks.applications.create({ name: "Globex", uid: "globex" });
  const routed = await node.send({ eventId: "order-1" });
  const unrouted = await node.send({ eventId: "order-1", eventType: "user.created" }, "globex");
  await node.attempted(2);
  return { node, insight: node.hooks.insight, good, bad, paused, routed, unrouted };
}

async function walk({ hooks }: TestNode, query: MessageFeedQuery) {
  const ids: string[] = [];
  for (let iterator: string | null = null; ; ) {
    const page = await hooks.insight.messages({ ...query, iterator });
    ids.push(...page.data.map(({ id }) => id));
    if (page.done) return ids;
    ({ iterator } = page);
  }
}

describe.each(DATABASES)("insight on %s", (kind) => {
  test("the overview counts the installation, an application and an endpoint, in every range", async () => {
    const { node, insight, bad, paused } = await installation(kind);
    await node.core.one(Rollups).flush();
    for (const [range, points] of Object.entries({ "1h": 60, "6h": 72, "24h": 24, "7d": 28, "30d": 30 })) {
      const { body } = await node.api("GET", `overview?range=${range}`);
      expect(body.points).toHaveLength(points);
      expect(body.totals).toMatchObject({ accepted: 2, delivered: 1, failed: 1, dead: 1 });
      expect(body.backlog).toMatchObject({ size: 1, capped: false });
    }
    expect(await insight.overview({ app: "globex", range: "1h" })).toMatchObject({
      totals: { accepted: 1, delivered: 0, durationAvgMs: null },
      backlog: { size: 0, ageMs: 0 },
    });
    expect((await insight.overview({ endpoint: bad.id })).totals).toMatchObject({ accepted: 1, delivered: 0, dead: 1 });
    expect((await insight.overview({ app: "acme", endpoint: "good" })).totals).toMatchObject({ delivered: 1, dead: 0 });
    node.clock.advance(2 * MINUTE);
    expect((await insight.overview({ endpoint: paused.id })).backlog.ageMs).toBeGreaterThanOrEqual(2 * MINUTE);
    expect((await node.api("GET", "overview?app=nobody")).status).toBe(404);
    expect((await node.api("GET", "overview?range=2h")).status).toBe(422);
  });

  test("nodes' counts add up, stored after a few seconds or at close", async () => {
    const first = await startNode(kind, { start: false });
    const second = await startNode(kind, { start: false, database: first.database });
    await first.hooks.applications.create({ name: "Acme", uid: "acme" });
    await Promise.all([first.send(), second.send(), second.send()]);
    await second.hooks.close();
    first.clock.advance(4000);
    await until(async () => (await first.hooks.insight.overview({ app: "acme" })).totals.accepted === 3);
  });

  test("past backlog stays in the series, and old rollups expire", async () => {
    const { node, insight, paused } = await installation(kind);
    const rows = (span: number) => node.core.store.read("oldestRollup", span);
    const sampled = async () => (await insight.overview({ range: "1h" })).points.slice(0, -1).some((p) => p.backlog);
    await until(() => {
      node.clock.advance(10_000);
      return sampled();
    });
    await node.hooks.endpoints.delete("acme", paused.id);
    await node.core.one(Rollups).flush();
    const oldest = (await rows(HOUR)) as number;
    node.clock.advance(32 * DAY);
    await until(async () => {
      node.clock.advance(MINUTE);
      return ((await rows(HOUR)) ?? Infinity) > oldest + DAY && ((await rows(MINUTE)) ?? Infinity) > oldest + DAY;
    });
  });

  test("attention lists failing before paused endpoints, and not those switched off", async () => {
    const { node, insight, bad, paused, good } = await installation(kind);
    await node.hooks.endpoints.update("acme", good.id, { disabled: true });
    await until(async () => (await insight.attention()).endpoints.length === 2);
    expect((await node.api("GET", "attention")).body.endpoints).toMatchObject([
      { reason: "failing", endpoint: { id: bad.id }, app: { uid: "acme" } },
      { reason: "paused", endpoint: { id: paused.id } },
    ]);
    expect(await insight.attention({ app: "globex" })).toEqual({ endpoints: [], sources: [], done: true });
  });

  test("search finds each kind of id, and nothing for a near miss", async () => {
    const { node, insight, good, routed, unrouted } = await installation(kind);
    const hits = async (id: string) => (await node.api("GET", `search?id=${encodeURIComponent(id)}`)).body.data;
    expect(await hits(` ${routed.id}\n`)).toMatchObject([
      { kind: "message", message: { state: "dead", deliveries: { pending: 1, succeeded: 1, dead: 1, cancelled: 0 } } },
    ]);
    expect(await hits("order-1")).toMatchObject([{ message: { id: routed.id } }, { message: { id: unrouted.id } }]);
    expect(await hits(good.id)).toMatchObject([{ kind: "endpoint", app: { uid: "acme" } }]);
    expect(await hits("globex")).toMatchObject([{ kind: "application", app: { name: "Globex" } }]);
    const [attempt] = (await node.hooks.attempts.listByEndpoint("acme", good.id)).data;
    expect(await hits(attempt?.id ?? "")).toMatchObject([{ kind: "attempt", message: { id: routed.id } }]);
    for (const id of ["order", "order-1 2", `${routed.id.slice(0, -4)}0000`, "%"]) expect(await hits(id)).toEqual([]);
    await node.hooks.applications.delete("globex");
    expect((await insight.search("order-1")).data).toHaveLength(1);
    expect((await node.api("GET", "search")).status).toBe(422);
  });

  test("the message list filters by application, endpoint, type, state and time", async () => {
    const { node, insight, good, bad, paused, routed, unrouted } = await installation(kind);
    const cases: Array<[MessageFeedQuery, string[]]> = [
      [{ limit: 1 }, [unrouted.id, routed.id]],
      [{ app: "acme" }, [routed.id]],
      [{ kind: "source" }, []],
      [{ eventTypes: ["user.created"] }, [unrouted.id]],
      [{ state: "unrouted" }, [unrouted.id]],
      [{ state: "cancelled" }, []],
      [{ state: "succeeded" }, [routed.id]],
      [{ state: "succeeded", endpoint: bad.id }, []],
      [{ state: "dead" }, [routed.id]],
      [{ state: "dead", app: "acme" }, [routed.id]],
      [{ state: "dead", app: "globex" }, []],
      [{ state: "dead", endpoint: good.id }, []],
      [{ state: "dead", endpoint: bad.id }, [routed.id]],
      [{ state: "pending" }, [routed.id]],
      [{ state: "pending", app: "acme", eventTypes: ["user.created"] }, []],
      [{ until: routed.timestamp }, []],
      [{ since: routed.timestamp }, [unrouted.id, routed.id]],
    ];
    for (const [query, ids] of cases) expect(await walk(node, query), JSON.stringify(query)).toEqual(ids);
    expect((await insight.messages({ endpoint: good.id, withContent: true })).data).toMatchObject([
      { state: "succeeded", payload: { n: 1 }, deliveries: { pending: 0, dead: 0 } },
    ]);
    expect((await node.api("GET", "msg?iterator=9999999999999999999")).status).toBe(422);
    await node.hooks.endpoints.delete("acme", paused.id);
    await until(async () => (await walk(node, { state: "cancelled" })).includes(routed.id));
  });

  test("past the bounds of one scan, cursors still reach every match once", async () => {
    const node = await startNode(kind, { start: false });
    await node.endpoint("http://127.0.0.1:9/a", { eventTypes: ["rare", "common"] });
    await node.endpoint("http://127.0.0.1:9/b", { eventTypes: ["common"] });
    const rare = await node.send({ eventType: "rare" });
    const sent = [rare.id];
    for (let batch = 0; batch < 11; batch++) {
      const messages = Array(1000).fill({ eventType: batch < 6 ? "common" : "other", payload: {} });
      const out = await node.hooks.messages.sendBatch("acme", messages);
      if (batch < 6) sent.push(...out.map(({ id }) => id));
    }
    expect(await node.hooks.insight.messages({ eventTypes: ["rare"] })).toMatchObject({ data: [], done: false });
    expect(await walk(node, { eventTypes: ["rare"] })).toEqual([rare.id]);
    expect(await walk(node, { state: "pending", limit: 250 })).toEqual(sent.reverse());
    expect((await node.hooks.insight.overview()).backlog).toMatchObject({ capped: true });
  });

  test("a token that is bound to one application sees nothing of another", async () => {
    const { node, good, routed, unrouted } = await installation(kind);
    await node.core.one(Rollups).flush();
    const [attempt] = (await node.hooks.attempts.listByEndpoint("acme", good.id)).data;
    const portal = await node.hooks.portal.link("globex");
    const support = await node.hooks.tokens.create({ name: "Support", role: "support", app: "globex" });
    for (const { token } of [portal, support]) {
      const get = (path: string) => apiClient(node.url, token)("GET", path);
      expect((await get("overview")).body).toMatchObject({ totals: { accepted: 1, dead: 0 }, backlog: { size: 0 } });
      expect((await get("attention")).body.endpoints).toEqual([]);
      expect((await get("msg")).body.data).toMatchObject([{ id: unrouted.id }]);
      expect((await get("msg?state=dead")).body.data).toEqual([]);
      expect((await get("search?id=order-1")).body.data).toMatchObject([{ message: { id: unrouted.id } }]);
      for (const id of [routed.id, good.id, attempt?.id, "acme"]) {
        expect((await get(`search?id=${id}`)).body).toEqual({ data: [], done: true });
      }
      for (const path of ["msg?app=acme", "attention?app=acme", `overview?endpoint=${good.id}`]) {
        expect((await get(path)).status).toBe(404);
      }
    }
  });

  test("a tail yields each new message once, oldest first", async () => {
    const { node, insight } = await installation(kind);
    node.clock.advance(10);
    const start = await insight.messages({ tail: true });
    const sent = [await node.send({}, "globex"), await node.send({}, "globex")];
    node.clock.advance(1100);
    const next = await insight.messages({ tail: true, iterator: start.iterator });
    expect([...start.data, ...next.data].map(({ id }) => id)).toEqual(sent.map(({ id }) => id));
    expect(await insight.messages({ tail: true, iterator: next.iterator })).toMatchObject({ data: [], done: true });
  });
});

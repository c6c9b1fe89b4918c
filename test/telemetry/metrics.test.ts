import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { Rollups } from "../../src/service/rollups.ts";
import { apiClient, DATABASES, startNode, type TestNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { capturedLog, samplesOf, stripeSource } from "./support.ts";

const scrape = async ({ api }: TestNode) => samplesOf((await api("GET", "/metrics")).text);

describe.each(DATABASES)("metrics on %s", (kind) => {
  test("an accepted message stays counted when its delivery later fails", async () => {
    const node = await startNode(kind);
    const receiver = await startReceiver(({ path }) => (path.endsWith("bad") ? 500 : 204));
    await node.endpoint(receiver.url);
    await node.endpoint(`${receiver.url}/bad`, { retrySchedule: ["1ms"] });
    await node.send();
    await node.attempted(3);
    const samples = await scrape(node);
    expect(samples).toMatchObject({
      'messages_accepted_total{kind="tenant"}': 1,
      'deliveries_created_total{kind="tenant"}': 2,
      'acknowledgement_seconds_count{kind="tenant"}': 1,
      'attempts_total{endpoint_kind="http",result="success"}': 1,
      'attempts_total{endpoint_kind="http",result="status"}': 2,
      'deliveries_ended_total{outcome="succeeded",cause="none"}': 1,
      'deliveries_ended_total{outcome="dead",cause="status"}': 1,
      attempt_duration_seconds_count: 3,
      dead_letters: 1,
      backlog_deliveries: 0,
      database_up: 1,
    });
    expect(samples['acknowledgement_seconds_sum{kind="tenant"}']).toBeGreaterThan(0);
  });

  test("a held delivery shows in the backlog's size and age, and then in the queue delay", async () => {
    const node = await startNode(kind);
    const { id } = await node.endpoint((await startReceiver()).url);
    await node.hooks.endpoints.pause("acme", id);
    await node.send();
    node.clock.advance(120_000);
    const held = await scrape(node);
    expect(held.backlog_deliveries).toBe(1);
    expect(held.backlog_age_seconds).toBeGreaterThanOrEqual(120);
    await node.hooks.endpoints.resume("acme", id);
    await node.attempted(1);
    node.clock.advance(60_000);
    expect(await scrape(node)).toMatchObject({
      backlog_deliveries: 0,
      backlog_age_seconds: 0,
      'queue_delay_seconds_bucket{endpoint_kind="http",le="60"}': 0,
      'queue_delay_seconds_bucket{endpoint_kind="http",le="300"}': 1,
    });
  });

  test("an overloaded endpoint's breaker is counted and logged, and its deletion cancels what it was owed", async () => {
    const { log, saying } = capturedLog("info");
    const node = await startNode(kind, { dependencies: { log } });
    const { id } = await node.endpoint((await startReceiver(() => 503)).url, { retrySchedule: ["1h"] });
    for (let sent = 1; saying("breaker opened").length === 0; sent++) {
      await node.send();
      await node.attempted(sent);
    }
    expect(saying("breaker opened")).toMatchObject([{ endpointId: id }]);
    await until(async () => (await node.hooks.insight.attention()).endpoints[0]?.reason === "breaker_open");
    const { open_breakers, backlog_deliveries } = await scrape(node);
    expect(open_breakers).toBe(1);
    await node.hooks.endpoints.delete("acme", id);
    expect((await scrape(node))['deliveries_ended_total{outcome="cancelled",cause="deleted"}']).toBe(
      backlog_deliveries,
    );
  });

  test("a sender's repeats and broken schemas are counted", async () => {
    const node = await startNode(kind);
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    await node.hooks.eventTypes.create({ name: "strict", description: "", schemas: { 1: { required: ["id"] } } });
    await node.send({ eventId: "one" });
    await expect(node.send({ eventId: "one" })).rejects.toMatchObject({ status: 409 });
    await expect(node.send({ eventType: "strict" })).rejects.toMatchObject({ status: 422 });
    expect(await scrape(node)).toMatchObject({ duplicates_total: 1, invalid_schemas_total: 1 });
  });

  test("a source's duplicates and refusals are counted, and bring it to attention", async () => {
    const node = await startNode(kind);
    const { post, source } = await stripeSource(node, { schemas: { strict: { required: ["missing"] } } });
    const statuses = [
      await post({ id: "evt_1" }),
      await post({ id: "evt_1" }),
      await post({ secret: "whsec_wrong" }),
      await post({ now: () => new Date(0) }),
      await post({ type: "strict" }),
    ].map(({ status }) => status);
    expect(statuses).toEqual([200, 200, 401, 401, 400]);
    expect(await scrape(node)).toMatchObject({
      'messages_accepted_total{kind="source"}': 1,
      duplicates_total: 1,
      signature_failures_total: 1,
      stale_timestamps_total: 1,
      invalid_schemas_total: 1,
    });
    const { insight } = node.hooks;
    await node.core.one(Rollups).flush();
    expect((await insight.attention()).sources).toMatchObject([{ source: { id: source.id }, rejected: 2 }]);
    expect((await insight.overview({ source: "stripe" })).totals).toMatchObject({ accepted: 1, rejected: 2 });
    expect((await insight.search("evt_1")).data).toMatchObject([{ app: { kind: "source" }, kind: "message" }]);
    expect((await insight.messages({ app: source.id })).data).toMatchObject([{ providerId: "evt_1" }]);
  });

  test("handlers' runs, order conflicts and reconciliation's finds are counted", async () => {
    const node = await startNode(kind, { start: false });
    const { post } = await stripeSource(node);
    node.hooks.on<{ version: number }>("stripe", "*", () => {}, {
      order: { kind: "snapshot", resource: () => "in_1", version: ({ payload }) => payload.version },
    });
    await node.hooks.start();
    for (const [index, version] of [2, 1].entries()) {
      await post({ body: JSON.stringify({ id: `evt_${version}`, type: "invoice.updated", version }) });
      await node.attempted(index + 1);
    }
    node.hooks.reconcile("stripe", ({ emit }) =>
      emit({ id: "evt_3", type: "invoice.updated", payload: { version: 3 } }),
    );
    await node.attempted(3);
    expect(await scrape(node)).toMatchObject({
      handler_duration_seconds_count: 3,
      attempt_duration_seconds_count: 0,
      order_conflicts_total: 1,
      reconciliation_gaps_total: 1,
    });
  });
});

test("a message rejected after its transaction is counted, and the search finds it", async () => {
  const node = await startNode("sqlite", { logLevel: "silent" });
  await node.hooks.applications.create({ name: "Acme", uid: "acme" });
  await node.send({ eventId: "one" });
  const transaction = new Database(node.database);
  onTestFinished(() => void transaction.close());
  const message = { eventType: "invoice.paid", payload: {}, eventId: "one" };
  const { id } = transaction.transaction(() => node.hooks.messages.sendSync("acme", message, { transaction }))();
  await until(async () => (await scrape(node)).outbox_rejections_total === 1);
  const rejection = { kind: "rejection", rejection: { id, reason: expect.stringContaining("eventId") } };
  expect((await node.hooks.insight.search(id)).data).toMatchObject([rejection]);
  expect((await node.hooks.insight.search("one")).data).toMatchObject([{ kind: "message" }, rejection]);
});

test("the metrics need a token, and the library reads the same series", async () => {
  const node = await startNode("sqlite");
  const { token } = await node.hooks.tokens.create({ name: "Prometheus", role: "metrics" });
  const answer = await apiClient(node.url, token)("GET", "/metrics");
  expect(answer.headers.get("content-type")).toContain("text/plain; version=0.0.4");
  expect(Object.keys(samplesOf(answer.text))).toEqual(Object.keys(samplesOf(await node.hooks.insight.metrics())));
  expect((await apiClient(node.url, null)("GET", "/metrics")).status).toBe(401);
});

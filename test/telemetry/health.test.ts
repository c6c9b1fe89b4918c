import { describe, expect, onTestFinished, test } from "vitest";
import { apiClient, DATABASES, type DatabaseKind, type NodeOptions, startNode } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { samplesOf, stallable } from "./support.ts";

const MESSAGE = { eventType: "invoice.paid", payload: {} };

async function stallableNode(kind: DatabaseKind, options: NodeOptions = {}) {
  const stall = stallable();
  const node = await startNode(kind, { ...options, start: false, dependencies: { wrapStore: stall.wrapStore } });
  onTestFinished(() => stall.release());
  await node.hooks.applications.create({ name: "Acme", uid: "acme" });
  await node.api("POST", "app/acme/msg", MESSAGE);
  return { ...node, stall, probe: apiClient(node.url, null) };
}

describe.each(DATABASES)("health on %s", (kind) => {
  test("a stalled database fails readiness, while liveness and metrics still answer", async () => {
    const { probe, api, stall } = await stallableNode(kind);
    expect((await probe("GET", "health/ready")).status).toBe(204);
    stall.hold();
    const [ready, live] = await Promise.all([probe("GET", "health/ready"), probe("GET", "health")]);
    expect([ready.status, ready.headers.get("retry-after"), live.status]).toEqual([503, "1", 204]);
    const samples = samplesOf((await api("GET", "/metrics")).text);
    expect(samples).toMatchObject({ database_up: 0, 'messages_accepted_total{kind="tenant"}': 1 });
    expect(samples).not.toHaveProperty("backlog_deliveries");
    stall.release();
    expect((await probe("GET", "health/ready")).status).toBe(204);
  });

  test("a shutdown fails readiness at once, and finishes the requests under way", async () => {
    const { hooks, api, stall, database } = await stallableNode(kind);
    const mounted = hooks.api();
    const ready = () => mounted.fetch(new Request("http://localhost/api/v1/health/ready"));
    expect((await ready()).status).toBe(204);
    stall.hold();
    const sending = api("POST", "app/acme/msg", MESSAGE);
    await until(() => stall.waitingCommits);
    const probing = ready();
    const closing = hooks.close();
    expect(await (await probing).json()).toMatchObject({ code: "unavailable", detail: "Shutting down" });
    stall.release();
    const { status, body } = await sending;
    await closing;
    expect(status).toBe(202);
    expect((await (await startNode(kind, { database })).api("GET", `app/acme/msg/${body.id}`)).status).toBe(200);
  });

  test("past maxUncommitted, requests are shed at once and the waiting ones are kept", async () => {
    const { hooks, api, send, stall } = await stallableNode(kind, { maxUncommitted: 3 });
    stall.hold();
    const first = send();
    await until(() => stall.waitingCommits);
    const waiting = [send(), send(), send()];
    const shed = await api("POST", "app/acme/msg", MESSAGE);
    expect([shed.status, shed.headers.get("retry-after")]).toEqual([503, "1"]);
    stall.release();
    await Promise.all([first, ...waiting]);
    expect((await hooks.messages.list("acme")).data).toHaveLength(5);
    expect(samplesOf(await hooks.insight.metrics()).requests_shed_total).toBe(1);
  });
});

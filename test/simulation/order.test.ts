import { describe, expect, test } from "vitest";
import { DATABASES, startNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

describe.each(DATABASES)("order on %s", (kind) => {
  test("a backlog of several slices is put in order before anything newer goes out", async () => {
    const node = await startNode(kind, { start: false, retrySchedule: "1h" });
    const receiver = await startReceiver(() => 500);
    const { id } = await node.endpoint(receiver.url);
    const batch = (resource) => Array(1000).fill({ eventType: "a", payload: {}, resource: { id: resource } });
    const firsts = [];
    for (const resource of "aab") firsts.push((await node.hooks.messages.sendBatch("acme", batch(resource)))[0].id);
    await node.hooks.endpoints.update("acme", id, { ordered: true });
    await node.send({ resource: { id: "b" } });
    await node.hooks.start();
    await node.attempted(2);
    expect(receiver.ids().sort()).toEqual([firsts[0], firsts[2]]);
  });

  test("a commit that raced with the switch to ordered is delivered, although another resource is stuck", async () => {
    const node = await startNode(kind, { retrySchedule: "1h" });
    const receiver = await startReceiver(({ body }) => (JSON.parse(body).stuck ? 500 : 200));
    const { id } = await node.endpoint(receiver.url);
    await node.hooks.endpoints.update("acme", id, { ordered: true });
    await node.send({ payload: { stuck: true }, resource: { id: "a" } });
    await node.attempted(1);

    const { store } = node.core;
    const commit = store.commit.bind(store);
    store.commit = (rows) => {
      for (const delivery of rows.deliveries) delivery[4] = null;
      return commit(rows);
    };
    const late = await node.send({ resource: { id: "b" } });
    await until(() => {
      node.clock.advance(100);
      return node.attempts.length > 1;
    });
    expect(node.attempts[1]).toMatchObject({ message: { id: late.id }, attempt: { cause: null } });
  });
});

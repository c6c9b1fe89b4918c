import { Svix } from "svix";
import { describe, expect, test } from "vitest";
import { DAY } from "../../src/model/units.ts";
import { DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { bury, drained, sendMany, setUp, since } from "./support.ts";

function over(svix, { id }) {
  return until(async () => {
    const task = await svix.backgroundTask.get(id);
    return task.status !== "running" && task;
  });
}

describe.each(DATABASES)("background tasks through the official SDK on %s", (kind) => {
  test("what a disabled endpoint missed is listed, and recover and replay-missing send each once", async () => {
    const { node, hooks, svix, receiver } = await setUp(kind, {}, { retrySchedule: ["1h"] });
    receiver.respond = () => 500;
    const ids = await sendMany(hooks, 1);
    await node.attempted(1);
    await svix.endpoint.patch("acme", "main", { disabled: true });
    ids.push(...(await sendMany(hooks, 3)));
    await expect(svix.endpoint.recover("acme", "main", { since })).rejects.toMatchObject({
      body: { code: "endpoint_disabled" },
    });
    expect((await svix.message.list("acme")).data).toHaveLength(4);
    expect(receiver.requests.splice(0)).toHaveLength(1);

    receiver.respond = () => 204;
    await svix.endpoint.patch("acme", "main", { disabled: false });
    for (const [recovered, missing] of [
      [1, 3],
      [0, 0],
    ]) {
      const recover = await svix.endpoint.recover("acme", "main", { since });
      expect(recover).toMatchObject({ status: "running", task: "endpoint.recover" });
      const replay = await svix.endpoint.replayMissing("acme", "main", { since });
      expect((await over(svix, recover)).data.messagesSent).toBe(recovered);
      expect(await over(svix, replay)).toMatchObject({ task: "endpoint.replay", data: { messagesSent: missing } });
      await drained(hooks);
      expect(receiver.ids().sort()).toEqual(ids);
    }
    const { data, iterator } = await svix.backgroundTask.list({
      task: "endpoint.replay",
      status: "finished",
      limit: 1,
    });
    const older = await svix.backgroundTask.list({ task: "endpoint.replay", iterator });
    expect([...data, ...older.data].map((task) => task.data.messagesSent)).toEqual([0, 3]);
  });

  test("replay-missing keeps to the endpoint's types, channels and filter, and to a message's schedule", async () => {
    const { node, hooks, svix } = await setUp(kind);
    const send = (fields) => node.send({ channels: ["eu"], payload: { n: 1, text: "x".repeat(400_000) }, ...fields });
    for (const fields of [{ eventType: "user.created" }, { channels: ["us"] }, { payload: { n: 2 } }])
      await send(fields);
    const wanted = [await send({}), await send({}), await send({}), await send({})].map(({ id }) => id);
    const deliverAt = new Date(Date.now() + DAY).toISOString();
    const scheduled = await send({ deliverAt });
    const late = await startReceiver();
    const filter = { field: "n", eq: 1 };
    await node.endpoint(late.url, { uid: "late", eventTypes: ["invoice.*"], channels: ["eu"], filter });
    const task = await hooks.tasks.wait((await svix.endpoint.replayMissing("acme", "late", { since })).id);
    expect(task).toMatchObject({ progress: { done: 8, total: 8 }, data: { messagesSent: 5 } });
    await late.received(4);
    expect(late.ids().sort()).toEqual(wanted);
    const { data } = await hooks.attempts.listMessages("acme", "late", { withContent: false });
    expect(data[0]).toMatchObject({ id: scheduled.id, nextAttempt: deliverAt });
  });

  test("replay-missing goes through several slices, within its window, and leaves out test events", async () => {
    const { node, hooks, svix } = await setUp(kind, {}, { eventTypes: ["none"] });
    await node.send();
    node.clock.advance(2000);
    const from = new Date(node.clock.now() - 1000);
    const ids = await sendMany(hooks, 1000);
    await svix.endpoint.sendExample("acme", "main", { eventType: "svix.ping" });
    await drained(hooks);
    node.clock.advance(2000);
    const to = new Date(node.clock.now() - 1000);
    await node.send();
    const late = await startReceiver();
    await node.endpoint(late.url, { uid: "late" });
    await over(svix, await svix.endpoint.replayMissing("acme", "late", { since: from, until: to }));
    await drained(hooks, "acme", "late");
    expect(late.ids().sort()).toEqual(ids);
  });

  test("bulk replay sends whatever its filter names, successes too", async () => {
    const { node, hooks, svix, receiver } = await setUp(kind, {}, { eventTypes: ["invoice.*"] });
    receiver.respond = ({ body }) => JSON.parse(body).status;
    const { id: paid } = await node.send({ payload: { status: 204 }, tags: ["a"] });
    const { id: refused } = await node.send({ eventType: "invoice.sent", payload: { status: 404 }, channels: ["eu"] });
    await node.send({ eventType: "user.created" });
    for (const [filter, expected] of [
      [{}, [paid, refused]],
      [{ status: 0 }, [paid]],
      [{ status: 2 }, [refused]],
      [{ status: 4 }, []],
      [{ statusCodeClass: 400 }, [refused]],
      [{ eventTypes: ["invoice.paid"] }, [paid]],
      [{ channel: "eu" }, [refused]],
      [{ tag: "a" }, [paid]],
    ]) {
      await drained(hooks);
      receiver.requests.length = 0;
      const task = await over(svix, await svix.endpoint.bulkReplay("acme", "main", { since, ...filter }));
      expect(task).toMatchObject({ task: "endpoint.bulk-replay", data: { messagesSent: expected.length } });
      await drained(hooks);
      expect(receiver.ids().sort()).toEqual(expected);
    }
  });

  test("a task fails visibly when its endpoint is disabled under it, or its slices keep throwing", async () => {
    const { node, hooks } = await setUp(kind, { start: false, logLevel: "silent" });
    const broken = await hooks.deadLetters.replay();
    const stopped = await hooks.recovery.replayMissing("acme", "main", { since });
    await hooks.endpoints.update("acme", "main", { disabled: true });
    const { store, keys } = node.core;
    const write = store.write.bind(store);
    const isBroken = (key) => keys.id("qtask_", key).slice(0, 17) === broken.id.slice(0, 17);
    store.write = (name, args, once) =>
      name === "advanceTask" && isBroken(args.key) ? Promise.reject(new Error("fault")) : write(name, args, once);
    await hooks.start();
    expect(await hooks.tasks.wait(stopped.id)).toMatchObject({ status: "failed", error: "The endpoint was disabled" });
    expect(await hooks.tasks.wait(broken.id)).toMatchObject({
      status: "failed",
      error: expect.stringContaining("internal"),
    });
  });

  test("an application has a bounded number of running tasks, and ended ones expire", async () => {
    const { node, hooks } = await setUp(kind, { start: false });
    const replay = () => hooks.deadLetters.replay({ app: "acme" });
    for (let count = 0; count < 100; count++) await replay();
    await expect(replay()).rejects.toMatchObject({ status: 429 });
    await hooks.start();
    await until(async () => !(await node.core.store.read("nextTask", null)));
    expect((await hooks.tasks.list()).data).not.toEqual([]);
    node.clock.advance(31 * DAY);
    await until(async () => (await hooks.tasks.list()).data.length === 0);
  });

  test("statistics count deliveries and subscriptions for each application", async () => {
    const { node, hooks, svix, receiver } = await setUp(kind);
    await bury(hooks, 2);
    await node.endpoint(receiver.url, { uid: "held", eventTypes: ["invoice.paid", "a.b"] });
    await hooks.endpoints.update("acme", "main", { eventTypes: ["a.b"] });
    await hooks.endpoints.pause("acme", "held");
    await sendMany(hooks, 2100);
    for (let n = 0; n < 21; n++) await hooks.applications.create({ name: "Idle" });
    await node.endpoint(receiver.url, {}, "other");
    await node.send({}, "other");
    const window = { since, until: new Date(Date.now() + DAY) };

    const { appStats } = (await over(svix, await svix.statistics.aggregateAppStats(window))).data;
    expect(appStats.map((app) => app.messageDestinations)).toEqual([2102, ...Array(21).fill(0), 1]);
    const some = await svix.statistics.aggregateAppStats({ ...window, appIds: ["other", "nobody"] });
    expect(some.unresolvedAppIds).toEqual(["nobody"]);
    expect((await over(svix, some)).data.appStats).toMatchObject([{ appUid: "other", messageDestinations: 1 }]);
    await expect(svix.statistics.aggregateAppStats({ ...window, appIds: ["nobody"] })).rejects.toMatchObject({
      code: 422,
    });

    const { event_types: types } = (await over(svix, await svix.statistics.aggregateEventTypes())).data;
    expect(types).toHaveLength(23);
    expect([types[0], types[22]]).toMatchObject([
      { explicitlySubscribedEventTypes: ["a.b", "invoice.paid"], hasCatchAllEndpoint: false },
      { explicitlySubscribedEventTypes: [], hasCatchAllEndpoint: true },
    ]);
  });

  test("an export imports into another installation, which keeps its own event types", async () => {
    const [from, to] = [await startNode(kind), await startNode(kind)];
    const [source, target] = [from, to].map(({ url }) => new Svix(TOKEN, { serverUrl: url }));
    await source.eventType.create({
      name: "a",
      description: "A",
      schemas: { 1: { type: "object" } },
      featureFlags: ["x"],
    });
    await source.eventType.create({ name: "b", description: "B", archived: true });
    await target.eventType.create({ name: "a", description: "Old" });
    await target.eventType.create({ name: "c", description: "C" });
    const exported = await source.environment.export();
    await target.environment.import(exported);
    const dateless = ({ eventTypes }) => eventTypes.map(({ createdAt, updatedAt, ...rest }) => rest);
    expect(dateless(await target.environment.export())).toMatchObject([...dateless(exported), { name: "c" }]);
    expect((await to.api("POST", "environment/import", { connectors: [{}] })).status).toBe(422);
  });
});

import { describe, expect, test } from "vitest";
import { apiClient, DATABASES, startNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { bury, drained, sendMany, setUp } from "./support.ts";

describe.each(DATABASES)("dead letters on %s", (kind) => {
  test("every filter selects the same in the list, the count, the groups and a replay", async () => {
    const { node, hooks, receiver, endpoint } = await setUp(kind);
    await node.endpoint(receiver.url, { uid: "main" }, "other");
    const [old] = await bury(hooks, 1, { eventId: "evt-1" });
    node.clock.advance(5000);
    const middle = new Date(node.clock.now() - 2000).toISOString();
    const [foreign] = await bury(hooks, 1, { app: "other" });
    receiver.respond = () => 500;
    const { id: failed } = await node.send({ eventType: "user.created" });
    await node.attempted(1);

    const { data } = (await node.api("GET", "dead-letter")).body;
    expect(data[0]).toMatchObject({
      msgId: failed,
      appUid: "acme",
      appKind: "tenant",
      endpointId: endpoint.id,
      cause: "status",
      responseStatusCode: 500,
      blocked: null,
    });
    const cases = [
      [{}, [failed, foreign, old]],
      [{ app: "acme" }, [failed, old]],
      [{ endpoint: endpoint.id }, [failed, old]],
      [{ app: "other", endpoint: "main" }, [foreign]],
      [{ eventType: "user.created" }, [failed]],
      [{ cause: "disabled" }, [foreign, old]],
      [{ since: middle }, [failed, foreign]],
      [{ until: middle }, [old]],
      [{ messages: [foreign, old] }, [foreign, old]],
      [{ app: "acme", messages: ["evt-1"] }, [old]],
      [{ ids: [data[0].id, data[1].id] }, [failed, foreign]],
      [{ app: "other", cause: "status" }, []],
    ];
    for (const [filter, expected] of cases) {
      const get = async (path) => (await node.api("GET", `dead-letter${path}?${new URLSearchParams(filter)}`)).body;
      expect((await get("")).data.map(({ msgId }) => msgId)).toEqual(expected);
      expect(await get("/count")).toEqual({ count: expected.length });
      expect((await get("/groups")).total).toBe(expected.length);
    }
    // While the endpoints are paused, what a replay chose is what is no longer dead.
    for (const [filter, expected] of cases.filter(([filter]) => filter.cause !== "disabled" && !filter.ids)) {
      for (const app of ["acme", "other"]) await hooks.endpoints.pause(app, "main");
      const { body: task, status } = await node.api("POST", "dead-letter/replay", filter);
      expect(status).toBe(202);
      expect((await hooks.tasks.wait(task.id)).data.messagesSent).toBe(expected.length);
      const left = (await hooks.deadLetters.list()).data.map(({ msgId }) => msgId);
      expect(left).toEqual([failed, foreign, old].filter((id) => !expected.includes(id)));
      for (const disabled of [true, false]) {
        for (const app of ["acme", "other"]) await hooks.endpoints.update(app, "main", { disabled });
      }
    }
  });

  test("pages run both ways through a message that died at two endpoints, and one of the two can be picked", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    await node.endpoint(`${receiver.url}/second`, { retrySchedule: [] });
    receiver.respond = () => 500;
    await sendMany(hooks, 2);
    await node.attempted(4);
    const { data: all } = await hooks.deadLetters.list();
    const first = await hooks.deadLetters.list({ limit: 3 });
    const second = await hooks.deadLetters.list({ limit: 3, iterator: first.iterator });
    expect([...first.data, ...second.data]).toEqual(all);
    expect([first.done, second.done]).toEqual([false, true]);
    expect((await hooks.deadLetters.list({ iterator: second.prevIterator })).data).toEqual(first.data);
    expect(await hooks.deadLetters.groups({ limit: 1 })).toMatchObject({ total: 4, done: false, data: [{ count: 2 }] });

    receiver.respond = () => 204;
    await hooks.tasks.wait((await hooks.deadLetters.replay({ ids: [all[0].id, all[3].id] })).id);
    expect((await hooks.deadLetters.list()).data).toEqual([all[1], all[2]]);
  });

  test("a delivery that dies again, or dies after the task began, is left dead", async () => {
    const { node, hooks, receiver } = await setUp(kind, { start: false });
    const [id] = await bury(hooks, 1);
    const task = await hooks.deadLetters.replay();
    await bury(hooks, 1);
    receiver.respond = () => 500;
    await hooks.start();
    expect(await hooks.tasks.wait(task.id)).toMatchObject({
      progress: { done: 1, total: 1 },
      data: { messagesSent: 1 },
    });
    await node.attempted(1);
    expect(receiver.ids()).toEqual([id]);
    expect(await hooks.deadLetters.count()).toEqual({ count: 2 });
  });

  test("an ordered endpoint gets a replay of several slices in order, and a small task overtakes it", async () => {
    const { node, hooks, receiver } = await setUp(kind, { start: false }, { ordered: true });
    await node.endpoint((await startReceiver()).url, { uid: "main" }, "other");
    const ids = await bury(hooks, 600);
    await bury(hooks, 1, { app: "other" });
    const turns = [];
    const { store } = node.core;
    const write = store.write.bind(store);
    store.write = (name, args, once) => {
      if (name === "advanceTask") turns.push(args.key);
      return write(name, args, once);
    };
    const tasks = [await hooks.deadLetters.replay({ app: "acme" }), await hooks.deadLetters.replay({ app: "other" })];
    await hooks.start();
    await Promise.all(tasks.map(({ id }) => hooks.tasks.wait(id)));
    expect(turns.map((key) => (key === turns[0] ? "big" : "small")).join()).toBe("big,small,big,small,big");
    await receiver.received(600);
    expect(receiver.ids()).toEqual(ids);
  });

  test("two replays at once, on two nodes, send each dead letter once", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    const ids = await bury(hooks, 700);
    const second = await startNode(kind, { database: node.database, start: kind === "postgres" });
    const tasks = await Promise.all([hooks.deadLetters.replay(), second.hooks.deadLetters.replay()]);
    const results = await Promise.all(tasks.map(({ id }) => hooks.tasks.wait(id)));
    expect(results[0].data.messagesSent + results[1].data.messagesSent).toBe(700);
    await drained(hooks);
    expect(receiver.ids().sort()).toEqual(ids.sort());
  });

  test("what cannot be sent is marked in the list and counted by the task", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    const [expunged, whole] = await bury(hooks, 2);
    expect((await node.api("DELETE", `app/acme/msg/${expunged}/content`)).status).toBe(204);
    for (const app of ["disabled", "deleted", "gone"]) {
      await node.endpoint(receiver.url, { uid: "main" }, app);
      await bury(hooks, 1, { app });
    }
    await hooks.endpoints.update("disabled", "main", { disabled: true });
    await hooks.endpoints.delete("deleted", "main");
    await hooks.applications.delete("gone");
    const { data } = await hooks.deadLetters.list();
    expect(data.map(({ blocked }) => blocked)).toEqual(["deleted", "disabled", null, "expunged"]);
    expect(await hooks.deadLetters.count({ endpoint: data[0].endpointId })).toEqual({ count: 1 });

    const task = await hooks.tasks.wait((await hooks.deadLetters.replay()).id);
    expect(task.data).toEqual({ messagesSent: 1, skipped: { disabled: 1, deleted: 1, expunged: 1 } });
    await drained(hooks);
    expect(receiver.ids()).toEqual([whole]);
  });

  test("a deleted endpoint's history stays apart from that of a later one with its id", async () => {
    const { node, hooks, receiver, endpoint } = await setUp(kind);
    receiver.respond = () => 500;
    const { id: old } = await node.send();
    await node.attempted(1);
    await hooks.endpoints.delete("acme", "main");
    const tried = async () => (await hooks.attempts.listByMessage("acme", old, { endpointId: endpoint.id })).data;
    expect(await tried()).toMatchObject([{ responseStatusCode: 500 }]);

    await node.endpoint(receiver.url, { id: endpoint.id, retrySchedule: [] });
    const { id: recent } = await node.send();
    await node.attempted(2);
    expect(await tried()).toHaveLength(1);
    expect((await hooks.attempts.listDestinations("acme", old)).data).toMatchObject([{ deleted: true, state: "dead" }]);
    await expect(hooks.deadLetters.discard({ endpointDeleted: true })).rejects.toThrow("needs endpoint");
    await hooks.tasks.wait((await hooks.deadLetters.discard({ endpoint: endpoint.id, endpointDeleted: true })).id);
    expect((await hooks.deadLetters.list()).data).toMatchObject([{ msgId: recent, blocked: null }]);
  });

  test("discarding cancels, keeps the failed attempt, and leaves the message resendable", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    receiver.respond = () => 500;
    const [id] = await sendMany(hooks, 2);
    await node.attempted(2);
    const { body } = await node.api("POST", "dead-letter/discard", { messages: [id] });
    expect(await hooks.tasks.wait(body.id)).toMatchObject({
      kind: "dead-letter.discard",
      data: { messagesDiscarded: 1 },
    });
    expect(await hooks.endpoints.stats("acme", "main")).toMatchObject({ fail: 1, canceled: 1 });
    expect((await hooks.attempts.listDestinations("acme", id)).data).toMatchObject([
      { state: "cancelled", cause: "discarded" },
    ]);
    expect((await hooks.attempts.listByMessage("acme", id)).data).toMatchObject([{ cause: "status" }]);

    await hooks.tasks.wait((await hooks.deadLetters.discard({ all: true })).id);
    expect(await hooks.deadLetters.count()).toEqual({ count: 0 });
    receiver.respond = () => 204;
    await hooks.attempts.resend("acme", id, "main");
    await node.attempted(3);
    expect(await hooks.endpoints.stats("acme", "main")).toMatchObject({ success: 1, canceled: 1 });
  });

  test("a handler's dead letters are listed and recovered under its source", async () => {
    const node = await startNode(kind, { start: false });
    const { hooks } = node;
    const source = await hooks.sources.upsert({ uid: "shop", type: "generic-webhook", unsigned: true });
    let broken = true;
    let handled = 0;
    const handler = async () => {
      if (broken) throw new Error("not yet");
      handled++;
    };
    hooks.on("shop", "*", handler, { retrySchedule: [] });
    await hooks.start();
    expect((await fetch(node.url + new URL(source.ingestUrl).pathname, { method: "POST", body: "{}" })).status).toBe(
      200,
    );
    await node.attempted(1);
    const { data } = await hooks.deadLetters.list({ source: "shop" });
    expect(data).toMatchObject([{ appKind: "source", endpointKind: "handler", cause: "handler" }]);
    expect((await hooks.deadLetters.list({ app: "shop" })).data).toEqual(data);

    broken = false;
    const path = `/ingest/api/v1/source/shop/endpoint/${data[0].endpointId}/recover`;
    expect((await node.api("POST", path, { since: "2021-01-01" })).status).toBe(202);
    await until(() => handled === 1);
  });

  test("a customer's token reaches only its own dead letters and tasks", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    const other = await node.endpoint(receiver.url, { uid: "main" }, "other");
    const [own] = await bury(hooks, 1);
    const [foreign] = await bury(hooks, 1, { app: "other" });
    const { id: foreignLetter } = (await hooks.deadLetters.list({ app: "other" })).data[0];
    const operators = await hooks.deadLetters.replay({ cause: "dns" });
    const api = apiClient(node.url, (await hooks.portal.link("acme")).token);

    expect((await api("GET", "dead-letter")).body.data).toMatchObject([{ msgId: own }]);
    expect((await api("GET", "dead-letter/groups")).body.total).toBe(1);
    expect((await api("GET", `dead-letter/count?ids=${foreignLetter}`)).body.count).toBe(0);
    for (const filter of [{ app: "other" }, { endpoint: other.id }, { messages: [foreign] }]) {
      expect((await api("POST", "dead-letter/replay", filter)).status).toBe(404);
    }
    const { body: task } = await api("POST", "dead-letter/replay", {});
    await hooks.tasks.wait(task.id);
    expect((await hooks.deadLetters.list()).data).toMatchObject([{ msgId: foreign }]);
    expect((await api("GET", "background-task")).body.data).toMatchObject([{ id: task.id }]);
    expect((await api("GET", `background-task/${operators.id}`)).status).toBe(404);
    expect((await api("GET", "operational-webhook/endpoint")).status).toBe(403);

    const readOnly = apiClient(node.url, (await hooks.portal.link("acme", { readOnly: true })).token);
    for (const action of ["replay", "discard"]) {
      expect((await readOnly("POST", `dead-letter/${action}`, { app: "acme" })).status).toBe(403);
    }
  });

  test("a filter that is misspelt, empty or impossible is refused, and a repeated request starts one task", async () => {
    const { node, hooks } = await setUp(kind);
    for (const [action, body, field] of [
      ["replay", { endpointId: "main" }, "endpointId"],
      ["replay", { messages: [] }, "messages"],
      ["replay", { app: "" }, "app"],
      ["replay", { endpoint: "main" }, "endpoint"],
      ["replay", { ids: ["nonsense"] }, "ids"],
      ["replay", { since: "2026-02-01", until: "2026-01-01" }, "until"],
      ["discard", { app: null }, "all"],
    ]) {
      const answer = await node.api("POST", `dead-letter/${action}`, body);
      expect([answer.status, answer.body.detail[0].loc[1]]).toEqual([422, field]);
    }
    const replay = async () => (await node.api("POST", "dead-letter/replay", {}, { "idempotency-key": "k" })).body;
    expect(await replay()).toEqual(await replay());
    expect((await hooks.tasks.list()).data).toHaveLength(1);
  });
});

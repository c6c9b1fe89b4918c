import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { DATABASES, startEngine } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";

describe.each(DATABASES)("sending on %s", (kind) => {
  test("a message arrives byte for byte, signed, and shows in every list", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    const endpoint = await node.endpoint(receiver.url);
    const payload = '{ "z":1,"10":2,"2":3, "id":9007199254740993,"a":2.0,"b":1e3,"s":"\\u00e9é$&" }';
    const sent = await node.api("POST", "app/acme/msg", `{"eventType":"a.b","payload":${payload}}`);
    expect(sent.status).toBe(202);
    expect(sent.text).toContain(payload);

    const [request] = await receiver.received(1);
    expect(request.body.toString()).toBe(payload);
    expect(request.id).toBe(sent.body.id);
    const { key } = await node.hooks.endpoints.getSecret("acme", endpoint.id);
    new Webhook(key).verify(request.body, request.headers);

    await node.attempted(1);
    const { id } = sent.body;
    expect((await node.api("GET", `app/acme/msg/${id}`)).text).toContain(payload);
    expect((await node.api("GET", "app/acme/msg")).text).toContain(payload);
    for (const path of [
      `attempt/msg/${id}`,
      `attempt/endpoint/${endpoint.id}`,
      `msg/${id}/endpoint`,
      `endpoint/${endpoint.id}/msg`,
    ]) {
      expect((await node.api("GET", `app/acme/${path}`)).body.data).toMatchObject([
        { status: 0, statusText: "success" },
      ]);
    }
    expect(await node.hooks.endpoints.stats("acme", endpoint.id)).toEqual({
      success: 1,
      pending: 0,
      sending: 0,
      fail: 0,
      canceled: 0,
    });
    expect((await node.api("GET", "openapi.json")).body.components.schemas).toHaveProperty("MessageIn");
  });

  test("a message is what its objects held at the call, and text is never repaired", async () => {
    const { hooks, send } = await startEngine(kind, { start: false });
    await hooks.applications.create({ name: "Acme", uid: "acme" });
    const message = { eventType: "a.b", eventId: "", data: { n: 0 }, tags: [""], resource: { id: "r", version: 0 } };
    const sending = [1, 2].map((n) => {
      message.eventId = message.tags[0] = `e${n}`;
      message.data.n = message.resource.version = n;
      return hooks.messages.send("acme", message);
    });
    expect(await Promise.all(sending)).toMatchObject(
      [1, 2].map((n) => ({ eventId: `e${n}`, tags: [`e${n}`], resource: { version: n }, payload: { data: { n } } })),
    );
    await expect(send({ payload: '{"cut":"\ud83d"}' })).rejects.toThrow("payload: holds half of a surrogate pair");
  });

  test("a send with `application` makes it anew after another process deleted it", async () => {
    const { hooks, database } = await startEngine(kind, { start: false });
    const message = { eventType: "a.b", payload: {}, application: { name: "Acme", uid: "acme" } };
    await hooks.messages.send("acme", message);
    await (await startEngine(kind, { start: false, database })).hooks.applications.delete("acme");
    const send = () => hooks.messages.send("acme", message, { idempotencyKey: "once" });
    const { id } = await send();
    expect((await send()).id).toBe(id);
    expect((await hooks.messages.list("acme")).data).toMatchObject([{ id }]);
  });

  test("once an application has no rate, its backlog is not held for the node that had the lease", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(() => 500);
    await node.endpoint(receiver.url, { retrySchedule: "1h" });
    await node.endpoint(receiver.url, { retrySchedule: "1h", maxConcurrency: 1 });
    await node.hooks.applications.update("acme", { throttleRate: 100 });
    await node.send();
    await node.attempted(2);
    const heldForOthers = async () =>
      (await node.core.store.read("pulse", { revision: 0, owner: 0, after: 0 })).waiting.map(({ held }) => held);
    expect(await heldForOthers()).toEqual([1, 1]);
    await node.hooks.applications.update("acme", { throttleRate: null });
    expect(await heldForOthers()).toEqual([0, 1]);
  });

  test("the whole default schedule runs, jittered, into a dead letter that resend revives", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(() => 500);
    const endpoint = await node.endpoint(receiver.url, { ordered: true });
    const { id } = await node.send();
    for (const [index, seconds] of [5, 300, 1800, 7200, 18_000, 36_000, 36_000].entries()) {
      const { retryAt } = (await node.attempted(index + 1))[index];
      const wait = retryAt - node.clock.now();
      expect(wait).toBeGreaterThan(seconds * 800 - 1000);
      expect(wait).toBeLessThanOrEqual(seconds * 1200);
      node.clock.advance(wait);
    }
    await node.attempted(8);
    const state = async () => (await node.hooks.attempts.listDestinations("acme", id)).data[0].state;
    expect(await state()).toBe("dead");

    receiver.respond = () => 200;
    await node.hooks.attempts.resend("acme", id, endpoint.id);
    await node.attempted(9);
    expect(await state()).toBe("succeeded");
    expect(receiver.ids()).toEqual(Array(9).fill(id));
    expect(await node.hooks.endpoints.stats("acme", endpoint.id)).toMatchObject({ success: 1, fail: 0 });
  });
});

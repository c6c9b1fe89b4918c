import type { ServerResponse } from "node:http";
import { describe, expect, test } from "vitest";
import { DATABASES } from "../support/harness.ts";
import { type Respond, startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { sendInTransaction } from "./database.ts";
import { idsOf, startAcme } from "./support.ts";

const echoing: Respond = ({ body }, response) => void response.writeHead(500).end(body);

describe.each(DATABASES)("expunging on %s", (kind) => {
  test("a payload is gone from every answer, and its pending deliveries are cancelled", async () => {
    const node = await startAcme(kind);
    const { svix, hooks, api } = node;
    await node.endpoint((await startReceiver(echoing)).url, { uid: "main", retrySchedule: ["1h"] });
    await hooks.endpoints.create("acme", { kind: "pull", uid: "sink" });
    const message = { eventType: "a", eventId: "evt", payload: { card: "private" } };
    const send = () => api("POST", "app/acme/msg", message, { "idempotency-key": "once" });
    const { id } = (await send()).body;
    await node.attempted(1);
    const paths = ["msg", `msg/${id}`, `msg/${id}/content`, `attempt/msg/${id}`, "endpoint/main/msg", "poller/sink"];
    const showing = async () => {
      const answers = await Promise.all([send(), ...paths.map((path) => api("GET", `app/acme/${path}`))]);
      return answers.filter(({ text }) => text.includes("private")).length;
    };
    expect(await showing()).toBe(7);

    await svix.message.expungeContent("acme", "evt");
    expect(await showing()).toBe(0);
    expect((await svix.message.get("acme", id, { withContent: true })).payload).toEqual({ expired: true });
    const { data } = await hooks.attempts.listDestinations("acme", id);
    expect(data).toMatchObject(Array(2).fill({ state: "cancelled", cause: "expunged" }));
    expect((await hooks.pull.poll("acme", "sink")).data).toEqual([]);
    await expect(svix.messageAttempt.resend("acme", id, "main")).rejects.toMatchObject({ code: 400 });
  });

  test("a delivery that waits in a lane's memory is not sent", async () => {
    const node = await startAcme(kind);
    const receiver = await startReceiver();
    await node.endpoint(receiver.url, { maxConcurrency: 1 });
    await node.send();
    await node.attempted(1);
    let open: ServerResponse;
    receiver.respond = (_, response) => {
      open = response;
    };
    const [, expunged, last] = await node.sendMany(3);
    await receiver.received(2);
    await until(
      async () => (await node.hooks.attempts.listDestinations("acme", expunged)).data[0].statusText === "sending",
    );
    await node.hooks.expunge.payload("acme", expunged);
    receiver.respond = () => 204;
    open.writeHead(204).end();
    await until(() => receiver.ids().includes(last));
    expect(receiver.ids()).not.toContain(expunged);
  });

  test("an attempt's answer goes by itself", async () => {
    const { svix, endpoint, send, attempted } = await startAcme(kind);
    await endpoint((await startReceiver(echoing)).url, { retrySchedule: [] });
    const [{ id }, other] = [await send(), await send()];
    await attempted(2);
    const [attempt] = (await svix.messageAttempt.listByMsg("acme", id)).data;
    await expect(svix.messageAttempt.expungeContent("acme", other.id, attempt.id)).rejects.toMatchObject({ code: 404 });
    await svix.messageAttempt.expungeContent("acme", id, attempt.id);
    expect((await svix.messageAttempt.get("acme", id, attempt.id)).response).toBe("EXPUNGED");
    expect((await svix.message.get("acme", id, { withContent: true })).payload).toEqual({ n: 1 });
  });

  test("in bulk and all at once, within one application", async () => {
    const node = await startAcme(kind);
    const { svix, hooks } = node;
    await hooks.applications.create({ name: "Neighbour", uid: "neighbour" });
    const foreign = await node.send({}, "neighbour");
    for (let sinks = 0; sinks < 6; sinks++) await hooks.endpoints.create("acme", { kind: "pull", uid: `sink${sinks}` });
    const ids = await node.sendMany(998);
    await node.sendMany(300, (n) => ({ eventId: `evt-${n}` }));
    const { results } = await svix.message.bulkExpungeContent("acme", { ids: [...ids, "evt-0", foreign.id] });
    expect(Object.values(results)).toEqual([...Array(999).fill("expunged"), "not-found"]);
    expect(await hooks.endpoints.stats("acme", "sink5")).toMatchObject({ canceled: 999, pending: 299 });

    await sendInTransaction(node, { eventType: "a", payload: { n: 1 }, eventId: "evt-1" });
    await until(async () => (await hooks.messages.rejections("acme")).data.length === 1);
    let announced = 0;
    node.core.events.on("ended", ({ count }) => {
      announced += count;
    });
    const task = await svix.message.expungeAllContents("acme");
    expect(task).toMatchObject({ task: "application.purge_content", status: "running" });
    const later = await node.send();
    await hooks.tasks.wait(task.id);
    expect(await svix.backgroundTask.get(task.id)).toMatchObject({ status: "finished", data: { messagesPurged: 300 } });
    expect(announced).toBe(6 * 299);
    expect(idsOf(await hooks.pull.poll("acme", "sink0"))).toEqual([later.id]);
    expect((await hooks.messages.rejections("acme")).data[0].payload).toEqual({ expired: true });
    expect((await hooks.messages.get("neighbour", foreign.id)).payload).toEqual({ n: 1 });
  });
});

import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { DAY, HOUR } from "../../src/model/units.ts";
import { expiringAlert } from "../../src/service/alert-shapes.ts";
import { AlertWatcher } from "../../src/service/alert-watcher.ts";
import { Alerter } from "../../src/service/alerter.ts";
import { DATABASES, startNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { sendMany, setUp } from "./support.ts";

const [FAILING, EXHAUSTED, RECOVERED] = ["failing", "exhausted", "recovered"].map(
  (stage) => `message.attempt.${stage}`,
);

async function subscribe(hooks, eventTypes?) {
  const receiver = await startReceiver();
  const { id } = await hooks.alerts.endpoints.create({ url: receiver.url, eventTypes });
  const all = () => receiver.requests.map(({ body }) => JSON.parse(body));
  const of = (type) =>
    all()
      .filter((alert) => alert.type === type)
      .map(({ data }) => data);
  return {
    receiver,
    of,
    heard: (type, count = 1) => until(() => of(type).length >= count && of(type)),
    /** The types of all that it is or was owed, oldest first. */
    owed: async (from = hooks) =>
      (await from.alerts.attempts.listMessages(id, { limit: 250 })).data.map(({ eventType }) => eventType).reverse(),
  };
}

/** Stores what the node has gathered, and lets it gather no more. */
const settle = (node) => node.core.one(AlertWatcher).stop();

describe.each(DATABASES)("alerts on %s", (kind) => {
  test("the official SDK manages a subscriber, which gets an endpoint's life cycle signed", async () => {
    const { node, hooks, svix } = await setUp(kind);
    const receiver = await startReceiver();
    const { endpoint: operational } = svix.operationalWebhook;
    const { id } = await operational.create({ url: receiver.url, uid: "ops" });
    expect(await operational.upsert("ops", { url: receiver.url, uid: "ops", description: "On call" })).toMatchObject({
      id,
    });
    expect((await operational.get(id)).description).toBe("On call");
    expect((await operational.list()).data).toMatchObject([{ id }]);
    await operational.setHeaders(id, { headers: { "x-team": "ops" } });
    expect((await operational.getHeaders(id)).headers).toEqual({ "x-team": "ops" });
    await operational.rotateSecret(id, {});
    const webhook = new Webhook((await operational.getSecret(id)).key);

    const endpoint = await svix.endpoint.create("acme", { url: receiver.url, uid: "new" });
    for (const patch of [{ description: "x" }, { disabled: true }, { disabled: false }])
      await svix.endpoint.patch("acme", "new", patch);
    await svix.endpoint.delete("acme", "new");
    const alerts = () =>
      receiver.requests
        .toSorted((a, b) => (a.id < b.id ? -1 : 1))
        .map(({ body, headers }) => webhook.verify(body, headers))
        .filter(({ data }) => data.endpointId === endpoint.id);
    await until(() => alerts().length === 5);
    expect(alerts().map(({ type }) => type.slice("endpoint.".length))).toEqual([
      "created",
      "updated",
      "disabled",
      "enabled",
      "deleted",
    ]);
    const { id: appId } = await hooks.applications.get("acme");
    expect(alerts()[2].data).toMatchObject({ appId, appUid: "acme", endpointUid: "new", trigger: "manual" });
    expect((await node.api("GET", "operational-webhook/msg")).body.data[0].eventType).toBe("endpoint.deleted");
    await until(async () => (await node.api("GET", "operational-webhook/attempt/endpoint/ops")).body.data.length >= 5);
    await operational.delete(id);
    expect((await operational.list()).data).toEqual([]);
  });

  test("a message is failing at its fourth failure, exhausted at its last, and recovered by a replay", async () => {
    const { node, hooks, receiver, endpoint } = await setUp(kind, {}, { retrySchedule: Array(4).fill("1ms") });
    const named = await subscribe(hooks, [FAILING, EXHAUSTED, RECOVERED]);
    const general = await subscribe(hooks, ["message.*", "background_task.*"]);
    receiver.respond = () => 500;
    const { id: msgId } = await node.send({ eventId: "evt-1" });
    await general.heard(EXHAUSTED);
    const { data: attempts } = await hooks.attempts.listByMessage("acme", msgId);
    const shape = ({ id, timestamp }) => [
      {
        appUid: "acme",
        endpointId: endpoint.id,
        msgId,
        msgEventId: "evt-1",
        lastAttempt: { id, timestamp, responseStatusCode: 500 },
      },
    ];
    expect(await named.heard(FAILING)).toMatchObject(shape(attempts[1]));
    expect(await named.heard(EXHAUSTED)).toMatchObject(shape(attempts[0]));

    receiver.respond = () => 204;
    const task = await hooks.deadLetters.replay({ app: "acme" });
    await general.heard(RECOVERED);
    expect(await general.heard("background_task.finished")).toMatchObject([
      { taskId: task.id, task: "endpoint.recover", status: "finished", data: { messages_sent: 1, messagesSent: 1 } },
    ]);
    await hooks.attempts.resend("acme", msgId, "main");
    await until(() => node.attempts.filter(({ message }) => message.id === msgId).length === 7);
    await settle(node);
    expect(await named.owed()).toEqual([FAILING, EXHAUSTED, RECOVERED]);
    expect((await general.owed()).filter((type) => type.startsWith("message"))).toEqual([
      FAILING,
      EXHAUSTED,
      RECOVERED,
    ]);
  });

  test("an outage makes three alerts across nodes and a restart, and one for each message if asked by name", async () => {
    const { node, hooks, receiver } = await setUp(kind, {}, { retrySchedule: ["10ms", "1h"] });
    const general = await subscribe(hooks, ["message.*"]);
    const named = await subscribe(hooks, [EXHAUSTED]);
    const options = { database: node.database, dependencies: { clock: node.clock } };
    const second = await startNode(kind, { ...options, start: kind === "postgres" });
    receiver.respond = () => 503;
    const ids = (await Promise.all([sendMany(hooks, 60), sendMany(second.hooks, 60)])).flat();
    await general.heard(FAILING);
    await Promise.all([hooks.close(), second.hooks.close()]);

    node.clock.advance(2 * HOUR);
    const third = await startNode(kind, options);
    // The delivery that served as the probe still has a retry ahead.
    await until(() => third.attempts.filter(({ app }) => app.kind === "alerts").length >= 120);
    node.clock.advance(2 * HOUR);
    const exhausted = await named.heard(EXHAUSTED, 120);
    expect(exhausted.map(({ msgId }) => msgId).sort()).toEqual(ids.sort());
    expect(exhausted.map(({ cause }) => cause)).toContain("expired");

    receiver.respond = () => 204;
    await third.hooks.deadLetters.replay();
    await general.heard(RECOVERED);
    await until(async () => (await third.hooks.endpoints.stats("acme", "main")).success === 120);
    await settle(third);
    expect(await general.owed(third.hooks)).toEqual([FAILING, EXHAUSTED, RECOVERED]);
    expect(await named.owed(third.hooks)).toHaveLength(120);
  });

  test("an endpoint that flaps makes three outages an hour, and one that stays down a reminder a day", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    const general = await subscribe(hooks, ["message.*"]);
    const named = await subscribe(hooks, [EXHAUSTED]);
    receiver.respond = ({ body }) => JSON.parse(body).status;
    let failures = 0;
    const fail = () => node.send({ payload: { status: 500 } }).then(() => named.heard(EXHAUSTED, ++failures));
    // Alerts are reported in order, so an endpoint's change marks the point that the report has reached.
    const marks = await subscribe(hooks, ["endpoint.updated"]);
    let marked = 0;
    const succeed = async () => {
      const { id } = await node.send({ payload: { status: 204 } });
      await until(() => node.attempts.some(({ message }) => message.id === id));
      await hooks.endpoints.update("acme", "main", { description: `${++marked}` });
      await marks.heard("endpoint.updated", marked);
    };
    for (let round = 0; round < 4; round++) await fail().then(succeed);
    const flaps = [EXHAUSTED, RECOVERED, EXHAUSTED, RECOVERED, EXHAUSTED];
    expect(await general.owed()).toEqual(flaps);
    node.clock.advance(DAY);
    await fail().then(succeed);
    await settle(node);
    expect(await general.owed()).toEqual([...flaps, EXHAUSTED, RECOVERED]);
  });

  test("an alert's own failure makes none, and without a subscriber nothing is stored", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    receiver.respond = () => 500;
    await node.send();
    await node.attempted(1);
    await hooks.close();

    const next = await startNode(kind, { database: node.database });
    expect((await next.hooks.alerts.messages.list()).data).toEqual([]);
    await next.hooks.alerts.endpoints.create({ url: receiver.url, retrySchedule: [] });
    await next.hooks.endpoints.pause("acme", "main");
    await next.attempted(1);
    await settle(next);
    expect((await next.hooks.alerts.messages.list()).data).toMatchObject([{ eventType: "endpoint.paused" }]);
    expect((await next.hooks.deadLetters.list()).data[0].appKind).toBe("alerts");
  });

  test("an alert for an attempt that ends during an orderly stop goes out after the next start", async () => {
    const { node, hooks, receiver } = await setUp(kind);
    const general = await subscribe(hooks);
    let closed: Promise<void>;
    receiver.respond = async () => {
      closed = hooks.close();
      await until(() => node.core.dispatcher.stopping);
      return 500;
    };
    const { id } = await node.send();
    await receiver.received(1);
    await closed;
    expect(general.of(EXHAUSTED)).toEqual([]);
    await startNode(kind, { database: node.database });
    expect(await general.heard(EXHAUSTED)).toMatchObject([{ msgId: id }]);
  });

  test("deliveries held for proof of ownership make one alert, and an idle unproved endpoint none", async () => {
    const { node, hooks, receiver } = await setUp(kind, { verifyEndpoints: "all" }, { eventTypes: ["other"] });
    const ops = await startReceiver();
    await hooks.alerts.endpoints.create({ url: ops.url, verified: true, eventTypes: ["endpoint.unverified"] });
    const held = await node.endpoint(receiver.url);
    await sendMany(hooks, 3);
    node.clock.advance(3000);
    await ops.received(1);
    await sendMany(hooks, 3);
    await settle(node);
    expect((await hooks.alerts.messages.list()).data).toMatchObject([
      { payload: { type: "endpoint.unverified", data: { appUid: "acme", endpointId: held.id } } },
    ]);
  });

  test("a source's alerts carry its id under the ingest types, and retention warns once a day", async () => {
    const node = await startNode(kind);
    const { hooks, core } = node;
    const general = await subscribe(hooks);
    const source = await hooks.sources.upsert({ uid: "shop", type: "generic-webhook", unsigned: true });
    const gone = await startReceiver(() => 410);
    const endpoint = await hooks.inbox.endpoints.create("shop", { url: gone.url, retrySchedule: [] });
    await fetch(node.url + new URL(source.ingestUrl).pathname, { method: "POST", body: "{}" });
    expect(await general.heard("ingest.endpoint.disabled")).toMatchObject([
      { sourceId: source.id, endpointId: endpoint.id, trigger: "automatic", reason: "gone" },
    ]);
    expect((await general.heard(`ingest.${EXHAUSTED}`))[0]).not.toHaveProperty("appId");

    const { record: app, endpoints } = await core.routes.byName("source", "shop");
    const expiring = expiringAlert({ app, endpoint: endpoints[0].record, count: 1 }, Date.now(), Date.now());
    await Promise.all([1, 2].map(() => core.one(Alerter).raise([expiring])));
    expect((await general.owed()).filter((type) => type === "ingest.dead_letter.expiring")).toHaveLength(1);
  });
});

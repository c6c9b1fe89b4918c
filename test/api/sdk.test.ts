import examples from "@octokit/webhooks-examples" with { type: "json" };
import { Webhook } from "standardwebhooks";
import { messageInRaw, Svix } from "svix";
import { Svix as SvixV1 } from "svix-v1";
import { describe, expect, test } from "vitest";
import { DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";

const SECRET = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;

async function setUp(kind, respond?) {
  const node = await startNode(kind, { retrySchedule: "1h" });
  const svix = new Svix(TOKEN, { serverUrl: node.url });
  const receiver = await startReceiver(respond);
  await svix.application.create({ name: "Acme", uid: "acme" });
  return { node, svix, receiver };
}

describe.each(DATABASES)("the official SDK on %s", (kind) => {
  test("sends every GitHub example; each arrives byte for byte and verifies", async () => {
    const { svix, receiver } = await setUp(kind);
    const endpoint = await svix.endpoint.create("acme", { url: receiver.url });
    const webhook = new Webhook((await svix.endpoint.getSecret("acme", endpoint.id)).key);
    const sent = new Map();
    for (const { name, examples: payloads } of examples) {
      const create = async (payload) =>
        sent.set((await svix.message.create("acme", { eventType: name, payload })).id, JSON.stringify(payload));
      await Promise.all(payloads.map(create));
    }
    expect(sent.size).toBeGreaterThan(300);
    for (const { id, body, headers } of await receiver.received(sent.size)) {
      expect(body.equals(Buffer.from(sent.get(id)))).toBe(true);
      webhook.verify(body, headers);
    }
    expect(new Set(receiver.ids()).size).toBe(sent.size);
  });

  test("applications", async () => {
    const { svix } = await setUp(kind);
    const acme = await svix.application.get("acme");
    expect(acme).toMatchObject({ name: "Acme", uid: "acme", metadata: {}, id: expect.stringMatching(/^app_\w{27}$/) });
    await expect(svix.application.create({ name: "Again", uid: "acme" })).rejects.toMatchObject({ code: 409 });
    expect((await svix.application.getOrCreate({ name: "Other", uid: "acme" })).name).toBe("Acme");
    await svix.application.patch(acme.id, { metadata: { tier: "gold" }, throttleRate: 5 });
    expect(await svix.application.patch("acme", { throttleRate: null })).toMatchObject({
      metadata: { tier: "gold" },
      throttleRate: null,
    });
    expect(await svix.application.upsert("acme", { name: "New" })).toMatchObject({
      id: acme.id,
      uid: "acme",
      metadata: {},
    });
    const beta = await svix.application.upsert("beta", { name: "Beta", uid: "beta" });
    await svix.endpoint.create("beta", { url: "https://example.test/", disabled: true });
    const names = async (options?) => (await svix.application.list(options)).data.map(({ name }) => name);
    expect(await names()).toEqual(["New", "Beta"]);
    expect(await names({ order: "descending" })).toEqual(["Beta", "New"]);
    expect(await names({ excludeAppsWithNoEndpoints: true })).toEqual(["Beta"]);
    expect(await names({ excludeAppsWithDisabledEndpoints: true })).toEqual(["New"]);
    await svix.application.delete("beta");
    await expect(svix.application.get(beta.id)).rejects.toMatchObject({ code: 404 });
    expect((await svix.application.create({ name: "Beta", uid: "beta" })).id).not.toBe(beta.id);
    await svix.health.get();
  });

  test("endpoints: PUT resets Svix's fields and keeps the secret, the headers and our own", async () => {
    const { node, svix, receiver } = await setUp(kind);
    const fields = {
      url: receiver.url,
      uid: "main",
      description: "d",
      eventTypes: ["a.*"],
      channels: ["c"],
      metadata: { k: "v" },
    };
    const created = await svix.endpoint.create("acme", { ...fields, secret: SECRET, headers: { "X-Plan": "gold" } });
    expect(created).toMatchObject(fields);
    await expect(svix.endpoint.create("acme", fields)).rejects.toMatchObject({ code: 409 });
    await node.hooks.endpoints.update("acme", "main", { timeout: "3s" });
    expect(await svix.endpoint.patch("acme", "main", { channels: null })).toMatchObject({
      channels: null,
      eventTypes: ["a.*"],
    });
    expect(await svix.endpoint.upsert("acme", "main", { url: receiver.url })).toMatchObject({
      id: created.id,
      uid: "main",
      description: "",
      eventTypes: null,
    });
    expect((await node.hooks.endpoints.get("acme", "main")).timeout).toBe("3s");
    expect((await svix.endpoint.getSecret("acme", "main")).key).toBe(SECRET);

    await svix.endpoint.patchHeaders("acme", "main", { headers: { Authorization: "Bearer abc", "x-plan": "silver" } });
    expect(await svix.endpoint.getHeaders("acme", "main")).toEqual({
      headers: { "x-plan": "silver" },
      sensitive: ["Authorization"],
    });
    await svix.endpoint.patchHeaders("acme", "main", { headers: {}, deleteHeaders: ["authorization"] });
    await svix.endpoint.setHeaders("acme", "main", { headers: { "X-Only": "1" } });
    expect(await svix.endpoint.getHeaders("acme", "main")).toEqual({ headers: { "X-Only": "1" }, sensitive: [] });
    const rotated = await svix.endpoint.rotateSecret("acme", "main", {});
    expect(rotated.key).toBe((await svix.endpoint.getSecret("acme", "main")).key);
    expect(rotated.key).not.toBe(SECRET);

    await svix.endpoint.upsert("acme", "second", { url: receiver.url });
    expect((await svix.endpoint.list("acme")).data.map(({ uid }) => uid)).toEqual(["second", "main"]);
    await expect(svix.endpoint.delete("acme", "..")).rejects.toMatchObject({ code: 404 });
    await svix.endpoint.delete("acme", "main");
    expect((await svix.endpoint.list("acme")).data).toHaveLength(1);
  });

  test("event types", async () => {
    const { svix, receiver } = await setUp(kind);
    const schemas = { 1: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] } };
    await svix.eventType.create({ name: "a.b", description: "First", schemas, featureFlags: ["beta"] });
    await expect(svix.eventType.create({ name: "a.b", description: "" })).rejects.toMatchObject({
      code: 409,
      body: { code: "event_type_exists" },
    });
    expect(await svix.eventType.patch("a.b", { deprecated: true })).toMatchObject({
      deprecated: true,
      schemas,
      featureFlags: ["beta"],
    });
    await svix.eventType.upsert("import", { description: "A name that is also a route" });
    expect((await svix.eventType.list()).data).toMatchObject([{ name: "a.b", schemas: null }, { name: "import" }]);
    expect((await svix.eventType.list({ withContent: true })).data[0].schemas).toEqual(schemas);

    await svix.endpoint.create("acme", { url: receiver.url, uid: "old", eventTypes: ["a.b"] });
    await svix.eventType.delete("a.b");
    expect((await svix.eventType.get("a.b")).archived).toBe(true);
    expect((await svix.eventType.list()).data).toHaveLength(1);
    expect((await svix.eventType.list({ includeArchived: true })).data).toHaveLength(2);
    await svix.endpoint.upsert("acme", "old", { url: receiver.url, eventTypes: ["a.b"] });
    await expect(svix.endpoint.create("acme", { url: receiver.url, eventTypes: ["a.b"] })).rejects.toMatchObject({
      code: 422,
    });
    await expect(svix.message.create("acme", { eventType: "a.b", payload: { n: 1 } })).rejects.toMatchObject({
      code: 422,
    });
    expect((await svix.eventType.create({ name: "a.b", description: "Revived" })).archived).toBe(false);

    const body = { content: { "application/json": { schema: schemas[1] } } };
    const spec = { openapi: "3.1.0", webhooks: { "pet.new": { post: { description: "A pet", requestBody: body } } } };
    expect((await svix.eventType.importOpenapi({ spec, dryRun: true })).data).toMatchObject({
      modified: ["pet.new"],
      toModify: [{ name: "pet.new" }],
    });
    await expect(svix.eventType.get("pet.new")).rejects.toMatchObject({ code: 404 });
    await svix.eventType.importOpenapi({ specRaw: JSON.stringify(spec), replaceAll: true });
    expect((await svix.eventType.list()).data).toMatchObject([{ name: "pet.new" }]);
    await svix.eventType.delete("a.b", { expunge: true });
    await expect(svix.eventType.get("a.b")).rejects.toMatchObject({ code: 404 });
  });

  test("messages and attempts, with every filter", async () => {
    const { node, svix, receiver } = await setUp(
      kind,
      ({ body }, response) => void response.writeHead(body.includes("bad") ? 404 : 200).end("answer"),
    );
    await svix.endpoint.create("acme", { url: receiver.url, uid: "all" });
    const picky = await svix.endpoint.create("acme", { url: receiver.url, eventTypes: ["good"], channels: ["a"] });
    const good = await svix.message.create("acme", {
      eventType: "good",
      eventId: "evt-1",
      payload: { n: 1 },
      channels: ["a"],
      tags: ["t/1"],
    });
    await node.attempted(2);
    node.clock.advance(1000);
    const bad = await svix.message.create("acme", { eventType: "bad", payload: { bad: true }, channels: ["ab"] });
    await node.attempted(3);

    expect(await svix.message.get("acme", "evt-1", { withContent: true })).toMatchObject({
      id: good.id,
      payload: { n: 1 },
      tags: ["t/1"],
    });
    expect((await svix.message.get("acme", good.id, { withContent: false })).payload).toEqual({});
    expect(await svix.message.precheck("acme", { eventType: "any" })).toEqual({ active: true });
    const filters = [{ channel: "a" }, { tag: "t/1" }, { eventTypes: ["good", "other"] }, { before: bad.timestamp }];
    for (const filter of filters) {
      expect((await svix.message.list("acme", filter)).data).toMatchObject([{ id: good.id }]);
      expect((await svix.messageAttempt.listByEndpoint("acme", "all", filter)).data).toMatchObject([
        { msgId: good.id },
      ]);
      expect((await svix.messageAttempt.listAttemptedMessages("acme", "all", filter)).data).toMatchObject([
        { id: good.id },
      ]);
    }
    expect((await svix.message.list("acme", { after: good.timestamp })).data).toMatchObject([{ id: bad.id }]);

    const attempts = async (filter) => (await svix.messageAttempt.listByEndpoint("acme", "all", filter)).data;
    expect(await attempts({ status: 0, withMsg: true, withContent: true })).toMatchObject([
      { response: "answer", url: receiver.url, triggerType: 0, msg: { id: good.id, payload: {} } },
    ]);
    expect(await attempts({ status: 2 })).toMatchObject([
      { msgId: bad.id, responseStatusCode: 404, statusText: "fail" },
    ]);
    expect(await attempts({ statusCodeClass: 400, withContent: false })).toMatchObject([{ response: "{}" }]);
    expect(await attempts({ statusCodeClass: 0 })).toEqual([]);
    const [attempt] = (await svix.messageAttempt.listByMsg("acme", "evt-1", { endpointId: picky.id })).data;
    expect(await svix.messageAttempt.get("acme", good.id, attempt.id)).toMatchObject({
      endpointId: picky.id,
      response: "answer",
    });
    await expect(svix.messageAttempt.get("acme", bad.id, attempt.id)).rejects.toMatchObject({ code: 404 });
    expect((await svix.messageAttempt.listAttemptedDestinations("acme", good.id)).data).toHaveLength(2);
    expect((await svix.messageAttempt.listAttemptedMessages("acme", "all", { status: 3 })).data).toMatchObject([
      { id: bad.id, nextAttempt: expect.any(Date) },
    ]);
    expect(await svix.endpoint.getStats("acme", "all")).toEqual({
      success: 1,
      pending: 0,
      sending: 1,
      fail: 0,
      canceled: 0,
    });
    expect(await svix.endpoint.getAttemptStats("acme", "all")).toEqual({ success: 1, fail: 1, canceled: 0 });

    await svix.messageAttempt.resend("acme", bad.id, picky.id);
    await node.attempted(4);
    expect((await svix.messageAttempt.listByMsg("acme", bad.id)).data).toMatchObject([
      { endpointId: picky.id, triggerType: 1 },
      { triggerType: 0 },
    ]);
  });

  test("a raw payload wins, need not be JSON, and is wrapped in answers", async () => {
    const { svix, receiver } = await setUp(kind);
    await svix.endpoint.create("acme", { url: receiver.url, secret: SECRET });
    const { id } = await svix.message.create("acme", messageInRaw("note", "<a>é</a>\r\n", "application/xml"));
    const [request] = await receiver.received(1);
    expect([request.body.toString(), request.headers["content-type"]]).toEqual(["<a>é</a>\r\n", "application/xml"]);
    expect(request.headers["webhook-signature"]).toBe(
      new Webhook(SECRET).sign(id, new Date(request.headers["webhook-timestamp"] * 1000), request.body),
    );
    expect((await svix.message.list("acme", { withContent: true })).data[0].payload).toEqual({ raw: "<a>é</a>\r\n" });
  });

  test("the 1.x SDK's names select events and limit rates", async () => {
    const { node, receiver } = await setUp(kind);
    const old = new SvixV1(TOKEN, { serverUrl: node.url });
    const endpoint = await old.endpoint.create("acme", { url: receiver.url, filterTypes: ["wanted"], rateLimit: 100 });
    expect(endpoint).toMatchObject({ filterTypes: ["wanted"], rateLimit: 100, version: 1 });
    await old.endpoint.patch("acme", endpoint.id, { secret: SECRET });
    await old.message.create("acme", { eventType: "other", payload: {} });
    const wanted = await old.message.create("acme", { eventType: "wanted", payload: { n: 1 } });
    const [request] = await receiver.received(1);
    expect(request.id).toBe(wanted.id);
    new Webhook(SECRET).verify(request.body, request.headers);
    expect(
      (
        await node.api(
          "POST",
          `app/acme/endpoint/${endpoint.id}/secret/rotate`,
          {},
          { "user-agent": "svix-libs/2.0.0/java" },
        )
      ).status,
    ).toBe(204);
    expect((await old.endpoint.patch("acme", endpoint.id, { filterTypes: null })).filterTypes).toBeNull();
    expect((await old.eventType.create({ name: "x", description: "", featureFlag: "beta" })).featureFlag).toBe("beta");
  });
});

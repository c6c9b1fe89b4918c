import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { Svix } from "svix";
import { describe, expect, test, vi } from "vitest";
import { unavailable } from "../../src/model/errors.ts";
import { DAY, HOUR } from "../../src/model/units.ts";
import { listProviders, sign, testKeys } from "../../src/signing/index.ts";
import { DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { OTHER_SECRET, post, SECRET, shop } from "./support.ts";

const SOURCES = "/ingest/api/v1/source";

describe.each(DATABASES)("the gateway on %s", (kind) => {
  test("a source made with the svix SDK forwards Stripe's bytes, signed by Standard Webhooks", async () => {
    const node = await startNode(kind);
    const receiver = await startReceiver();
    const { source: sources, endpoint: endpoints } = new Svix(TOKEN, { serverUrl: node.url }).ingest;
    const source = await sources.create({ name: "Pay", uid: "pay", type: "stripe", config: { secret: "whsec_s3" } });
    const endpoint = await endpoints.create("pay", { url: receiver.url });
    expect((await sources.list()).data).toMatchObject([{ id: source.id, type: "stripe", ingestUrl: null }]);

    const payload = '{"id":"evt_1", "type":"invoice.paid","n":9007199254740993,"a":2.0,"b":1.50,"c":1e3}';
    const headers = {
      "stripe-signature": Stripe.webhooks.generateTestHeaderString({ payload, secret: "whsec_s3" }),
      "content-type": "application/json; charset=utf-8",
      authorization: "Basic c2VjcmV0",
    };
    expect((await fetch(source.ingestUrl, { method: "POST", headers, body: payload })).status).toBe(200);
    const [request] = await receiver.received(1);
    new Webhook((await endpoints.getSecret("pay", endpoint.id)).key).verify(request.body, request.headers);
    expect(request.headers).toMatchObject({
      "content-type": headers["content-type"],
      "webhook-event-type": "invoice.paid",
    });
    expect(request.headers).not.toHaveProperty("stripe-signature");
    expect(request.headers).not.toHaveProperty("authorization");

    await node.attempted(1);
    expect((await node.api("GET", `${SOURCES}/pay/msg/evt_1`)).text).toContain(payload);
    node.clock.advance(HOUR);
    await node.hooks.inbox.attempts.resend("pay", "evt_1", endpoint.id);
    expect((await receiver.received(2)).map(({ body }) => body.toString())).toEqual([payload, payload]);

    const renamed = await sources.upsert("pay", {
      name: "Payments",
      uid: "pay",
      type: "stripe",
      config: { secret: "x" },
    });
    expect(renamed).toMatchObject({ id: source.id, name: "Payments", ingestUrl: source.ingestUrl });
    expect((await sources.rotateToken("pay")).ingestUrl).not.toBe(source.ingestUrl);
    expect((await node.api("GET", "app")).body.data).toEqual([]);
    await sources.delete("pay");
    expect((await fetch(source.ingestUrl, { method: "POST", headers, body: payload })).status).toBe(404);
  });

  test("an id is stored once, even from two nodes at once; equal bodies with other ids, or none, are kept", async () => {
    const node = await shop(kind);
    const other = await startNode(kind, { database: node.database, start: false });
    const urls = [node.ingestUrl, other.url + new URL(node.ingestUrl).pathname];
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, index) => post(urls[index % 2], { id: "same", body: "{}" })),
    );
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
    await post(node.ingestUrl, { id: "other", body: "{}" });
    expect((await node.stored()).map(({ providerId }) => providerId).sort()).toEqual(["other", "same"]);
    await other.hooks.sources.stats("shop");
    expect((await node.hooks.sources.stats("shop")).duplicates).toBe(19);

    const { ingestUrl } = await node.hooks.sources.create({ name: "open", uid: "open", type: "generic-webhook" });
    for (const body of ["a", "a"]) await fetch(ingestUrl, { method: "POST", body });
    expect((await node.hooks.inbox.messages.list("open")).data).toHaveLength(2);
  });

  test("a batch is cut byte for byte and checked event by event, whatever its ids and types hold", async () => {
    const provider = { scheme: { family: "hmac", header: "x-sig" }, batch: "[]", eventId: "id", eventType: "type" };
    const node = await shop(kind, {}, { provider, secret: "s" });
    const long = "x".repeat(5000);
    const elements = [
      '{"id":"a", "n":1.0}',
      '{"id":"\\u0000 \\"{,}\\\\","type":"\\u0000é\\n"}',
      '{"id":"é \\"{,}\\\\ NULL"}',
      `{"id":"${long}1","type":"${long}"}`,
      `{"id":"${long}2"}`,
      '{"id":"\\ud800"}',
      '{"id":"\\ud801"}',
    ];
    const send = (list) => post(node.ingestUrl, { provider, secret: "s", body: `[ ${list.join(" ,\n")} ]` });
    for (const list of [[elements[0], elements[0]], elements, elements, []])
      expect((await send(list)).status).toBe(200);
    const contents = await Promise.all(
      (await node.stored()).map(({ id }) => node.hooks.inbox.messages.content("shop", id)),
    );
    expect(contents.map(({ body }) => body.toString()).reverse()).toEqual(elements);
    expect((await send(Array(10_001).fill("1"))).status).toBe(413);
  });

  test("empty, form and binary bodies pass, and keep their content type", async () => {
    const node = await shop(kind, { start: true });
    const receiver = await startReceiver();
    await node.hooks.inbox.endpoints.create("shop", { url: receiver.url });
    const bodies = [
      [Buffer.alloc(0), "application/json"],
      [Buffer.from("a=1&b=%20"), "application/x-www-form-urlencoded"],
      [Buffer.from([0, 255, 254]), "no content type at all"],
    ] as const;
    for (const [index, [body, type]] of bodies.entries()) {
      expect((await post(node.ingestUrl, { body, headers: { "content-type": type } })).status).toBe(200);
      const request = (await receiver.received(index + 1))[index];
      expect([request.body, request.headers["content-type"]]).toEqual([body, type]);
    }
  });

  test("refusals are counted with a bounded sample, no body, and no write for each", async () => {
    const node = await shop(kind, { maxPayload: "1KiB" });
    const incidents = [];
    node.core.events.on("incident", (incident) => incidents.push(incident));
    const at = (seconds) => ({ now: () => new Date(Date.now() + seconds * 1000) });
    const statusOf = async (options, url = node.ingestUrl) => (await post(url, options)).status;
    expect(await Promise.all([290, -290, 310, -310].map((skew) => statusOf(at(skew))))).toEqual([200, 200, 401, 401]);
    expect(await statusOf({ body: "x".repeat(1025), secret: OTHER_SECRET })).toBe(413);
    expect(await statusOf({}, `${node.ingestUrl}0`)).toBe(401);
    const write = vi.spyOn(node.core.store, "write");
    for (let index = 0; index < 60; index++) await statusOf({ secret: OTHER_SECRET, body: '{"card":"4242"}' });
    expect(write.mock.calls.length).toBeLessThan(20);

    const { body, text } = await node.api("GET", `${SOURCES}/shop/rejection`);
    expect(Object.fromEntries(body.counts.map(({ reason, count }) => [reason, count]))).toEqual({
      future_timestamp: 1,
      stale_timestamp: 1,
      payload_too_large: 1,
      wrong_token: 1,
      no_matching_signature: 60,
    });
    expect(body.data[0]).toMatchObject({ reason: "no_matching_signature", status: 401, bytes: 15 });
    expect(text).not.toContain("card");
    expect(text).not.toContain(node.ingestUrl.split("/").at(-1));
    expect(incidents.filter((incident) => incident === "stale_timestamp")).toHaveLength(2);
    expect(await node.stored()).toHaveLength(2);

    for (let round = 0; round < 11; round++) {
      await Promise.all(Array.from({ length: 10 }, () => fetch(node.ingestUrl, { method: "POST" })));
      await node.hooks.sources.rejections("shop");
    }
    expect((await node.hooks.sources.rejections("shop")).data).toHaveLength(100);
    expect((await node.hooks.sources.stats("shop")).rejected).toBe(174);
  });

  test("an old URL works for 48 hours, three at most, and changes hold at once on another node", async () => {
    const node = await shop(kind, {}, { tolerance: Number.POSITIVE_INFINITY });
    const other = await startNode(kind, { database: node.database, start: false });
    const statusOf = async (url, secret = SECRET) => (await post(node.url + new URL(url).pathname, { secret })).status;
    const rotate = (body = {}, key = "") =>
      other.api("POST", `${SOURCES}/shop/token/rotate`, body, key ? { "idempotency-key": key } : {});
    expect(await statusOf(node.ingestUrl)).toBe(200);
    const second = (await rotate()).body.ingestUrl;
    expect([await statusOf(second), await statusOf(node.ingestUrl)]).toEqual([200, 200]);
    await other.hooks.sources.update("shop", { secret: [OTHER_SECRET, SECRET] });
    expect([await statusOf(second, OTHER_SECRET), await statusOf(second)]).toEqual([200, 200]);

    await rotate();
    const fourth = (await rotate({}, "key")).body;
    expect((await rotate({}, "key")).body).toEqual(fourth);
    expect((await rotate()).status).toBe(400);
    node.clock.advance(2 * DAY - HOUR);
    expect(await statusOf(node.ingestUrl)).toBe(200);
    node.clock.advance(HOUR + 1000);
    expect([await statusOf(node.ingestUrl), await statusOf(fourth.ingestUrl)]).toEqual([401, 200]);
    await node.hooks.sources.rotateToken("shop", { gracePeriodSeconds: 0 });
    expect(await statusOf(fourth.ingestUrl)).toBe(401);
  });

  test("an envelope or a schema refuses what does not meet it, after the signature", async () => {
    const schemas = { "order.*": { type: "object", properties: { data: { required: ["total"] } } } };
    const node = await shop(kind, {}, { envelope: true, schemas });
    const event = { type: "order.paid", occurred_at: "2027-01-01T00:00:00Z", version: "2", data: { total: 1 } };
    const send = (fields, secret = SECRET) =>
      post(node.ingestUrl, { secret, body: JSON.stringify({ ...event, ...fields }) });
    expect((await send({ data: {} }, OTHER_SECRET)).status).toBe(401);
    expect(await (await send({ data: {} })).json()).toMatchObject({ code: "invalid_schema", detail: /total/ });
    expect((await send({ occurred_at: "soon" })).status).toBe(400);
    expect((await send({ resource: { id: "o_1", version: 7 } })).status).toBe(200);
    expect(await node.stored()).toMatchObject([{ schemaVersion: "2", resource: { id: "o_1", version: 7 } }]);
  });

  test("sources that start together are one, and an unchanged one is not written", async () => {
    const node = await startNode(kind, { start: false });
    const input = { uid: "shop", provider: "stripe", secret: "whsec_1" };
    const made = await Promise.all(Array.from({ length: 5 }, () => node.hooks.sources.upsert(input)));
    expect(new Set(made.map(({ ingestUrl }) => ingestUrl)).size).toBe(1);
    node.clock.advance(1000);
    expect(await node.hooks.sources.upsert(input)).toEqual(made[0]);
    const [record] = await node.core.store.read("listApplications", { kind: "source", limit: 1, descending: false });
    expect(JSON.stringify(record)).not.toMatch(new RegExp(`whsec_1|${made[0].ingestToken}`));
  });

  test("without a commit the answer is 503, and the provider's retry is stored", async () => {
    const node = await shop(kind);
    vi.spyOn(node.core.store, "commit").mockRejectedValueOnce(unavailable("The database is unavailable"));
    const refused = await post(node.ingestUrl, { id: "a" });
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
    await node.event("a");
    expect(await node.stored()).toHaveLength(1);
  });
});

describe("sources", () => {
  test("every provider's sample is stored once, and bad signatures never are", async () => {
    const node = await startNode("sqlite", { start: false });
    const { data: described } = (await node.api("GET", "/ingest/api/v1/provider")).body;
    expect(described.map(({ name }) => name)).toEqual(listProviders().map(({ name }) => name));
    for (const { name: provider, secret: need } of described) {
      const keys = need === "none" ? {} : testKeys(provider);
      const { ingestUrl: url } = await node.hooks.sources.upsert({ uid: provider, provider, secret: keys.secret });
      const request = sign({ provider, secret: keys.signingSecret, url });
      const signatures = Object.keys(request.headers).filter((name) => /signature|hmac|token/.test(name));
      for (const bad of signatures.length > 0 ? ["", "ab", "f".repeat(999), "%%%"] : []) {
        const headers = { ...request.headers, ...Object.fromEntries(signatures.map((name) => [name, bad])) };
        expect([provider, (await fetch(request.url, { ...request, headers })).status]).toEqual([provider, 401]);
      }
      expect([provider, (await fetch(request.url, request)).ok]).toEqual([provider, true]);
      expect([provider, (await node.hooks.inbox.messages.list(provider)).data.length]).toEqual([provider, 1]);
    }
  });

  test("handshakes are answered, and are no events", async () => {
    const { hooks, core } = await startNode("sqlite", { start: false });
    const urlOf = async (provider, fields) =>
      (await hooks.sources.upsert({ uid: provider, provider, ...fields })).ingestUrl;
    const body = '{"type":"url_verification","challenge":"abc"}';
    const slack = await post(await urlOf("slack", { secret: "s" }), { provider: "slack", secret: "s", body });
    expect(await slack.text()).toBe("abc");
    const meta = await urlOf("meta", { config: { secret: "s", verifyToken: "v" } });
    expect(await (await fetch(`${meta}?hub.mode=subscribe&hub.verify_token=v&hub.challenge=42`)).text()).toBe("42");
    const headers = { "webhook-challenge": "abcdefghijklmnop" };
    const svix = await urlOf("svix", { secret: SECRET, endpointId: "ep_1" });
    expect((await fetch(svix, { method: "POST", headers })).status).toBe(204);

    const notion = await urlOf("notion", {});
    const handshake = () => fetch(notion, { method: "POST", body: '{"verification_token":"secret_1"}' });
    vi.spyOn(core.revisions, "write").mockRejectedValueOnce(unavailable("The database is away"));
    expect([(await handshake()).status, (await handshake()).status]).toEqual([503, 200]);
    expect(await hooks.sources.get("notion")).toMatchObject({ verificationToken: "secret_1", hasSecret: false });
    expect((await post(notion, { provider: "notion", secret: "secret_1" })).ok).toBe(false);
    expect(await hooks.sources.update("notion", { secret: "secret_1" })).toMatchObject({ verificationToken: null });
    for (const uid of ["slack", "meta", "svix", "notion"])
      expect((await hooks.inbox.messages.list(uid)).data).toEqual([]);
  });

  test("a change of provider keeps the other settings, but never `unsigned`", async () => {
    const { sources } = (await startNode("sqlite", { start: false })).hooks;
    const settings = { eventId: "id", schemas: { "*": { type: "object" } } };
    await sources.create({ uid: "in", provider: "github", unsigned: true, ...settings });
    const changed = await sources.update("in", { provider: "stripe", secret: "s" });
    expect(changed).toMatchObject({ ...settings, hasSecret: true, unsigned: false });
  });

  test("a source that could not be verified is refused with the cause", async () => {
    const node = await startNode("sqlite", { start: false });
    for (const [input, cause] of [
      [{ type: "cron", config: { schedule: "* * * * *" } }, "provider"],
      [{ type: "docusign", config: { secret: "s" } }, "provider"],
      [{ type: "github", config: {} }, "secret"],
      [{ provider: "svix", secret: `v1,${SECRET}` }, "v1,"],
      [{ provider: "svix", secret: "whsec_" }, "prefix"],
      [{ provider: "stripe", secret: "" }, "empty"],
      [{ provider: "strip", secret: "s" }, "stripe"],
      [{ provider: "stripe", secret: "s", schemas: { a: { type: "strng" } } }, "schemas"],
      [{}, "required"],
    ]) {
      const { status, text } = await node.api("POST", SOURCES, { name: "in", ...input });
      expect([status, text]).toEqual([422, expect.stringContaining(cause)]);
    }
    await node.hooks.sources.upsert({ uid: "pay", provider: "stripe", secret: "s" });
    await expect(node.hooks.sources.upsert({ uid: "pay", provider: "stripe", secret: undefined })).rejects.toThrow(
      /empty/,
    );
  });

  test("an SDK that sends back what it read leaves the signature check on", async () => {
    const node = await shop("sqlite", {}, { provider: "paddle", secret: "s", tolerance: 60 });
    const { source: sources } = new Svix(TOKEN, { serverUrl: node.url }).ingest;
    await sources.upsert("shop", { ...(await sources.get("shop")), name: "Renamed" });
    expect(await node.hooks.sources.get("shop")).toMatchObject({ name: "Renamed", provider: "paddle", tolerance: 60 });
    expect((await post(node.ingestUrl, { provider: "paddle", secret: "s" })).status).toBe(200);
  });

  test("the library's receiver needs the token only where nothing is signed", async () => {
    const { hooks } = await shop("sqlite");
    const { ingestToken } = await hooks.sources.upsert({ uid: "tasks", provider: "scrapeless" });
    const call = async (source, options, receiverOptions?) => {
      const request = sign(options);
      const inside = request.url.replace("https://example.com/base", "http://localhost");
      return (await hooks.receiver(source, receiverOptions).fetch(new Request(inside, request))).status;
    };
    const task = (path) => call("tasks", { provider: "scrapeless", url: `http://localhost${path}` });
    expect(await call("shop", { provider: "standard-webhooks", secret: SECRET, url: "http://localhost/" })).toBe(200);
    const paths = ["/", "/in/wrong", `/in/${ingestToken}`, `/in?token=${ingestToken}`];
    expect(await Promise.all(paths.map(task))).toEqual([401, 401, 200, 200]);
    await hooks.sources.rotateToken("tasks", { gracePeriodSeconds: 0 });
    expect(await task(paths[2])).toBe(401);

    await hooks.sources.upsert({ uid: "sms", provider: "twilio", secret: "s" });
    const sms = { provider: "twilio", secret: "s", url: "https://example.com/base/sms?a=1" };
    expect([await call("sms", sms), await call("sms", sms, { publicUrl: "https://example.com/base/" })]).toEqual([
      401, 200,
    ]);
    await until(async () => (await hooks.sources.stats("sms")).rejected === 1);
  });
});

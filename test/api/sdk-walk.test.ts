import { readdirSync, readFileSync } from "node:fs";
import { Svix } from "svix";
import { describe, expect, test } from "vitest";
import { post, SECRET } from "../receiving/support.ts";
import { DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

/** Every route that the SDK can call, from its own source, as "GET /api/v1/app/{}". */
function routesOfSdk() {
  const folder = new URL("../src/api/", import.meta.resolve("svix"));
  const source = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  const calls = source.join().matchAll(/new SvixRequest\(\s*HttpMethod\.(\w+),\s*"([^"]+)"/g);
  return [...new Set([...calls].map(([, method, path]) => `${method} ${path.replace(/\{\w+\}/g, "{}")}`))].sort();
}

const ALL = routesOfSdk();
const DESTINATIONS = "POST /api/v1/app/{}/destination";
const LEFT_OUT = ALL.filter((route) =>
  /stream|destination|connector|integration|transformation|auto-?config/.test(route),
);
const SUPPORTED = ALL.filter((route) => !LEFT_OUT.includes(route));

function routeOf(request: string) {
  const matching = ALL.filter((route) => new RegExp(`^${route.replaceAll("{}", "[^/]+")}$`).test(request));
  return matching.sort((a, b) => a.split("{}").length - b.split("{}").length)[0];
}

/** The SDKs of other languages read a body from any 2xx but 204, and Svix's own statuses are part of its API. */
function statusOf(route: string) {
  if (/^DELETE|^(PUT|PATCH).*headers$|logout$|expire-all$|environment\/import$|health$/.test(route)) return 204;
  if (/(ingest|operational).*secret\/rotate$/.test(route)) return 204;
  if (/^POST.*(msg|recover|replay.*|example|resend|contents)$|usage/.test(route)) return 202;
  if (/^POST.*\/(endpoint|event-type|source|destination)$|^POST \/api\/v1\/app$/.test(route)) return 201;
  return 200;
}

/** The SDK turns a missing required date into an invalid one without a word. */
function expectWhole(value: unknown, route: string) {
  if (value instanceof Date) expect(value.getTime(), route).not.toBeNaN();
  else if (typeof value === "object") for (const inner of Object.values(value ?? {})) expectWhole(inner, route);
}

describe.each(DATABASES)("on %s", (kind) => {
  test("the official SDK reaches every supported route", async () => {
    const node = await startNode(kind, { retrySchedule: "none" });
    const receiver = await startReceiver(() => 500);
    const { url } = receiver;
    const reached = new Map<string, number>();
    let last = "";
    const recording = async (target, init) => {
      const response = await fetch(target, init);
      last = routeOf(`${init.method} ${new URL(target).pathname}`);
      if (response.ok) reached.set(last, response.status);
      return response;
    };
    const client = (token) => new Svix(token, { serverUrl: node.url, fetch: recording, numRetries: 0 });
    const svix = client(TOKEN);
    const got = async (call, expected = {}) => {
      const answer = await call;
      expectWhole(answer, last);
      expect(answer, last).toMatchObject(expected);
      return answer;
    };
    const finished = async (call, task: string, data: object) => {
      const { id } = await got(call, { task });
      await until(async () => (await svix.backgroundTask.get(id)).status !== "running");
      await got(svix.backgroundTask.get(id), { status: "finished", data });
    };
    const gone = (call) => expect(call).rejects.toMatchObject({ code: 404, body: { code: "not_found" } });
    const since = new Date(Date.now() - 60_000);
    const { application, eventType, endpoint, message, messageAttempt, authentication, ingest, statistics } = svix;

    await svix.health.get();
    const app = await got(application.create({ name: "Acme", uid: "acme" }), { uid: "acme" });
    await got(application.upsert("acme", { name: "Acme Ltd" }), { id: app.id });
    await got(application.patch("acme", { metadata: { a: "b" } }), { name: "Acme Ltd" });
    await got(application.get("acme"), { metadata: { a: "b" } });
    await got(application.list(), { data: [{ id: app.id }], done: true });

    const schemas = { 1: { type: "object", examples: [{ n: 0 }] } };
    await got(eventType.create({ name: "paid", description: "" }), { deprecated: false });
    await got(eventType.upsert("paid", { description: "", schemas }), { schemas });
    await got(eventType.patch("paid", { description: "Paid" }), { schemas });
    const spec = { openapi: "3.1.0", webhooks: { made: { post: { description: "Made" } } } };
    await got(eventType.importOpenapi({ spec }), { data: { modified: ["made"] } });
    const exported = await got(svix.environment.export(), { eventTypes: [{ name: "made" }, { name: "paid" }] });
    await eventType.delete("made", { expunge: true });
    await got(eventType.list(), { data: [{ name: "paid" }] });
    await svix.environment.import(exported);
    await got(eventType.get("made"), { description: "Made" });

    const source = await got(ingest.source.create({ name: "Shop", type: "svix", config: { secret: SECRET } }));
    await got(ingest.source.upsert(source.id, { name: "Store", type: "svix", config: { secret: SECRET } }));
    await got(ingest.source.get(source.id), { name: "Store", type: "svix", config: {} });
    await got(ingest.source.list(), { data: [{ id: source.id }] });
    const { ingestUrl } = await ingest.source.rotateToken(source.id);
    expect([ingestUrl === source.ingestUrl, (await post(ingestUrl)).status]).toEqual([false, 200]);
    await got(ingest.authentication.consumerPortalAccess(source.id, {}), { token: expect.any(String) });

    for (const [family, ...owner] of [
      [endpoint, "acme"],
      [ingest.endpoint, source.id],
      [svix.operationalWebhook.endpoint],
    ]) {
      const { id } = await got(family.create(...owner, { url, uid: "one" }), { url });
      await got(family.upsert(...owner, "one", { url, description: "One" }), { id });
      await got(family.get(...owner, id), { description: "One" });
      await got(family.list(...owner), { data: [{ id }] });
      await family.rotateSecret(...owner, id, { key: SECRET });
      await got(family.getSecret(...owner, id), { key: SECRET });
      await family.setHeaders(...owner, id, { headers: { "x-a": "b" } });
      await got(family.getHeaders(...owner, id), { headers: { "x-a": "b" }, sensitive: [] });
      await family.delete(...owner, id);
      await gone(family.get(...owner, id));
    }

    const missed = await got(message.create("acme", { eventType: "paid", payload: { n: 1 } }));
    await got(message.precheck("acme", { eventType: "paid" }), { active: false });
    const { id } = await endpoint.create("acme", { url });
    await got(endpoint.patch("acme", id, { uid: "main" }), { uid: "main" });
    await endpoint.patchHeaders("acme", id, { headers: { "x-b": "c" } });
    const failed = await message.create("acme", { eventType: "paid", payload: { n: 2 } });
    const settled = (counts) =>
      expect.poll(() => endpoint.getStats("acme", id), { timeout: 20_000 }).toMatchObject(counts);
    await settled({ fail: 1 });
    receiver.respond = () => 200;
    await finished(endpoint.recover("acme", id, { since }), "endpoint.recover", { messagesSent: 1 });
    await finished(endpoint.replayMissing("acme", id, { since }), "endpoint.replay", { messagesSent: 1 });
    await settled({ success: 2, fail: 0 });
    const succeeded = (success) =>
      expect.poll(() => endpoint.getAttemptStats("acme", id), { timeout: 20_000 }).toMatchObject({ success, fail: 1 });
    await finished(endpoint.bulkReplay("acme", id, { since }), "endpoint.bulk-replay", { messagesSent: 2 });
    await succeeded(4);
    await messageAttempt.resend("acme", missed.id, id);
    const example = await got(endpoint.sendExample("acme", id, { eventType: "paid" }), { payload: { n: 0 } });
    await succeeded(6);
    expect(receiver.requests.at(-1).headers["x-b"]).toBe("c");

    const sent = [example, failed, missed].map((one) => ({ id: one.id }));
    await got(message.list("acme"), { data: sent });
    await got(messageAttempt.listAttemptedMessages("acme", id), { data: expect.objectContaining({ length: 3 }) });
    await got(messageAttempt.listAttemptedDestinations("acme", failed.id), { data: [{ id, statusText: "success" }] });
    const [attempt] = (await got(messageAttempt.listByMsg("acme", failed.id, { status: 2 }))).data;
    await got(messageAttempt.listByEndpoint("acme", id, { status: 2 }), { data: [{ id: attempt.id }] });
    await messageAttempt.expungeContent("acme", failed.id, attempt.id);
    await got(messageAttempt.get("acme", failed.id, attempt.id), { response: "EXPUNGED", responseStatusCode: 500 });

    const sink = await got(svix.destination.create("acme", { type: "pollingEndpoint" }));
    const pulled = await message.create("acme", { eventType: "paid", payload: { n: 3 } });
    const page = { data: [{ id: pulled.id, payload: { n: 3 } }] };
    await got(message.poller.poll("acme", sink.id), page);
    await got(message.poller.consumerSeek("acme", sink.id, "reader", { after: since }), {
      iterator: expect.any(String),
    });
    await got(message.poller.consumerPoll("acme", sink.id, "reader"), page);

    const usage = statistics.aggregateAppStats({ since, until: new Date(Date.now() + 60_000) });
    await finished(usage, "application.stats", { appStats: [{ appId: app.id }] });
    await finished(statistics.aggregateEventTypes(), "event-type.aggregate", { event_types: [{ appId: app.id }] });
    await got(svix.backgroundTask.list({ task: "endpoint.recover" }), { data: [{ status: "finished" }] });

    await message.expungeContent("acme", missed.id);
    await got(message.get("acme", missed.id, { withContent: true }), { payload: { expired: true } });
    await got(message.bulkExpungeContent("acme", { ids: [failed.id] }), { results: { [failed.id]: "expunged" } });
    await finished(message.expungeAllContents("acme"), "application.purge_content", { messagesPurged: 2 });

    const visitor = async () => client((await authentication.appPortalAccess("acme", {})).token);
    const [first, second] = [await visitor(), await visitor()];
    await first.authentication.logout();
    await expect(first.application.get("acme")).rejects.toMatchObject({ code: 401 });
    await got(second.application.get("acme"), { id: app.id });
    await authentication.expireAll("acme", {});
    await expect(second.application.get("acme")).rejects.toMatchObject({ code: 401 });

    await ingest.source.delete(source.id);
    await gone(ingest.source.get(source.id));
    await application.delete("acme");
    await gone(application.get("acme"));

    expect(SUPPORTED).toHaveLength(82);
    const routes = [...SUPPORTED, DESTINATIONS];
    expect(Object.fromEntries(reached)).toEqual(Object.fromEntries(routes.map((route) => [route, statusOf(route)])));
  });

  test("each route that is left out is a JSON 404, which no SDK retries", async () => {
    const node = await startNode(kind, { start: false });
    await node.endpoint("https://a.test", { uid: "acme" });
    expect(LEFT_OUT).toHaveLength(59);
    for (const route of LEFT_OUT.filter((route) => route !== DESTINATIONS)) {
      const [method, path] = route.replaceAll("{}", "acme").split(" ");
      const { status, body } = await node.api(method, path, method === "GET" ? undefined : {});
      expect({ status, body }, route).toEqual({ status: 404, body: { code: "not_found", detail: "Route not found" } });
    }
  });
});

// Faults that users have reported against other webhook systems, each tried with the input that showed it.
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { classifyAddress } from "../../src/egress/addresses.ts";
import { MAX_ANSWER_BYTES } from "../../src/egress/exchange.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { DAY } from "../../src/model/units.ts";
import { apiClient, DATABASES, startNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

const toLoopback = { resolve: async () => ["127.0.0.1"] };
const history = async ({ hooks }, endpoint) =>
  (await hooks.attempts.listByEndpoint("acme", endpoint.id)).data.reverse();

async function sendMany({ hooks }, count: number, app = "acme", fields = {}) {
  const messages = Array(Math.min(count, 1000)).fill({ eventType: "a", payload: { n: 1 }, ...fields });
  for (let sent = 0; sent < count; sent += messages.length) await hooks.messages.sendBatch(app, messages);
}

describe.each(DATABASES)("on %s", (kind) => {
  test.each([429, 503])("Retry-After on %i is never cut short; zero and junk leave the schedule", async (status) => {
    const node = await startNode(kind, { retrySchedule: "1s" });
    const date = new Date(node.clock.now() + 600_000).toUTCString();
    const values = ["4", date, "0", "soon", "99999999999"];
    const asked = new Map();
    const receiver = await startReceiver(({ path }, response) => {
      if (!asked.has(path)) asked.set(path, node.clock.now());
      response.writeHead(status, { "retry-after": values[path.at(-1)] }).end();
    });
    for (const index of values.keys()) await node.endpoint(`${receiver.url}/${index}`, { uid: `${index}` });
    const retries = [];
    node.core.events.on("attempted", ({ endpoint, retryAt }) => {
      retries[endpoint.uid] ??= { retryAt, askedAt: asked.get(`/hook/${endpoint.uid}`), knownAt: node.clock.now() };
    });
    await node.send();
    await until(() => Object.keys(retries).length === 5);
    expect(retries[1].retryAt).toBeGreaterThanOrEqual(Date.parse(date));
    const bounds = { 0: [4000, 4000], 2: [800, 1200], 3: [800, 1200], 4: [LIMITS.retryAfter, LIMITS.retryAfter] };
    for (const [index, [least, most]] of Object.entries(bounds)) {
      const { retryAt, askedAt, knownAt } = retries[index];
      expect(retryAt - askedAt).toBeGreaterThanOrEqual(least);
      expect(retryAt - knownAt).toBeLessThanOrEqual(most + 1);
    }
  });

  test("a DNS failure and a reset are readable attempts, retried like any other", async () => {
    let failures = 0;
    const resolve = async () => {
      if (failures-- > 0) throw Object.assign(new Error("unknown"), { code: "ENOTFOUND" });
      return ["127.0.0.1"];
    };
    const node = await startNode(kind, { retrySchedule: "1ms,1ms", dependencies: { resolve } });
    const receiver = await startReceiver((_, response) =>
      receiver.requests.length > 1 ? 200 : void response.socket.resetAndDestroy(),
    );
    const endpoint = await node.endpoint(`http://mock.test:${receiver.port}/`);
    failures = 1;
    await node.send();
    await node.attempted(3);
    expect(await history(node, endpoint)).toMatchObject([
      { cause: "dns", response: expect.stringMatching(/host name/) },
      { cause: "connection", response: expect.stringMatching(/reset|closed/) },
      { cause: null, responseStatusCode: 200 },
    ]);
  });

  test("a deleted endpoint's retry is not made after a restart, and leaves no error behind", async () => {
    const first = await startNode(kind, { retrySchedule: "1h" });
    const [failing, healthy] = [await startReceiver(() => 500), await startReceiver()];
    const { id } = await first.endpoint(failing.url);
    const message = await first.send();
    await first.attempted(1);
    await first.hooks.endpoints.delete("acme", id);
    await first.hooks.close();

    const complaints = [];
    const complain = (...line) => complaints.push(line);
    const log = { debug() {}, info() {}, warn: complain, error: complain, isLevelEnabled: () => false };
    first.clock.advance(DAY);
    const node = await startNode(kind, { database: first.database, dependencies: { log, clock: first.clock } });
    await node.endpoint(healthy.url);
    await node.send();
    await node.attempted(1);
    expect((await node.hooks.insight.overview()).backlog.size).toBe(0);
    expect((await node.hooks.insight.search(message.id)).data[0].message.state).toBe("cancelled");
    await node.hooks.close();
    expect([failing.requests.length, complaints]).toEqual([1, []]);
  });

  test("an answer of 50 MB is one success with a capped body, and is not read to its end", async () => {
    const node = await startNode(kind);
    const cut = [];
    const receiver = await startReceiver((_, response) => {
      response.socket.on("error", () => cut.push(true));
      response.end(Buffer.alloc(50e6, "a"));
    });
    const endpoint = await node.endpoint(receiver.url);
    await node.send();
    await node.attempted(1);
    expect(await history(node, endpoint)).toMatchObject([{ status: 0, response: "a".repeat(MAX_ANSWER_BYTES) }]);
    await until(() => cut.length > 0);
  });

  test("an answer whose body never ends is closed at the time-out, and frees its slot", async () => {
    const node = await startNode(kind, { requestTimeout: "2s" });
    const closed = [];
    const receiver = await startReceiver((_, response) => {
      if (receiver.requests.length > 1) return 200;
      const drip = setInterval(() => response.write("."), 1000);
      response
        .on("close", () => closed.push(clearInterval(drip)))
        .writeHead(200)
        .write(".");
    });
    const endpoint = await node.endpoint(receiver.url, { maxConcurrency: 1 });
    await sendMany(node, 2);
    await node.attempted(2);
    const [dripping, next] = await history(node, endpoint);
    expect([dripping.responseStatusCode, next.responseStatusCode]).toEqual([200, 200]);
    expect(dripping.responseDurationMs).toBeGreaterThan(1900);
    await until(() => closed.length === 1);
  });

  test("a receiver that resets every reused connection still gets 50 messages at the first attempt", async () => {
    const node = await startNode(kind, { retrySchedule: "1h" });
    const used = new WeakSet();
    const taken = [];
    const receiver = await startReceiver(({ id }, { socket }) => {
      if (used.has(socket)) return void socket.resetAndDestroy();
      used.add(socket);
      taken.push(id);
      return 200;
    });
    const { id } = await node.endpoint(receiver.url);
    const sent = [];
    while (sent.length < 50) await node.attempted(sent.push((await node.send()).id));
    expect(taken).toEqual(sent);
    expect(receiver.requests.length).toBeGreaterThan(50);
    expect(await node.hooks.endpoints.get("acme", id)).toMatchObject({ disabled: false, failingSince: null });
  });

  test("a redirect fails, shows where it led, and is not followed", async () => {
    const node = await startNode(kind, { retrySchedule: "none" });
    const target = await startReceiver();
    const moved = await startReceiver(
      ({ body }, response) => void response.writeHead(JSON.parse(body).status, { location: target.url }).end(),
    );
    const endpoint = await node.endpoint(moved.url);
    const statuses = [301, 302, 307, 308];
    for (const [index, status] of statuses.entries())
      await node.send({ payload: { status } }).then(() => node.attempted(index + 1));
    const response = expect.stringContaining(`Location: ${target.url}`);
    expect(await history(node, endpoint)).toMatchObject(
      statuses.map((code) => ({ statusText: "fail", responseStatusCode: code, response })),
    );
    expect(target.requests).toEqual([]);
  });

  test("URLs with spaces around them, an underscore, no dot, an umlaut or an IPv6 host deliver", async () => {
    const node = await startNode(kind, { allowNetworks: "127.0.0.0/8,::1", dependencies: toLoopback });
    const { url, port, requests, server } = await startReceiver();
    const six = createServer((request, response) => server.emit("request", request, response));
    onTestFinished(() => void six.close().closeAllConnections());
    await once(six.listen(0, "::1"), "listening");
    const sixth = `[::1]:${six.address().port}`;
    const hosts = ["a_b.test", "cache", "bücher.test"].map((host) => `http://${host}:${port}/`);
    for (const given of [`  ${url} `, ...hosts, `http://${sixth}/`]) await node.endpoint(given);
    await node.send();
    await node.attempted(5);
    const expected = ["127.0.0.1", "a_b.test", "cache", "xn--bcher-kva.test"].map((host) => `${host}:${port}`);
    expect(requests.map(({ headers }) => headers.host).sort()).toEqual([...expected, sixth].sort());
  });

  test("a header that could not be sent is refused by name when it is saved", async () => {
    const node = await startNode(kind);
    const receiver = await startReceiver();
    const { id } = await node.endpoint(receiver.url, { headers: { "X-Api-Key": "key" } });
    const bad = { "X-A:": "1", "X-Break": "a\r\nX-B: 1", "X-Arabic": "مرحبا", "Webhook-Signature": "v1,a" };
    for (const [name, value] of Object.entries(bad)) {
      const input = { url: receiver.url, headers: { [name]: value } };
      for (const [method, path] of [
        ["POST", ""],
        ["PUT", `/${id}/headers`],
        ["PATCH", `/${id}/headers`],
      ]) {
        const { status, body } = await node.api(method, `app/acme/endpoint${path}`, input);
        expect([status, body.detail[0].msg]).toEqual([422, expect.stringContaining(name)]);
      }
    }
    await node.send();
    expect((await receiver.received(1))[0].headers["x-api-key"]).toBe("key");
  });

  test("without an allow list, no spelling of the receiver's own address can be saved", async () => {
    const node = await startNode(kind, { allowNetworks: [], allowHttp: true, dependencies: toLoopback });
    const receiver = await startReceiver();
    let connections = 0;
    receiver.server.on("connection", () => connections++);
    for (const host of ["[::ffff:127.0.0.1]", "2130706433", "127.1", "mock.test"])
      await expect(node.endpoint(`http://${host}:${receiver.port}/`)).rejects.toThrow(/(loopback|non-public) address/);
    expect(connections).toBe(0);
    const others = ["0.0.0.0", "::", "100.64.0.1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::"];
    expect(others.filter((address) => classifyAddress(address) === "public")).toEqual([]);
  });

  test("a filter tells true in an array from false and from its text, and a channel from a longer one", async () => {
    const node = await startNode(kind);
    const receiver = await startReceiver();
    const { id } = await node.endpoint(receiver.url, { filter: { field: "flags", contains: true } });
    const sent = [];
    for (const flags of [[false], ["true"], [], [true]])
      sent.push((await node.send({ payload: { flags }, channels: [flags[0] === true ? "a" : "ab"] })).id);
    await node.attempted(1);
    expect((await node.api("GET", `app/acme/endpoint/${id}/msg`)).body.data).toMatchObject([{ id: sent[3] }]);
    expect(receiver.ids()).toEqual([sent[3]]);
    expect((await node.api("GET", "app/acme/msg?channel=a")).body.data).toMatchObject([{ id: sent[3] }]);
  });

  test("10,000 messages for a receiver that hangs hold up no other application, and stay on disk", async () => {
    const node = await startNode(kind, { requestTimeout: "5m" });
    const [hanging, healthy] = [await startReceiver(() => {}), await startReceiver()];
    await node.endpoint(hanging.url, {}, "noisy");
    await node.endpoint(healthy.url);
    await sendMany(node, 10_000, "noisy");
    await hanging.received(1);
    await sendMany(node, 20);
    await healthy.received(20);
    expect(hanging.requests.length).toBeLessThan(100);
    expect(node.core.dispatcher.capacity.total.bytes).toBeLessThan(1_000_000);
  });

  test("a portal token neither reads nor resends another's records nor edits the catalog, and ends when revoked", async () => {
    const node = await startNode(kind);
    const receiver = await startReceiver();
    await node.endpoint(receiver.url);
    const endpoint = await node.endpoint(receiver.url, {}, "other");
    const message = await node.send({}, "other");
    await node.attempted(1);
    const portal = apiClient(node.url, (await node.hooks.portal.link("acme")).token);
    for (const app of ["other", "acme"]) {
      const base = `app/${app}/msg/${message.id}`;
      expect((await portal("GET", base)).status).toBe(404);
      expect((await portal("POST", `${base}/endpoint/${endpoint.id}/resend`)).status).toBe(404);
    }
    expect((await portal("POST", "event-type", { name: "a", description: "" })).status).toBe(403);
    expect((await node.hooks.eventTypes.list()).data).toEqual([]);
    expect(await node.hooks.endpoints.stats("other", endpoint.id)).toMatchObject({
      success: 1,
      pending: 0,
      sending: 0,
    });
    expect((await portal("GET", "app/acme/msg")).status).toBe(200);
    await node.hooks.portal.expireAll("acme");
    expect((await portal("GET", "app/acme/msg")).status).toBe(401);
  });
});

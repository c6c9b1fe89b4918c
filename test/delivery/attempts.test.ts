import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { Webhook as SvixWebhook } from "svix";
import { describe, expect, test } from "vitest";
import { verifier } from "../../src/signing/index.ts";
import { DATABASES, startEngine } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

const HOUR = 3_600_000;

describe.each(DATABASES)("attempts on %s", (kind) => {
  test("data goes out in the envelope, exactly, and deliverAt holds a message back", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    await node.endpoint(receiver.url);
    const deliverAt = new Date(node.clock.now() + HOUR);
    const later = await node.send({ deliverAt });
    const body =
      '{"eventType":"a.b","data":{"n":1.0},"occurredAt":"2026-01-01T02:00+02:00","resource":{"id":"in_1","version":7}}';
    const { id } = (await node.api("POST", "app/acme/msg", body)).body;
    await node.attempted(1);
    expect(receiver.requests.map(({ body }) => body.toString())).toEqual([
      `{"id":"${id}","type":"a.b","occurred_at":"2026-01-01T00:00:00.000Z","version":1,"resource":{"id":"in_1","version":7},"data":{"n":1.0}}`,
    ]);
    expect((await node.hooks.attempts.listDestinations("acme", later.id)).data).toMatchObject([
      { statusText: "pending", nextAttempt: deliverAt.toISOString() },
    ]);
    node.clock.advance(HOUR);
    expect((await receiver.received(2))[1].id).toBe(later.id);
  });

  test("every scheme signs, custom headers and URL credentials arrive, and none is shown", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    const signatureSchemes = ["standard-webhooks", "svix", "x-webhook", "ed25519"];
    const url = receiver.url.replace("//", "//user:p%40ss@");
    const endpoint = await node.endpoint(` ${url} `, { signatureSchemes, headers: { "X-Api-Key": "k1" } });
    expect(endpoint.url).toBe(receiver.url);
    await node.hooks.endpoints.replace("acme", endpoint.id, { url: endpoint.url });
    const { key, publicKey } = await node.hooks.endpoints.getSecret("acme", endpoint.id);
    await node.send();
    const [{ body, headers }] = await receiver.received(1);
    new Webhook(key).verify(body, headers);
    new SvixWebhook(key).verify(
      body,
      Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith("svix-"))),
    );
    verifier({ provider: "standard-webhooks", secret: publicKey, endpointId: endpoint.id }).verify(body, headers);
    expect(headers["x-webhook-signature"]).toBe(
      createHmac("sha256", key).update(`${headers["x-webhook-timestamp"]}.${body}`).digest("hex"),
    );
    expect(headers).toMatchObject({ "x-api-key": "k1", authorization: `Basic ${btoa("user:p@ss")}` });
  });

  test("both secrets sign during a rotation's overlap, and only the new one after it or after a leak", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    const { id } = await node.endpoint(receiver.url);
    const { endpoints } = node.hooks;
    const secrets = [(await endpoints.getSecret("acme", id)).key, (await endpoints.rotateSecret("acme", id)).key];
    const signers = async () => {
      const count = node.attempts.length;
      await node.send();
      await node.attempted(count + 1);
      const { id, headers, body } = receiver.requests.at(-1);
      const at = new Date(headers["webhook-timestamp"] * 1000);
      return secrets.map((secret) => headers["webhook-signature"].includes(new Webhook(secret).sign(id, at, body)));
    };
    expect(await signers()).toEqual([true, true]);
    node.clock.advance(24 * HOUR);
    expect(await signers()).toEqual([false, true]);
    secrets.push((await endpoints.rotateSecret("acme", id, { gracePeriodSeconds: 0 })).key);
    expect(await signers()).toEqual([false, false, true]);
  });

  test("the last rotation that fits can be repeated with its idempotency key", async () => {
    const node = await startEngine(kind, { start: false });
    const { id } = await node.endpoint("http://127.0.0.1:1/");
    for (let count = 1; count < 9; count++) await node.hooks.endpoints.rotateSecret("acme", id);
    const rotate = async (key: string) =>
      (await node.api("POST", `app/acme/endpoint/${id}/secret/rotate`, {}, { "idempotency-key": key })).status;
    const first = await rotate("last");
    expect(first).toBeLessThan(300);
    expect([await rotate("last"), await rotate("one more")]).toEqual([first, 400]);
  });

  test("Retry-After can lengthen the wait, up to a cap, and never shortens it", async () => {
    const node = await startEngine(kind, { retrySchedule: "1m" });
    const asked = {
      "240": [239, 240],
      date: [598, 600],
      "0": [47, 72],
      soon: [47, 72],
      "99999999999": [21_599, 21_600],
    };
    const receiver = await startReceiver(({ path }, response) => {
      const value = path.split("=")[1];
      response
        .writeHead(503, {
          "retry-after": value === "date" ? new Date(node.clock.now() + 600_000).toUTCString() : value,
        })
        .end();
    });
    const waits = new Map();
    node.core.events.on("attempted", ({ endpoint, retryAt }) =>
      waits.set(endpoint.uid, (retryAt - node.clock.now()) / 1000),
    );
    for (const uid of Object.keys(asked)) await node.endpoint(`${receiver.url}?value=${uid}`, { uid });
    await node.send();
    await node.attempted(5);
    for (const [uid, [least, most]] of Object.entries(asked)) {
      expect(waits.get(uid), uid).toBeGreaterThan(least - 2);
      expect(waits.get(uid), uid).toBeLessThanOrEqual(most);
    }
  });

  test("DNS failure, a reset, a redirect and a hang are each one readable attempt, with the same bytes", async () => {
    let known = false;
    const resolve = async () =>
      known ? ["127.0.0.1"] : Promise.reject(Object.assign(new Error("no"), { code: "ENOTFOUND" }));
    const node = await startEngine(kind, { retrySchedule: "1m,1m,1m,1m", dependencies: { resolve } });
    const elsewhere = await startReceiver();
    const answers = [
      (response) => void response.socket.resetAndDestroy(),
      (response) => void response.writeHead(307, { location: elsewhere.url }).end(),
      () => node.clock.advance(15_000),
      (response) => void response.end(Buffer.alloc(5_000_000, 0)),
    ];
    const receiver = await startReceiver((_, response) => answers.shift()(response));
    known = true;
    await node.endpoint(`http://receiver.test:${receiver.port}/`);
    known = false;
    node.clock.advance(60_000);
    const { id } = await node.send();
    for (let count = 1; count < 5; count++) {
      await node.attempted(count);
      known = true;
      node.clock.advance(72_000);
    }
    await node.attempted(5);
    const history = (await node.hooks.attempts.listByMessage("acme", id)).data.reverse();
    expect(history.map(({ cause }) => cause)).toEqual(["dns", "connection", "redirect", "timeout", null]);
    expect(history[2].response).toContain(elsewhere.url);
    expect(history[4].response).toHaveLength(20_000);
    expect(elsewhere.requests).toEqual([]);
    expect(new Set(receiver.requests.map(({ id, body }) => id + body)).size).toBe(1);
    expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-timestamp"])).size).toBe(4);
  });

  test("the guard refuses a URL when it is saved, and again when its name comes to point inward", async () => {
    const addresses = [];
    const resolve = async () =>
      addresses.length ? addresses : Promise.reject(Object.assign(new Error("no"), { code: "ENOTFOUND" }));
    const node = await startEngine(kind, { allowNetworks: [], dependencies: { resolve } });
    const receiver = await startReceiver();
    let connections = 0;
    receiver.server.on("connection", () => connections++);
    for (const host of ["127.0.0.1", "[::ffff:127.0.0.1]", "2130706433", "127.1", "localhost"]) {
      await expect(node.endpoint(`https://${host}:${receiver.port}/`)).rejects.toMatchObject({ status: 422 });
    }
    await node.endpoint(`https://later.test:${receiver.port}/`);
    addresses.push("127.0.0.1");
    node.clock.advance(60_000);
    await node.send();
    const [{ attempt }] = await node.attempted(1);
    expect(attempt.cause).toBe("guard");
    expect(attempt.response.toString()).not.toContain("127.0.0.1");
    expect(connections).toBe(0);
  });

  test("networks that the operator allows are closed to customers' URLs", async () => {
    const node = await startEngine(kind);
    const { url } = await startReceiver();
    await expect(node.endpoint(url, { customerOwned: true })).rejects.toMatchObject({ status: 422 });
    const { id } = await node.endpoint(url);
    await expect(node.hooks.endpoints.update("acme", id, { customerOwned: true })).rejects.toMatchObject({
      status: 422,
    });
  });

  test("a change made through another node moves the retry and routes the very next message", async () => {
    const node = await startEngine(kind, { retrySchedule: "1h" });
    const other = await startEngine(kind, { database: node.database, start: false });
    const [a, b, c] = [await startReceiver(() => 500), await startReceiver(), await startReceiver()];
    const { id } = await node.endpoint(a.url);
    const first = await node.send();
    await node.attempted(1);
    await other.hooks.endpoints.update("acme", id, { url: b.url });
    await other.endpoint(c.url);
    const second = await node.send();
    await node.attempted(4);
    expect([a.ids(), b.ids().sort(), c.ids()]).toEqual([[first.id], [first.id, second.id], [second.id]]);
  });

  test("deleting an endpoint cancels what it is owed, and disabling one leaves dead letters", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(() => 500);
    const [deleted, disabled] = [await node.endpoint(receiver.url), await node.endpoint(receiver.url)];
    const { id } = await node.send();
    await node.attempted(2);
    await node.hooks.endpoints.delete("acme", deleted.id);
    await node.hooks.endpoints.update("acme", disabled.id, { disabled: true });
    expect((await node.hooks.attempts.listDestinations("acme", id)).data).toMatchObject([
      { state: "cancelled", cause: "deleted" },
      { state: "dead", cause: "disabled" },
    ]);
    expect((await node.hooks.attempts.listDestinations("acme", (await node.send()).id)).data).toEqual([]);
    expect((await node.core.store.read("pulse", { revision: 0, owner: 0, after: 0 })).waiting).toEqual([]);
  });

  test("a delivery in flight when its endpoint is deleted is cancelled, not retried", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(() => node.hooks.endpoints.delete("acme", "main").then(() => 500));
    await node.endpoint(receiver.url, { uid: "main" });
    const { id } = await node.send();
    await until(async () => (await node.hooks.attempts.listDestinations("acme", id)).data[0].state === "cancelled");
    expect(receiver.requests).toHaveLength(1);
  });

  test("a resend that comes before the first result is written is not swallowed by it", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver(async ({ id }) => {
      if (receiver.requests.length === 1) await node.hooks.attempts.resend("acme", id, "main");
      return 200;
    });
    await node.endpoint(receiver.url, { uid: "main" });
    await node.send();
    await node.attempted(2);
    expect(await node.hooks.endpoints.stats("acme", "main")).toMatchObject({ success: 1, pending: 0, sending: 0 });
  });

  test("wildcards, channels and payload filters select", async () => {
    const node = await startEngine(kind);
    const receiver = await startReceiver();
    await node.endpoint(receiver.url, {
      eventTypes: ["invoice.*"],
      channels: ["a"],
      filter: { field: "flags", contains: true },
    });
    const match = { payload: { flags: [true] }, channels: ["a", "b"] };
    const misses = [
      { eventType: "order.paid" },
      { channels: ["ab"] },
      { channels: null },
      ...[[false], ["true"], []].map((flags) => ({ payload: { flags } })),
    ];
    for (const miss of misses) {
      expect(
        (await node.hooks.attempts.listDestinations("acme", (await node.send({ ...match, ...miss })).id)).data,
      ).toEqual([]);
    }
    const { id } = await node.send(match);
    expect((await receiver.received(1))[0].id).toBe(id);
  });
});

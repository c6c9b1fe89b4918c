// Faults that users have reported against other webhook systems, each tried with the input that showed it.
import { once } from "node:events";
import express from "express";
import { describe, expect, onTestFinished, test } from "vitest";
import { listProviders, sign, testKeys, verifier } from "../../src/signing/index.ts";
import { post, SECRET, shop } from "../receiving/support.ts";
import { DATABASES, startNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";

describe.each(DATABASES)("on %s", (kind) => {
  test.each(['{"id":9007199254740993}', '{"a":2.0,"b":1.50,"c":1e3}', '{"z":1,"10":2,"2":3,"a":4}'])(
    "%s is the same when sent or received, retried, read back and resent",
    async (body) => {
      const node = await shop(kind, { start: true, retrySchedule: "1ms" });
      const receiver = await startReceiver(({ id }) =>
        receiver.ids().filter((seen) => seen === id).length > 1 ? 200 : 500,
      );
      await node.endpoint(receiver.url, { uid: "main" });
      await node.hooks.inbox.endpoints.create("shop", { url: receiver.url, uid: "main" });
      await node.api("POST", "app/acme/msg", `{"eventType":"a","eventId":"one","payload":${body}}`);
      expect((await post(node.ingestUrl, { id: "one", body })).status).toBe(200);
      await node.attempted(4);
      for (const base of ["/api/v1/app/acme/msg", "/ingest/api/v1/source/shop/msg"]) {
        for (const path of [base, `${base}/one`])
          expect((await node.api("GET", path)).text).toContain(`"payload":${body}`);
        expect((await node.api("GET", `${base}/one/content`)).text).toBe(body);
        await node.api("POST", `${base}/one/endpoint/main/resend`);
      }
      expect((await receiver.received(6)).map((request) => request.body.toString())).toEqual(Array(6).fill(body));
    },
  );

  test("signed bodies that are empty or a form pass the verifier and the gateway", async () => {
    const node = await shop(kind);
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    const webhooks = verifier({ provider: "standard-webhooks", secret: SECRET });
    for (const [body, payload] of [
      ["", undefined],
      ["a=1&b=%20", { a: "1", b: " " }],
    ]) {
      const request = sign({ provider: "standard-webhooks", secret: SECRET, url: node.ingestUrl, body, headers });
      expect(webhooks.unwrap(request.body, request.headers).payload).toEqual(payload);
      expect((await fetch(request.url, request)).status).toBe(200);
    }
    expect(await node.stored()).toHaveLength(2);
  });

  test("a timestamp may be 290 s off either way, not 310 s, and an accepted event replays an hour later", async () => {
    const node = await shop(kind, { start: true });
    const receiver = await startReceiver();
    const statuses = [];
    for (const seconds of [-310, -290, 290, 310]) {
      const now = () => new Date(node.clock.now() + seconds * 1000);
      statuses.push((await post(node.ingestUrl, { id: `at${seconds}`, now })).status);
    }
    expect(statuses).toEqual([401, 200, 200, 401]);
    node.clock.advance(3_600_000);
    const { id } = await node.hooks.inbox.endpoints.create("shop", { url: receiver.url });
    await node.hooks.inbox.attempts.resend("shop", "at-290", id);
    const [{ body, headers }] = await receiver.received(1);
    const { key: secret } = await node.hooks.inbox.endpoints.getSecret("shop", id);
    verifier({ provider: "standard-webhooks", secret, now: () => new Date(node.clock.now()) }).verify(body, headers);
  });

  test("for every scheme, an empty, short, overlong or wrongly encoded signature is a 4xx, and a good one passes", async () => {
    const { hooks } = await startNode(kind, { start: false });
    for (const { name: provider } of listProviders().filter(({ secret }) => secret !== "none")) {
      const { secret, signingSecret } = testKeys(provider);
      const { id, ingestUrl: url } = await hooks.sources.create({ name: provider, provider, secret, verifyToken: "v" });
      const good = sign({ provider, secret: signingSecret, url });
      const other = sign({ provider, secret: testKeys(provider).signingSecret, url, body: good.body });
      const long = /[\w+/=-]{24,}/g;
      const inHeaders = Object.keys(good.headers).filter((name) => good.headers[name] !== other.headers[name]);
      for (const spoil of [
        () => "",
        (text) => text.slice(0, 9),
        (text) => text + text,
        (text) => "é".repeat(text.length),
      ]) {
        const spoilt = inHeaders.map((name) => [name, good.headers[name].replace(long, spoil)]);
        const headers = { ...good.headers, ...Object.fromEntries(spoilt) };
        const body = good.body.toString().replace(/(?<=ignature":")[^"]+/g, spoil);
        const { status } = await fetch(good.url, { method: "POST", headers, body });
        expect([400, 401], provider).toContain(status);
      }
      expect((await hooks.inbox.messages.list(id)).data, provider).toEqual([]);
      expect((await fetch(good.url, good)).ok, provider).toBe(true);
      expect((await hooks.inbox.messages.list(id)).data, provider).toHaveLength(1);
    }
  });
});

test("a body that a JSON parser has taken is named as the fault, with the cure", async () => {
  const node = await shop("sqlite", { logLevel: "silent" });
  const server = express().use(express.json()).use(node.hooks.receiver("shop").express).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const answer = await post(`http://127.0.0.1:${server.address().port}/`);
  expect(await answer.json()).toEqual({
    code: "parsed_body",
    detail: expect.stringMatching(/raw body.*express\.json/),
  });
  expect(await node.stored()).toEqual([]);

  const { body, headers } = sign({ provider: "standard-webhooks", secret: SECRET });
  const verify = () =>
    verifier({ provider: "standard-webhooks", secret: SECRET }).verify(JSON.parse(`${body}`), headers);
  expect(verify).toThrow(expect.objectContaining({ reason: "parsed_body", message: expect.stringMatching(/raw/) }));
});

test("a secret with a stray prefix, or none at all, fails at set-up; a good one works with and without whsec_", () => {
  const provider = "standard-webhooks";
  for (const secret of [`v1,${SECRET}`, "", "whsec_"]) expect(() => verifier({ provider, secret })).toThrow(/secret/);
  const { body, headers } = sign({ provider, secret: SECRET, id: "one" });
  for (const secret of [SECRET, SECRET.replace("whsec_", "")])
    expect(verifier({ provider, secret }).unwrap(body, headers).id).toBe("one");
});

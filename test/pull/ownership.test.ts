import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "../../src/model/units.ts";
import { apiClient, DATABASES, type DatabaseKind, type NodeOptions } from "../support/harness.ts";
import { type Received, type Respond, startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { type Acme, startAcme } from "./support.ts";

const SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
const OWNERSHIP = "app/acme/endpoint/main/ownership";

function answering(secret: string): Respond {
  return ({ headers }, response) => {
    const key = createHmac("sha256", Buffer.from(secret.slice(6), "base64"))
      .update("wev-v1")
      .digest();
    const mac = createHmac("sha256", key).update(headers["webhook-challenge"] ?? "");
    response.writeHead(204, { "webhook-challenge-response": `v1,${mac.digest("base64")}` }).end();
  };
}

const echoing: Respond = ({ body }, response) => void response.writeHead(400).end(body);
const challengesIn = (requests: Received[]) => requests.filter(({ headers }) => headers["webhook-challenge"]);
const codeIn = (requests: Received[]) =>
  JSON.parse(String(requests.findLast(({ body }) => body.includes("ownership_code")).body)).data.code;
const standing = (node: Acme) => node.hooks.ownership.get("acme", "main");

async function startUnproved(kind: DatabaseKind, respond: Respond, options: NodeOptions = {}) {
  const node = await startAcme(kind, { verifyEndpoints: "all", ...options });
  const receiver = await startReceiver(respond);
  await node.endpoint(receiver.url, { uid: "main", secret: SECRET });
  return { node, receiver };
}

describe.each(DATABASES)("ownership on %s", (kind) => {
  test("a new URL and a changed one are challenged, and get what was held once they answer", async () => {
    const { node, receiver } = await startUnproved(kind, answering(SECRET));
    const { id } = await node.send();
    const [challenge, delivery] = await receiver.received(2);
    expect(Buffer.from(challenge.headers["webhook-challenge"], "base64")).toHaveLength(32);
    new Webhook(SECRET).verify(challenge.body, challenge.headers);
    expect(delivery.id).toBe(id);

    const moved = await startReceiver();
    await node.hooks.endpoints.update("acme", "main", { url: moved.url });
    const held = await node.send();
    const { lastChallenge } = await until(async () => (await standing(node)).lastChallenge && standing(node));
    expect(lastChallenge.detail).toContain("without a webhook-challenge-response header");
    expect(await node.states(held.id)).toEqual(["pending"]);
    moved.respond = answering(SECRET);
    node.clock.advance(10_000);
    await until(() => moved.ids().includes(held.id));
    expect(challengesIn(moved.requests)).toHaveLength(2);
  });

  test("automatic challenges are few, and go on after a restart", async () => {
    const { node: first, receiver } = await startUnproved(kind, () => {});
    await receiver.received(1);
    await first.hooks.close();
    receiver.respond = () => 404;
    const node = await startAcme(kind, { database: first.database, verifyEndpoints: "all" });
    for (let tries = 1; tries <= 5; tries++) {
      if (tries > 1) node.clock.advance(HOUR);
      const since = node.clock.now() - MINUTE;
      await until(async () => Date.parse((await standing(node)).lastChallenge?.timestamp) > since);
    }
    expect(await standing(node)).toMatchObject({ verified: false, nextChallengeAt: null });
    expect(receiver.requests).toHaveLength(6);
  });

  test("a process that only accepts challenges too, and Hookwright's own receiver answers", async () => {
    const node = await startAcme(kind, { verifyEndpoints: "all", start: false });
    const { ingestUrl } = await node.hooks.sources.create({
      uid: "own",
      provider: "standard-webhooks",
      secret: SECRET,
    });
    expect(await node.endpoint(ingestUrl, { uid: "main", secret: SECRET })).toMatchObject({ verified: false });
    await until(async () => (await standing(node)).verified);
    expect((await node.hooks.inbox.messages.list("own")).data).toEqual([]);
  });

  test("a challenge on request says what went wrong", async () => {
    const { node, receiver } = await startUnproved(kind, () => 500);
    await receiver.received(1);
    const cases: Array<[Respond, string]> = [
      [() => 500, "answered 500 instead of 2xx"],
      [(_, response) => void response.writeHead(307, { location: "/x" }).end(), "redirects are not followed"],
      [answering(`whsec_${"A".repeat(32)}`), "is wrong"],
      [(_, response) => void response.destroy(), "could not be reached"],
    ];
    for (const [respond, words] of cases) {
      receiver.respond = respond;
      const { body } = await node.api("POST", `${OWNERSHIP}/challenge`);
      expect(body).toMatchObject({ passed: false, verified: false, detail: expect.stringContaining(words) });
    }
    receiver.respond = answering(SECRET);
    expect((await node.api("POST", `${OWNERSHIP}/challenge`)).body).toMatchObject({ passed: true, verified: true });
  });

  test("an answer or a code proves only the URL that it was for", async () => {
    const { node, receiver } = await startUnproved(kind, () => 204);
    const victim = await startReceiver();
    await receiver.received(1);
    await node.hooks.ownership.sendCode("acme", "main");
    receiver.respond = async (request, response) => {
      await node.hooks.endpoints.update("acme", "main", { url: victim.url });
      answering(SECRET)(request, response);
    };
    expect(await node.hooks.ownership.challenge("acme", "main")).toMatchObject({ passed: false, verified: false });
    const confirmed = await node.api("POST", `${OWNERSHIP}/confirm`, { code: codeIn(receiver.requests) });
    expect(confirmed.body.code).toBe("no_code");
    expect((await standing(node)).verified).toBe(false);
  });

  test("a customer learns the code only from the URL, and may paste it untidily", async () => {
    const node = await startAcme(kind, { allowCustomerNetworks: "127.0.0.0/8" });
    const portal = apiClient(node.url, (await node.hooks.portal.link("acme")).token);
    const receiver = await startReceiver(echoing);
    expect((await portal("POST", "app/acme/endpoint", { url: receiver.url, uid: "main" })).body.verified).toBe(false);
    const sent = await portal("POST", `${OWNERSHIP}/code`);
    expect(sent.body).toMatchObject({ delivered: false, responseStatusCode: 400 });
    const code = codeIn(receiver.requests);
    const { key: endpointKey } = await node.core.store.read("findEndpoint", { appKey: 2, name: "main" });
    const stored = await node.core.store.read("findProof", { endpointKey, url: receiver.url });
    expect(JSON.stringify([sent.body, stored, (await portal("GET", OWNERSHIP)).body])).not.toContain(code.slice(0, 9));
    expect(stored.codeHash).not.toContain(code.replaceAll("-", ""));
    for (const path of ["msg", "attempt/endpoint/main"]) {
      expect((await portal("GET", `app/acme/${path}`)).body.data).toEqual([]);
    }

    const { id } = await node.send();
    const typed = ` "${code.toLowerCase().replaceAll("-", " ").replaceAll("0", "o")}"\r\n`;
    expect((await portal("POST", `${OWNERSHIP}/confirm`, { code: typed })).body.verified).toBe(true);
    await until(() => receiver.ids().includes(id));
  });

  test("a code ends after five guesses, however they are sent, and after an hour", async () => {
    const { node, receiver } = await startUnproved(kind, () => 204);
    const confirm = async (code: string) =>
      (await node.api("POST", `${OWNERSHIP}/confirm`, { code }, { "idempotency-key": "same" })).body.code;
    await node.hooks.ownership.sendCode("acme", "main");
    const refusals = await Promise.all(Array.from({ length: 8 }, (_, guess) => confirm(`${guess}`)));
    expect(refusals.sort()).toEqual([...Array(3).fill("no_code"), ...Array(5).fill("wrong_code")]);
    expect(await confirm(codeIn(receiver.requests))).toBe("no_code");

    await node.hooks.ownership.sendCode("acme", "main");
    expect((await standing(node)).codeExpiresAt).not.toBeNull();
    node.clock.advance(HOUR);
    expect(await confirm(codeIn(receiver.requests))).toBe("no_code");
  });

  test("challenges are limited across nodes, per endpoint and per application", async () => {
    const node = await startAcme(kind);
    const nodes = [node, await startAcme(kind, { database: node.database, start: false })];
    const receiver = await startReceiver();
    // Time stands still, so that no allowance comes back during the test.
    const now = Date.now();
    for (const { clock } of nodes) clock.now = () => now;
    const passed = [];
    for (let round = 0; round < 6; round++) {
      await node.endpoint(`${receiver.url}/${round}`, { uid: "main" });
      const answers = await Promise.all(
        Array.from({ length: 12 }, (_, turn) => nodes[turn % 2].api("POST", `${OWNERSHIP}/challenge`)),
      );
      passed.push(answers.filter(({ status }) => status === 200).length);
      expect(Number(answers.find(({ status }) => status === 429).headers.get("retry-after"))).toBeGreaterThan(9);
      await node.hooks.endpoints.delete("acme", "main");
    }
    expect(passed).toEqual([10, 10, 10, 10, 10, 0]);
    expect(receiver.requests).toHaveLength(50);
  });

  test("changing the URL over and over does not get round the limit", async () => {
    const { node, receiver } = await startUnproved(kind, () => 204);
    for (let change = 1; change < 10; change++) {
      await receiver.received(change);
      await node.hooks.endpoints.update("acme", "main", { url: `${receiver.url}/${change}` });
    }
    await receiver.received(10);
    await node.hooks.endpoints.update("acme", "main", { url: receiver.url });
    await expect(node.hooks.ownership.sendCode("acme", "main")).rejects.toMatchObject({ status: 429 });
    await until(async () => Date.parse((await standing(node)).nextChallengeAt) > node.clock.now());
    expect(receiver.requests).toHaveLength(10);
  });
});

describe.each(DATABASES)("test events on %s", (kind) => {
  test("an example is a real message to that endpoint only, made once for each idempotency key", async () => {
    const { svix, hooks, endpoint, states, api } = await startAcme(kind);
    const receiver = await startReceiver();
    await endpoint(receiver.url, { uid: "main", eventTypes: ["other"] });
    const bystander = await hooks.endpoints.create("acme", { kind: "pull" });
    const schemas = { 1: { type: "object", examples: [{ id: "a" }, { id: "b" }] } };
    await svix.eventType.create({ name: "invoice.paid", description: "", schemas });
    const example = { eventType: "invoice.paid", exampleIndex: 1 };
    const send = () => svix.endpoint.sendExample("acme", "main", example, { idempotencyKey: "once" });
    const message = await send();
    expect(await send()).toEqual(message);
    expect(await receiver.received(1)).toMatchObject([{ id: message.id, body: Buffer.from('{"id":"b"}') }]);
    await until(async () => (await states(message.id)).join() === "succeeded");

    expect((await svix.endpoint.sendExample("acme", "main", { eventType: "svix.ping" })).payload).toEqual({
      success: true,
    });
    const wrapped = await hooks.ownership.sendExample("acme", "main", { eventType: "invoice.paid", envelope: true });
    expect(wrapped.payload).toMatchObject({ id: wrapped.id, type: "invoice.paid", version: 1, data: { id: "a" } });
    const refusal = async (body: object) => (await api("POST", "app/acme/endpoint/main/send-example", body)).status;
    expect(await refusal({ eventType: "unknown" })).toBe(404);
    expect(await refusal({ ...example, exampleIndex: 2 })).toBe(400);
    expect(await refusal({ ...example, schemaVersion: 2 })).toBe(422);

    await hooks.tasks.wait(
      (await hooks.recovery.replayMissing("acme", bystander.id, { since: new Date(Date.now() - HOUR) })).id,
    );
    expect((await hooks.pull.poll("acme", bystander.id)).data).toEqual([]);
  });

  test("examples are limited, and reach alert endpoints too", async () => {
    const { hooks, api, clock } = await startAcme(kind);
    await hooks.alerts.endpoints.create({ kind: "pull", uid: "pager", eventTypes: ["endpoint.disabled"] });
    const now = Date.now();
    clock.now = () => now;
    const send = () => api("POST", "operational-webhook/endpoint/pager/send-example", { eventType: "svix.ping" });
    const answers = await Promise.all(Array.from({ length: 22 }, send));
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(2);
    expect((await api("GET", "operational-webhook/poller/pager")).body.data).toHaveLength(20);
  });
});

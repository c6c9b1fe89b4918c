import { writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { sign } from "../../src/signing/index.ts";
import { envOf } from "../cli/run.ts";
import { apiClient, ENCRYPTION_KEY, newDatabase, scratchFolder, startNode, TOKEN } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { CLI, startProcess } from "../support/process.ts";
import { freePort } from "../support/programs.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { codeOf } from "./pages.ts";
import { startReader } from "./reader.ts";

/** A server, and a receiver that stands for example.com. */
async function setUp(more: Record<string, string> = {}) {
  const node = await startNode("sqlite");
  const receiver = await startReceiver();
  const { origin } = new URL(receiver.url);
  const addresses = { "https://example.com": origin, "https://ops.example.com": origin };
  const reader = startReader({ ...addresses, "http://127.0.0.1:8071": node.url, ...more }, envOf(node));
  const bodies = async (count: number) => (await receiver.received(count)).map(({ body }) => body.toString());
  /** All of a page's shell samples, and then its TypeScript. */
  async function follow(page: string) {
    const printed = await reader.shell(...codeOf(page, "sh"));
    for (const code of codeOf(page, "ts")) await reader.script(code, { hooks: node.hooks, hookwrightToken: TOKEN });
    return printed;
  }
  return { node, receiver, reader, bodies, follow };
}

test("first steps: send, receive, break, diagnose and replay", { timeout: 120_000 }, async () => {
  const under = (section: string) => codeOf("docs/first-steps.md", "sh", section);
  const [serve, prepare] = under("Start the server");
  const [, ...argv] = serve.trim().split(" ");
  const server = startProcess([CLI, ...argv], { HOOKWRIGHT_PORT: "0" }, scratchFolder());
  const [, url, token] = await server.printed(/listening on (\S+)\n.*: (hw_\S+)/);
  const api = apiClient(url, token);
  const env = { HOOKWRIGHT_URL: url, HOOKWRIGHT_TOKEN: token };
  const reader = startReader({ 3000: `${await freePort()}`, "hw_…": token }, env);
  await reader.shell(prepare);

  writeFileSync(join(reader.folder, "receiver.mjs"), reader.adapt(codeOf("docs/first-steps.md", "js")[0]));
  const receiver = startProcess(["receiver.mjs"], {}, reader.folder);
  await receiver.printed(/Waiting/);
  await reader.shell(...under("Send"));
  await receiver.printed(/in_1/);

  await reader.shell(...under("Break it"));
  await until(async () => (await api("GET", "dead-letter/count")).body.count === 1);
  const story = await reader.shell(...under("Find out why"));
  expect(story.match(/401 .* no_matching_signature/g)).toHaveLength(2);
  await reader.shell(...under("Mend it and replay"));
  await receiver.printed(new RegExp(`^${story.match(/msg_\w+/)} .*in_2`, "m"));

  const [create, play] = under("Take a provider's webhooks");
  const [, ingestUrl] = /ingest URL +(\S+)/.exec(await reader.shell(create)) ?? [];
  const played = await reader.shell(play.replace("http://…", ingestUrl).replace("whsec_wrong", "$& || true"));
  expect(played).toMatch(/200 OK[\s\S]*401 Unauthorized/);
  await receiver.printed(/"object":"event"/);
});

test("the README's server sample", async () => {
  const { reader, bodies } = await setUp();
  await reader.shell(codeOf("README.md", "sh", "Send")[1]);
  expect(await bodies(1)).toEqual(['{"id": "in_1"}']);
});

test("the README's library samples", async () => {
  const node = await startNode("postgres", { start: false });
  const receiver = await startReceiver();
  await node.endpoint(receiver.url);
  await queryOnce(node.database, "create table invoices (id text, paid boolean)");
  await queryOnce(node.database, "create table payments (id text)");
  const client = new pg.Client(node.database);
  await client.connect();
  onTestFinished(() => client.end());
  const port = await freePort();
  const reader = startReader({ 3000: `${port}` }, { DATABASE_URL: node.database });
  const secret = "whsec_test";
  const request = sign({ provider: "stripe", secret, type: "invoice.paid", id: "evt_1" });
  const scope = { client, secret, encryptionKey: ENCRYPTION_KEY, rawBody: request.body, headers: request.headers };

  expect(await reader.script(`${codeOf("README.md", "ts").join("")}return id;`, scope)).toBe("evt_1");
  expect((await receiver.received(1))[0].body.toString()).toContain('"data":{"id":"in_1"}');
  expect((await fetch(`http://127.0.0.1:${port}`, request)).status).toBe(200);
  await until(async () => (await client.query("select from payments where id = 'evt_1'")).rowCount === 1);
});

test("sending", async () => {
  const { follow, bodies } = await setUp();
  expect(await follow("docs/sending.md")).toContain('"key":"whsec_');
  await until(async () => new Set((await bodies(5)).join().match(/in_\d/g)).size === 5);
  expect(await bodies(5)).toContain('{"id": "in_1"}');
});

test("delivery rules", async () => {
  const { node, receiver, follow, bodies } = await setUp();
  await node.endpoint(receiver.url, { uid: "main" });
  await follow("docs/delivery.md");
  expect((await bodies(2)).map((body) => JSON.parse(body).type)).toEqual(["order.placed", "order.shipped"]);
  expect(await node.hooks.endpoints.get("acme", "main")).toMatchObject({ throttleRate: 20, ordered: true });
});

test("events", async () => {
  const { node, receiver, follow, bodies } = await setUp();
  await node.endpoint(receiver.url, { uid: "main" });
  await follow("docs/events.md");
  const shown = JSON.parse(codeOf("docs/events.md", "json")[0]);
  const sent = (await bodies(2)).map((body) => JSON.parse(body));
  expect(sent).toContainEqual({ ...shown, id: expect.stringMatching(/^msg_/) });
  expect(sent).toContainEqual(expect.objectContaining({ version: 2 }));
});

test("alerts, recovery, tokens and the gateway", async () => {
  const { node, receiver, reader, follow } = await setUp();
  await node.endpoint(receiver.url);
  expect(await follow("docs/alerts.md")).toContain('"id":"ep_');
  expect(await follow("docs/recovery.md")).toContain('"status":"running"');
  expect(await reader.shell(...codeOf("docs/security.md", "sh"))).toContain('"role":"send"');
  expect(await reader.shell(...codeOf("docs/receiving.md", "sh"))).toContain('"ingestUrl":"http');
});

test("the library's first sample, and a signed test request", async () => {
  const { receiver, reader } = await setUp({ "shop.db": await newDatabase("sqlite") });
  const [opening] = codeOf("docs/library.md", "ts");
  await reader.script(opening.replace("await hooks.close();", "await received();\n$&"), {
    received: () => receiver.received(1),
  });
  const [testing] = codeOf("docs/verifying.md", "ts", "Testing your handler");
  await reader.script(testing.replace("http://localhost:3000/webhooks", receiver.url));
  expect(receiver.requests[1].headers["stripe-signature"]).toMatch(/^t=\d+,v1=/);
});

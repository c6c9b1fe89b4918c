import { once } from "node:events";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { closeServer, createServer } from "../../src/api/server.ts";
import { KIB, MIB, MINUTE } from "../../src/model/units.ts";
import { apiClient, startNode, TOKEN } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { headOf, lineOf, rawClient, startCapped } from "./capped.ts";

const SEND = "POST /api/v1/app/acme/msg";
const LIST = "GET /api/v1/app/acme/msg";
const messageOf = (size: number) => ({ eventType: "a", payload: { text: "x".repeat(size) } });
const times = (length: number, make) => Array.from({ length }, (_, index) => make(index));

/** Resolves with the first of these answers that is the refusal. */
function firstRefusal(answers: Array<Promise<never>>, refusal: RegExp) {
  const refused = (answer) => (refusal.test(lineOf(answer)) ? answer : Promise.reject(new Error(lineOf(answer))));
  return Promise.any(answers.map((answer) => answer.then(refused)));
}

async function boundToken(api, role: string) {
  const { token } = (await api("POST", "auth/token", { name: role, role, app: "acme" })).body;
  return token as string;
}

/** Eight of them fill a page, which is more than the kernel holds for a client that does not read. */
async function sendLargeMessages(api) {
  expect((await api("POST", "app/acme/msg/batch", { messages: Array(9).fill(messageOf(MIB - 11)) })).status).toBe(202);
}

test("URL and headers of a request, and whatever else Node's parser refuses, are answered in JSON", async () => {
  const server = await startCapped();
  const answerTo = async (text: string) => lineOf(await rawClient(server.url, text).answer());
  const health = (query: string, header: string) =>
    `GET /api/v1/health?${query} HTTP/1.1\r\nhost: a\r\n${header}\r\n\r\n`;
  expect(await answerTo(health("", `a: ${"x".repeat(31 * KIB)}`))).toMatch(/^204/);
  for (const text of [health("", `a: ${"x".repeat(32 * KIB)}`), health("x".repeat(32 * KIB), "a: b")])
    expect(await answerTo(text)).toMatch(/^431 headers_too_large.*32768 bytes/);
  for (const text of [
    "hello\r\n\r\n",
    health("", "no colon"),
    health("", "content-length: 1\r\ncontent-length: 2"),
    `${SEND} HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${TOKEN}\r\ntransfer-encoding: chunked\r\n\r\nzz\r\n`,
  ])
    expect(await answerTo(text), text).toMatch(/^400 generic_error: The request is not valid HTTP/);
  await server.expectUnharmed();
});

test("Time for a request's headers; Time for a whole request", async () => {
  const { core } = await startNode("sqlite", { start: false });
  const fastify = await createServer(core);
  onTestFinished(() => closeServer(fastify));
  // Node's own timers enforce these, and no clock can be passed to it.
  expect(fastify.server).toMatchObject({ headersTimeout: 10_000, requestTimeout: 60_000 });
  Object.assign(fastify.server, { headersTimeout: 400, requestTimeout: 500 });
  const url = await fastify.listen({ host: "127.0.0.1", port: 0 });
  const clients = [rawClient(url, `${SEND} HTTP/1.1\r\n`), rawClient(url, headOf(SEND, TOKEN, 9), "{"), rawClient(url)];
  const [inHeaders, inBody, silent] = await Promise.all(clients.map(({ answer }) => answer()));
  for (const answer of [inHeaders, inBody]) expect(lineOf(answer)).toMatch(/^408 request_timeout.*10s.*1m/);
  expect(silent.status).toBe(0);
});

test("Large bodies still arriving keep out no small message and no other application, and a stranger's are not kept", async () => {
  const server = await startCapped();
  const send = (size: number) => server.api("POST", "app/acme/msg", messageOf(size));
  const unfinished = Buffer.alloc(4 * MIB - 1, " ");
  const upload = (line: string, token: string) => rawClient(server.url, headOf(line, token, 4 * MIB), unfinished);
  for (const [line, status] of [
    [SEND, 401],
    ["POST /nowhere", 404],
    ["POST /session", 413],
  ])
    expect((await upload(line, "").answer()).status, line).toBe(status);

  const uploads = times(40, () => upload(SEND, TOKEN));
  const answers = uploads.map(({ answer }) => answer());
  expect((await firstRefusal(answers, /^503 .*large bodies are arriving/)).head).toContain("retry-after: 1");
  expect((await send(60 * KIB)).status).toBe(202);
  await server.api("POST", "app", { name: "Other", uid: "other" });
  expect((await server.api("POST", "app/other/msg", messageOf(500 * KIB))).status).toBe(202);
  for (const { socket } of uploads) socket.destroy();
  await until(async () => (await send(500 * KIB)).status === 202);
  await server.expectUnharmed();
});

test("Large answers not yet read are bounded for one application and in all; Payloads in a page", async () => {
  const server = await startCapped();
  await sendLargeMessages(server.api);
  expect((await server.api("GET", "app/acme/msg")).body).toMatchObject({ data: { length: 8 }, done: false });
  const bound = await boundToken(server.api, "admin");
  const clients = [];
  async function untilRefused(token: string) {
    for (let held = 0; held < 20; held++) {
      clients.push(rawClient(server.url, headOf(LIST, token)));
      const answer = await clients.at(-1).answer();
      if (answer.status !== 200) return [held, lineOf(answer)];
    }
  }
  expect(await untilRefused(bound)).toEqual([2, expect.stringMatching(/^429 .*large answers.*this application/)]);
  expect(await untilRefused(TOKEN)).toEqual([14, expect.stringMatching(/^503 .*large answers/)]);
  expect((await server.api("GET", "app/acme/msg?with_content=false")).status).toBe(200);
  for (const { socket } of clients) socket.destroy();
  await until(async () => (await apiClient(server.url, bound)("GET", "app/acme/msg")).status === 200);
  await server.expectUnharmed();
});

test("Time to read a large answer", async () => {
  const node = await startNode("sqlite", { start: false });
  await node.hooks.applications.create({ name: "Acme", uid: "acme" });
  await sendLargeMessages(node.api);
  const { socket, answer } = rawClient(node.url, headOf(LIST, TOKEN));
  expect((await answer()).status).toBe(200);
  node.clock.advance(MINUTE);
  await new Promise((resolve) => node.clock.after(1, resolve));
  await once(socket.resume(), "close");
  expect(socket.bytesRead).toBeLessThan(8 * MIB);
});

test("Sends waiting for a commit, and Other requests under way, are shed while the database is stalled", async () => {
  const server = await startCapped({ HOOKWRIGHT_MAX_UNCOMMITTED: "20" });
  const bound = apiClient(server.url, await boundToken(server.api, "admin"));
  const send = () => server.api("POST", "app/acme/msg", messageOf(1));
  const rename = (api, size: number) => api("PATCH", "app/acme", '{"name":"Acme"}'.padEnd(size));
  await Promise.all([send(), rename(bound, 0)]);
  const writer = new Database(server.database);
  onTestFinished(() => void writer.close());
  const floods = [
    [60, send, /^503 .*waiting for the database/],
    [3, () => rename(bound, MIB), /^429 .*under way for this application/],
    [6, () => rename(server.api, 4 * MIB), /^503 .*requests are under way/],
  ];
  for (const [count, request, refusal] of floods) {
    writer.exec("begin immediate");
    const answers = times(count, request);
    expect((await firstRefusal(answers, refusal)).headers.get("retry-after")).toBe("1");
    writer.exec("rollback");
    await Promise.all(answers);
  }
  await server.expectUnharmed();
});

test("Waiting polls; Test events; Wrong tokens", async () => {
  const server = await startCapped();
  await server.api("POST", "app/acme/endpoint", { kind: "pull", uid: "sink" });
  const polls = times(101, () => rawClient(server.url, headOf("GET /api/v1/app/acme/poller/sink?wait=60", TOKEN)));
  await firstRefusal(
    polls.map(({ answer }) => answer()),
    /^429 .*polls are waiting/,
  );
  const example = () => server.api("POST", "app/acme/endpoint/sink/send-example", { eventType: "svix.ping" });
  await firstRefusal(times(30, example), /^429 .*try again in \d+ s/);
  const statuses = [];
  for (let guess = 0; guess < 11; guess++)
    statuses.push((await apiClient(server.url, `${guess}`)("GET", "app")).status);
  expect(statuses).toEqual([...Array(10).fill(401), 429]);
  await server.expectUnharmed();
});

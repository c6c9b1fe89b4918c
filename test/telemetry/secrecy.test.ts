import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { apiClient, DATABASES, type DatabaseKind, ENCRYPTION_KEY, startNode, TOKEN } from "../support/harness.ts";
import { freePort, program } from "../support/programs.ts";
import { startReceiver } from "../support/receiver.ts";
import { capturedLog, recordSpans, stripeSource } from "./support.ts";

const PAYLOAD = "marker-in-a-payload";
const KEY = "marker-in-a-signing-key-";
const ROTATED = "marker-in-a-rotated-key-";
const HEADER = "marker-in-a-header";
const PASSWORD = "marker-in-a-url";
const SOURCE_SECRET = "whsec_marker-of-a-source";
const WRONG_TOKEN = "marker-in-a-wrong-token-0123456789";

const secretOf = (key: string) => `whsec_${btoa(key)}`;

/** Which of the markers are there as text, as hex or as base64. */
function found(markers: string[], haystack: string) {
  const spellings = (marker: string) => [
    marker,
    Buffer.from(marker).toString("hex"),
    btoa(marker).replace(/.?=+$/, ""),
  ];
  return markers.filter((marker) => spellings(marker).some((spelling) => haystack.includes(spelling)));
}

function bytesOf(kind: DatabaseKind, database: string) {
  if (kind === "postgres") return execFileSync(program("pg_dump"), [database], { encoding: "latin1" });
  const files = readdirSync(dirname(database), { withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ name }) => readFileSync(join(dirname(database), name), "latin1")).join();
}

describe.each(DATABASES)("planted markers on %s", (kind) => {
  test("reach no log, metric, trace or error answer, and no secret reaches the database", async () => {
    const spans = recordSpans();
    const { log, lines } = capturedLog("debug");
    const node = await startNode(kind, { start: false, retrySchedule: "1ms", dependencies: { log } });
    const { hooks, api } = node;
    const { source, post } = await stripeSource(node, { schemas: { strict: { required: ["x"] } } }, SOURCE_SECRET);
    hooks.on("stripe", "*", ({ payload }) => {
      throw new Error(`cannot handle ${JSON.stringify(payload)}`);
    });
    await hooks.start();

    const receiver = await startReceiver(({ path, body }, response) => {
      response.writeHead(path.endsWith("bad") ? 500 : 200).end(body);
    });
    const url = receiver.url.replace("//", `//user:${PASSWORD}@`);
    await hooks.applications.create({ name: "Acme", uid: "acme" });
    const once = () => ({ "idempotency-key": crypto.randomUUID() });
    for (const target of [url, `${url}/bad`, url.replace(`${receiver.port}`, `${await freePort()}`)]) {
      const endpoint = { url: target, secret: secretOf(KEY), headers: { "x-api-key": HEADER } };
      const { body } = await api("POST", "app/acme/endpoint", endpoint, once());
      await api("POST", `app/acme/endpoint/${body.id}/secret/rotate`, { key: secretOf(ROTATED) }, once());
    }
    const token = (await api("POST", "auth/token", { name: "Sender", role: "send" }, once())).body.token;
    const portal = (await api("POST", "auth/app-portal-access/acme", {}, once())).body.token;
    const schemas = { 1: { properties: { card: { enum: ["none"] } } } };
    await hooks.eventTypes.create({ name: "strict", description: "", schemas });

    const message = { eventType: "invoice.paid", eventId: "one", payload: { card: PAYLOAD } };
    const event = (type: string) => JSON.stringify({ id: type, type, card: PAYLOAD });
    expect((await apiClient(node.url, token)("POST", "app/acme/msg", message, once())).status).toBe(202);
    expect((await post({ body: event("invoice.paid") })).status).toBe(200);
    await post({ body: `{"card":${PAYLOAD}}` });
    await node.attempted(7);
    expect(receiver.requests[0]?.headers["x-api-key"]).toBe(HEADER);

    const refusals = [
      await api("POST", "app/acme/msg", message),
      await api("POST", "app/acme/msg", { ...message, eventId: "two", eventType: "strict" }),
      await api("POST", "app/acme/msg", `{"eventType":"a","payload":{"card":${PAYLOAD}}}`),
      await api("POST", "app/acme/msg", { eventType: "a", payload: PAYLOAD }),
      await api("POST", "app/acme/endpoint", `{"secret":${secretOf(KEY)}}`),
      await api("POST", "app/acme/endpoint", { url, secret: KEY }),
      await api("POST", "app/acme/endpoint", { url, headers: { "x-api-key": `${HEADER}\nx` } }),
      await api("POST", "app/acme/endpoint", { url: url.replace("http", "ftp") }),
      await api("POST", "app/acme/endpoint", { url: `http://user:${PASSWORD}@[` }),
      await apiClient(node.url, WRONG_TOKEN)("GET", "app"),
      await apiClient(node.url, token)("GET", "app"),
      await apiClient(node.url, portal)("GET", "/metrics"),
      await post({ body: event("other"), secret: "whsec_wrong" }),
      await post({ body: event("other"), now: () => new Date(0) }),
      await post({ body: event("strict") }),
      await post({}, source.ingestUrl?.replace(/[^/]+$/, WRONG_TOKEN)),
      await post({}, `${source.ingestUrl}/beyond`),
    ];
    expect(refusals.filter(({ status }) => status < 400 || status >= 500)).toEqual([]);
    const metrics = await hooks.insight.metrics();
    await hooks.close();

    const tokens = [TOKEN, token, portal, source.ingestToken, WRONG_TOKEN];
    const secrets = [
      KEY,
      ROTATED,
      HEADER,
      PASSWORD,
      btoa(`user:${PASSWORD}`),
      SOURCE_SECRET,
      ENCRYPTION_KEY,
      ...tokens,
    ];
    const traces = spans().map(({ name, attributes, events, status }) => ({ name, attributes, events, status }));
    expect(lines.map(({ msg }) => msg)).toEqual(expect.arrayContaining(["attempt succeeded", "dead letter"]));
    expect(traces.map(({ name }) => name)).toEqual(expect.arrayContaining(["accept", "attempt", "handle"]));
    for (const [place, content] of Object.entries({ lines, metrics, traces, refusals })) {
      expect(found([PAYLOAD, ...secrets], JSON.stringify(content)), place).toEqual([]);
    }
    // The payload is stored as it is, which shows that the search would find a secret too.
    expect(found([PAYLOAD, ...secrets], bytesOf(kind, node.database))).toEqual([PAYLOAD]);
  });
});

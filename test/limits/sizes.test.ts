import { beforeEach, expect, test } from "vitest";
import { KIB, MIB } from "../../src/model/units.ts";
import { sign } from "../../src/signing/index.ts";
import { sql } from "../cli/upkeep/support.ts";
import { startReceiver } from "../support/receiver.ts";
import { lineOf, startCapped } from "./capped.ts";

const x = (length: number) => "x".repeat(length);
const list = (length: number, make) => Array.from({ length }, (_, index) => make(index));
const fields = (count: number, value) => Object.fromEntries(list(count, (index) => [`f${index}`, value]));
const nested = (depth: number, open = '{"a":', inner = "1") => open.repeat(depth) + inner + "}".repeat(depth);
/** A JSON object of exactly this size. */
const sized = (size: number, name = "a") => `{"${name}":"${x(size - name.length - 7)}"}`;

type Request = [method: string, path: string, body?: unknown, headers?: Record<string, string>];
type Limit = [most: number, request: (size: number) => Request, refusal: RegExp, farPast?: number];

let url = "";
beforeEach(async () => {
  ({ url } = await startReceiver());
});

let made = 0;
const raw = (payload: string) => `{"eventType":"a","payload":${payload}}`;
const message = (more: object): Request => ["POST", "app/acme/msg", { eventType: "a", payload: {}, ...more }];
const batch = (messages: string[]): Request => ["POST", "app/acme/msg/batch", `{"messages":[${messages}]}`];
const endpoint = (more: object): Request => ["POST", "app/idle/endpoint", { url, ...more }];
const filter = (text: string): Request => ["POST", "app/idle/endpoint", `{"kind":"pull","filter":${text}}`];
const schema = (text: string): Request => [
  "POST",
  "event-type",
  `{"name":"t${made++}","description":"","schemas":{"1":${text}}}`,
];
/** In groups of a hundred, since one object can't have thousands of fields. */
const subschemas = (count: number) => ({
  allOf: [
    ...Array(Math.floor((count - 1) / 100)).fill({ properties: fields(99, {}) }),
    ...Array((count - 1) % 100).fill({}),
  ],
});
const CONDITION = '{"field":"a","eq":1}';
const padded = ([method, path, body]: Request, size: number): Request => [method, path, `${body}`.padEnd(size)];

/** By their names in docs/limits.md. */
const LIMITS: Record<string, Limit> = {
  "Payload, sent": [MIB, (n) => ["POST", "app/acme/msg", raw(sized(n))], /^413 .*limit (is|of) \d+/, 40 * MIB],
  "JSON nesting": [256, (n) => ["POST", "app/acme/msg", raw(nested(n))], /^422 .*deeper than 256/, 1e6],
  "Messages in a batch": [1000, (n) => batch(Array(n).fill(raw("{}"))), /^422 .*(1000 messages|100000)/, 1e6],
  "Batch request": [32 * MIB, (n) => padded(batch([raw("{}")]), n), /^413 .*33554432 bytes/],
  "Any other request body": [4 * MIB, (n) => padded(["POST", "app", '{"name":"a"}'], n), /^413 .*4194304 bytes/],
  "Channels of a message": [10, (n) => message({ channels: list(n, String) }), /^422 body.channels.* 10 /, 400_000],
  "Tags of a message": [5, (n) => message({ tags: list(n, String) }), /^422 body.tags.* 5 /],
  "Names, uids and event ids": [256, (n) => message({ eventId: x(n) }), /^422 body.eventId.*256/, 3 * MIB],
  "Idempotency key": [256, (n) => [...message({}), { "idempotency-key": x(n) }] as Request, /^422 header.*256/],
  "Scheduling ahead": [90, (n) => message({ deliverAt: new Date(Date.now() + n * 864e5 - 6e4) }), /^422 .*90d/],
  Metadata: [4 * KIB, (n) => endpoint({ metadata: JSON.parse(sized(n)) }), /^422 body.metadata.*4096/, 3 * MIB],
  "Endpoint URL": [8 * KIB, (n) => endpoint({ url: url.padEnd(n, "x") }), /^422 .*8192/, 3 * MIB],
  "Custom headers": [64, (n) => endpoint({ headers: fields(n, "v") }), /^422 .*64 headers/, 200_000],
  "Custom header value": [4 * KIB, (n) => endpoint({ headers: { a: x(n) } }), /^422 .*4096 bytes/, 3 * MIB],
  "Custom headers together": [
    16 * KIB,
    (n) => endpoint({ headers: { ...fields(4, x(3998)), a: x(n - 16_001) } }),
    /^422 .*16384 bytes/,
  ],
  "Event types of an endpoint": [1000, (n) => endpoint({ eventTypes: list(n, String) }), /^422 .*1000 items/, 400_000],
  "Attempts in a schedule": [100, (n) => endpoint({ retrySchedule: Array(n - 1).fill("1s") }), /^422 .*99/],
  "Wait in a schedule": [30, (n) => endpoint({ retrySchedule: [`${n}d`] }), /^422 .*30d/],
  "Endpoint time-out": [300, (n) => endpoint({ timeout: `${n}s` }), /^422 .*5m/],
  "Filter size": [32 * KIB, (n) => filter(`{"field":"a","eq":"${x(n - 21)}"}`), /^422 .*32768/, 3 * MIB],
  "Filter nesting": [8, (n) => filter(nested(n - 1, '{"not":', CONDITION)), /^422 .*deeper than/, 400_000],
  "Filter conditions and groups": [100, (n) => filter(`{"or":[${Array(n - 1).fill(CONDITION)}]}`), /^422 .*100/, 1e5],
  "Filter values": [1000, (n) => filter(`{"field":"a","in":[${list(n, String)}]}`), /^422 .*1000 items/, 400_000],
  "Schema size": [512, (n) => schema(sized(n * KIB - 64, "description")), /^422 .*512 KiB/, 3000],
  "Schema nesting": [64, (n) => schema(nested(n - 1, '{"not":', "{}")), /^422 .*deeper than/, 400_000],
  Subschemas: [5000, (n) => schema(JSON.stringify(subschemas(n))), /^422 .*5000 subschemas/, 20_000],
  "Schema pattern": [1024, (n) => schema(`{"pattern":"${x(n)}"}`), /^422 .*1024 characters/, 400_000],
  "Page size": [250, (n) => ["GET", `app?limit=${n}`], /^422 query.limit.*250/],
};

test("each size passes at its limit, and is refused by name just past it and far past it", {
  timeout: 120_000,
}, async () => {
  const server = await startCapped();
  await server.api("POST", "app", { name: "Idle", uid: "idle" });
  for (const [name, [most, request, refusal, farPast]] of Object.entries(LIMITS)) {
    expect.soft(lineOf(await server.api(...request(most))), name).toMatch(/^20\d/);
    for (const size of farPast ? [most + 1, farPast] : [most + 1])
      expect.soft(lineOf(await server.api(...request(size))), `${name}: ${size}`).toMatch(refusal);
  }
  await server.expectUnharmed();
});

test("Payload, received; Events in a provider's batch; Signatures in a header", { timeout: 120_000 }, async () => {
  const server = await startCapped();
  const provider = { scheme: { family: "hmac", header: "x-sig" }, eventId: "id", batch: "events[]" };
  const { ingestUrl } = (await server.api("POST", "/ingest/api/v1/source", { name: "a", provider, secret: "s" })).body;
  const post = async (body: string, signatures = 1) => {
    const { headers } = sign({ provider, secret: "s", body });
    const signature = Array(signatures).fill(headers["x-sig"]).join();
    return lineOf(await server.api("POST", new URL(ingestUrl).pathname, body, { "x-sig": signature }));
  };
  const events = (count: number) => `{"events":[${Array(count).fill("{}")}]}`;
  expect(await post(sized(25 * MIB))).toMatch(/^200/);
  expect(await post(sized(25 * MIB + 1))).toMatch(/^413 .*26214400 bytes/);
  expect(await post(events(10_000))).toMatch(/^200/);
  expect(await post(events(10_001))).toMatch(/^413 .*10000 events/);
  expect(await post(events(8e6))).toMatch(/^400 .*more than 100000 events/);
  expect(await post("{}", 32)).toMatch(/^200/);
  expect(await post("{}", 33)).toMatch(/^401 .*32 entries/);
  await server.expectUnharmed();
});

test("Fields beside the payloads are not parsed without end", async () => {
  const server = await startCapped();
  const junk = `{"eventType":"a","payload":{},"junk":[${Array(1e6).fill("{}")}]}`;
  expect(lineOf(await server.api(...batch(Array(10).fill(junk))))).toMatch(/^413 .*Besides its payloads/);
  await server.expectUnharmed();
});

test("Endpoints of an application; Their settings together; Deliveries from one request; Secrets that sign", async () => {
  const server = await startCapped();
  const create = (app: string, more = {}) => server.api("POST", `app/${app}/endpoint`, { kind: "pull", ...more });
  /** Copies in the database, since thousands of flushed commits would take long. */
  async function multiply({ body: { id } }, copies: number) {
    const same = "app_key, kind, url, config, secrets, ordered, paused, unverified, breaker_open, restarts, version";
    await sql(
      server.database,
      `with recursive n(i) as (select 1 union all select i + 1 from n where i < ${copies})
      insert into hookwright.endpoints (id, ${same}, created_at, updated_at)
      select id || i, ${same}, created_at, updated_at from n, hookwright.endpoints where id = '${id}'`,
    );
  }
  await multiply(await create("acme"), 4998);
  const last = await create("acme");
  expect(last.status).toBe(201);
  expect(lineOf(await create("acme"))).toMatch(/^400 too_many_endpoints.*5000/);
  expect(lineOf(await server.api(...batch(Array(51).fill(raw("{}")))))).toMatch(/^413 .*250000 deliveries/);

  await server.api("POST", "app", { name: "Bulky", uid: "bulky" });
  const bulky = { filter: { field: "a", eq: x(32_000) } };
  await multiply(await create("bulky", bulky), 500);
  expect((await create("bulky", bulky)).status).toBe(201);
  await multiply(await create("bulky", bulky), 30);
  expect(lineOf(await create("bulky", bulky))).toMatch(/^400 endpoints_too_large.*16 MiB/);

  await server.api("POST", "app", { name: "Idle", uid: "idle" });
  await server.api(...endpoint({ uid: "main" }));
  const rotate = () => server.api("POST", "app/idle/endpoint/main/secret/rotate");
  for (let keys = 1; keys < 10; keys++) expect(lineOf(await rotate())).toMatch(/^20\d/);
  expect(lineOf(await rotate())).toMatch(/^400 .*10 secrets/);
  await server.expectUnharmed();
});

import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CSRF } from "../access/support.ts";
import { type Holdings, populate } from "../access/world.ts";
import { apiClient, DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { SCALE, SEED, TIMEOUT } from "./runs.ts";
import { type Hints, jsonOf, Literal, ODD_TEXTS, plainValue, valuesOf } from "./values.ts";

const SCHEMA = {
  type: "object",
  properties: { a: { type: "string", pattern: "^a+$", format: "email" }, b: { $ref: "#/$defs/b" } },
  $defs: { b: { anyOf: [{ enum: [1, 2] }, { type: "array", items: { multipleOf: 2 } }] } },
  required: ["a"],
  examples: [{ a: "a" }],
};
const SPEC = {
  openapi: "3.1.0",
  webhooks: { made: { post: { requestBody: { content: { "application/json": { schema: SCHEMA, example: {} } } } } } },
};

/** Only these texts are URLs. Their hosts are the receiver, or names that the test's resolver does not know. */
function hintsOf({ ids, uid, deadLetter, key }: Holdings, url: string): Hints {
  const cursors = [...Object.values(ids), deadLetter, "1.0.0", "0"];
  const scheme = { family: "hmac", header: "x-sig", format: "t={ts},v1={signature}", content: "{ts}.{body}" };
  return {
    url: [url, ` ${url}?a=%00#b `, url.replace("//", "//u:%ff%00@"), `${url}/\ud800`, "https://a.test", "https://"],
    app: [ids.app, uid],
    source: [ids.app],
    endpoint: [ids.endpoint, ids.poller],
    endpointId: [ids.endpoint],
    endpoint_id: [ids.endpoint],
    id: [ids.message, ...Object.values(ids)],
    ids: [[deadLetter], [ids.message]],
    appIds: [[ids.app]],
    iterator: cursors.flatMap((cursor) => [cursor, `-${cursor}`, `${cursor}9999999999999999999`]),
    eventType: ["paid", "svix.ping", "typed"],
    event_types: [["paid"]],
    until: ["2099-01-01T00:00:00Z"],
    secret: [key, `whsk_${Buffer.alloc(32).toString("base64")}`],
    key: [key],
    token: [TOKEN],
    headers: [{ "x-a": "b" }, { "content-type": "text/plain" }],
    filter: [{ and: [{ field: "a.b", in: [1], gt: 1 }, { not: { field: ["a"], prefix: "b", exists: true } }] }],
    schemas: [{ 1: SCHEMA }],
    spec: [SPEC],
    specRaw: [JSON.stringify(SPEC), "a: &a [*a]", "webhooks: {__proto__: {post: 1}}"],
    provider: ["github", { scheme, eventId: "id", eventType: ["{a}.{b}"], batch: "events[]", tolerance: 5 }],
    retrySchedule: [["1h"], "1h,2h", { first: "1h", attempts: 3, factor: 2, cap: "2h" }],
  };
}

/** What a request needs beyond its schema's required fields. */
function baseOf(id: string, url: string) {
  if (/endpoint\.(create|upsert)$/.test(id)) return { url };
  if (/source\.(create|upsert)$/.test(id)) return { provider: "github", secret: "secret" };
  if (id === "eventType.importOpenapi") return { spec: SPEC };
  if (id === "message.createBatch") return { messages: [{ eventType: "paid", payload: {} }] };
  if (id.endsWith("sendExample")) return { eventType: "svix.ping" };
  if (id === "deadLetter.discard") return { eventType: "none" };
  return id === "message.create" ? { payload: {} } : {};
}

/** A lone surrogate goes as the bytes that would spell it, which are no UTF-8. */
const encoded = (text: string) =>
  [...text].map((letter) => (letter.isWellFormed() ? encodeURIComponent(letter) : "%ED%A0%80")).join("");

function queryText(query: unknown) {
  const textOf = (value) =>
    typeof value === "string" ? value : Array.isArray(value) ? value.map(textOf).join() : jsonOf(value);
  const entries = Object.entries(query instanceof Literal ? {} : (query ?? {})).slice(0, 10);
  return entries.map(([name, value]) => `${encoded(name)}=${encoded(textOf(value))}`).join("&");
}

function dereferenced(value, document) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => dereferenced(item, document));
  if (value.$ref) return dereferenced(document.components.schemas[value.$ref.split("/").at(-1)], document);
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, dereferenced(child, document)]));
}

/** They answer 2xx only to a code that was sent, to a signed request, or to a portal token. */
const NEED_MORE = /confirmCode$|^ingest\.receive|logout$/;

describe.each(DATABASES)("on %s", (kind) => {
  test("no route fails, hangs or strays from the OpenAPI file, whatever it is sent", { timeout: TIMEOUT }, async () => {
    const logged: string[] = [];
    const error = (fields, text) => fields.err && logged.push(`${text}: ${fields.err.stack}`);
    const log = { debug() {}, info() {}, warn: error, error, isLevelEnabled: () => false };
    const node = await startNode(kind, { retrySchedule: "none", dependencies: { log } });
    const { hooks } = node;
    const { url } = await startReceiver(() => 500);
    const document = (await node.api("GET", "openapi.json")).body;
    const ajv = addFormats(new Ajv2020({ strict: false, formats: { "duration-text": true }, logger: false }));
    const checks = new Map();
    const checkOf = (schema) => {
      const text = JSON.stringify(schema);
      return checks.get(text) ?? checks.set(text, ajv.compile(schema)).get(text);
    };

    let made = 0;
    async function build(family: string) {
      const held = await populate(node, family === "source" ? "source" : "tenant", `world${made++}`, url);
      const services = family === "source" ? hooks.inbox : hooks;
      const others = [(await services.portal.link(held.uid)).token];
      others.push((await hooks.tokens.create({ name: "support", role: "support" })).token);
      if (family !== "alerts") return { ...held, others };
      const { id: endpoint } = await hooks.alerts.endpoints.create({ url, eventTypes: ["endpoint.created"] });
      const { id: poller } = await hooks.alerts.endpoints.create({ kind: "pull" });
      await hooks.endpoints.create(held.uid, { kind: "pull" });
      const attempt = await until(async () => (await hooks.alerts.attempts.listByEndpoint(endpoint)).data[0]);
      return { ...held, others, ids: { ...held.ids, endpoint, poller, attempt: attempt.id, message: attempt.msgId } };
    }

    const worlds = new Map();
    const faults = new Map<string, string>();
    const neverServed: string[] = [];
    const operations = Object.entries(dereferenced(document.paths, document)).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    );
    expect(operations.length).toBeGreaterThan(150);
    const destroys = ({ method, operationId }) => method === "DELETE" || /expunge|expireAll/i.test(operationId);
    const rank = (operation) => (operation.method === "GET" ? 0 : destroys(operation) ? 2 : 1);

    for (const [index, operation] of operations.toSorted((a, b) => rank(a) - rank(b)).entries()) {
      const { operationId: id, method, path, parameters = [], requestBody, responses } = operation;
      const family = id.startsWith("ingest.") ? "source" : id.startsWith("operationalWebhook.") ? "alerts" : "tenant";
      await hooks.eventTypes.upsert({ name: "paid", description: "", sensitiveFields: ["card"] });
      if (!worlds.has(family)) worlds.set(family, await build(family));
      const world = worlds.get(family);
      const hints = hintsOf(world, url);
      await hooks.eventTypes.upsert({ name: "typed", description: "" });
      if (id.endsWith("sendCode")) {
        const endpoint = path.replace("{app}", world.ids.app).replace(/\{endpoint\}.*/, world.ids.endpoint);
        await node.api("PATCH", endpoint, { verified: false });
      }
      const names = { ...world.ids, name: "typed", consumer: "reader", token: world.ingestToken };
      if (path.includes("/poller/")) names.endpoint = names.poller;
      if (path.includes("/background-task/")) names.id = names.task;

      const inQuery = parameters.filter((parameter) => parameter.in === "query");
      const querySchema = {
        properties: Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema])),
        required: inQuery.filter(({ required }) => required).map(({ name }) => name),
      };
      // A poll that waits is no hang.
      delete querySchema.properties.wait;
      const bodySchema = requestBody?.content["application/json"].schema;
      const base = baseOf(id, url);
      const plain = {
        query: plainValue(querySchema, hints),
        body: bodySchema && { ...(plainValue(bodySchema, hints) as object), ...base },
        token: TOKEN,
      };
      const mostly = (usual, other, weight) =>
        fc.oneof({ weight, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: other });
      const queries = valuesOf(querySchema, hints, "", {});
      const requests = fc.record({
        query: bodySchema ? mostly(plain.query, queries, 5) : queries,
        body: bodySchema ? valuesOf(bodySchema, hints, "", base) : fc.constant(undefined),
        token: mostly(TOKEN, fc.constantFrom(...world.others), 5),
        key: mostly(undefined, fc.constantFrom("auto_1", "mine", "k".repeat(257)), 5),
        swap: mostly(
          undefined,
          fc.tuple(fc.nat(2), fc.constantFrom(...ODD_TEXTS.filter((text) => !/^\.*$/.test(text)), ...hints.id)),
          bodySchema || inQuery.length > 0 ? 8 : 0,
        ),
      });
      const count = (bodySchema || inQuery.length > 0 ? 12 : 3) * SCALE;
      let served = false;

      for (const { query, body, token, key, swap } of [
        plain,
        ...fc.sample(requests, { seed: SEED + index, numRuns: count }),
      ]) {
        let place = path.split("{").length - 1;
        const places = place;
        const filled = path.replace(/\{(\w+)\}/g, (_, name) =>
          encoded(swap && swap[0] % places === --place ? swap[1] : names[name]),
        );
        const target = `${filled}?${queryText(query)}`;
        const text = body === undefined ? undefined : jsonOf(body);
        const headers = { ...CSRF, ...(key && { "idempotency-key": key }) };
        const answer = await apiClient(node.url, token)(method, target, text, headers);
        const { status } = answer;
        const described = responses[status] ?? (status >= 400 ? responses.default : undefined);
        const schema = described?.content?.["application/json"]?.schema;
        const check = schema && (schema.type || status >= 400) && checkOf(schema);
        let fault = logged.splice(0).join("\n");
        if (status >= 500) fault ||= "a server error";
        else if (!described) fault ||= "a status that the OpenAPI file lacks";
        else if (check && !check(answer.body ?? answer.text)) fault ||= ajv.errorsText(check.errors);
        const request = `${method} ${target.slice(0, 300)} ${text?.slice(0, 400)} -> ${status} ${answer.text.slice(0, 200)}`;
        if (fault) faults.set(`${id}: ${fault.slice(0, 300)}`, request);
        served ||= status < 300;
      }
      if (!served && !NEED_MORE.test(id)) neverServed.push(id);
      if (destroys(operation) || /(endpoint|source)\.(upsert|patch|challenge|confirmCode)$|logout$/.test(id))
        worlds.delete(family);
    }
    expect({ faults: Object.fromEntries(faults), neverServed }).toEqual({ faults: {}, neverServed: [] });
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
});

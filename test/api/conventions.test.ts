import { describe, expect, test } from "vitest";
import { JumpingClock } from "../support/clock.ts";
import { apiClient, DATABASES, startNode } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";

const MESSAGE = { eventType: "a.b", payload: { n: 1 } };
const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;

describe.each(DATABASES)("API conventions on %s", (kind) => {
  test("bad input gets a JSON error that names the cause, and nothing is stored", async () => {
    const node = await startNode(kind);
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    const send = (body, path = "app/acme/msg") => node.api("POST", path, body);
    const invalid = [
      ['{"eventType":"a","payload":{"a":}}', ["body"], /Invalid JSON at byte 32/],
      ["", ["body"], /Invalid JSON/],
      ["[]", ["body"], /JSON object/],
      [Buffer.from('{"eventType":"a","payload":{"a":"\xff"}}', "latin1"), ["body"], /UTF-8/],
      [`{"eventType":"a","payload":${nested(257)}}`, ["body"], /deeper than 256/],
      [{ payload: {} }, ["body", "eventType"], /required/],
      [{ eventType: 5, payload: {} }, ["body", "eventType"], /letters, digits/],
      [{ eventType: "a" }, ["body", "payload"], /required/],
      [{ eventType: "a", payload: "{}" }, ["body", "payload"], /JSON object/],
      [{ ...MESSAGE, data: {} }, ["body", "data"], /together/],
      [{ ...MESSAGE, eventId: ".." }, ["body", "eventId"], /not "."/],
      [{ ...MESSAGE, channels: ["ok", "not ok"] }, ["body", "channels", "[1]"], /letters/],
      [{ ...MESSAGE, deliverAt: "2027-02-30T00:00:00Z" }, ["body", "deliverAt"], /a date/],
      [{ ...MESSAGE, resource: { id: "a\0b" } }, ["body", "resource", "id"], /one line/],
    ];
    for (const [body, loc, msg] of invalid) {
      expect(await send(body), String(msg)).toMatchObject({
        status: 422,
        body: { detail: [{ loc, msg: expect.stringMatching(msg) }] },
      });
    }
    const big = "x".repeat(2 ** 20);
    const refused = [
      [await send(MESSAGE, "app/nobody/msg"), 404, "not_found"],
      [await send({ eventType: "a", payload: { big } }), 413, "payload_too_large"],
      [
        await send({ eventType: "a", payload: {}, transformationsParams: { rawPayload: `${big}x` } }),
        413,
        "payload_too_large",
      ],
      [await node.api("GET", "nothing/here"), 404, "not_found"],
      [await node.api("GET", "app/%zz"), 400, "generic_error"],
      [await node.api("DELETE", "app/acme/"), 404, "not_found"],
      [await apiClient(node.url, null)("GET", "app"), 401, "authentication_failed"],
      [await apiClient(node.url, "wrong")("GET", "app"), 401, "authentication_failed"],
    ];
    for (const [answer, status, code] of refused)
      expect(answer).toMatchObject({ status, body: { code, detail: expect.any(String) } });
    for (const query of [
      "limit=251",
      "limit=ten",
      "with_content=maybe",
      "iterator=nonsense",
      "before=yesterday",
      "channel=%00",
    ]) {
      expect((await node.api("GET", `app/acme/msg?${query}`)).body.detail[0].loc, query).toEqual([
        "query",
        query.split("=")[0],
      ]);
    }
    expect((await node.api("GET", "app/acme/msg/")).body).toEqual({
      data: [],
      iterator: null,
      prevIterator: null,
      done: true,
    });
    expect((await send(`\uFEFF{"eventType":"a","payload":${nested(256)}}\r\n`)).status).toBe(202);
  });

  test("pages cover 250 messages of one instant exactly once, in both directions", async () => {
    const frozen = Date.now();
    const node = await startNode(kind, {
      dependencies: { clock: Object.assign(new JumpingClock(), { now: () => frozen }) },
    });
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    const ids = (await node.hooks.messages.sendBatch("acme", Array(250).fill(MESSAGE))).map(({ id }) => id).reverse();
    const walk = async (query, next, iterator = "") => {
      const pages = [];
      do
        pages.push(
          (await node.api("GET", `app/acme/msg?limit=7&${query}&iterator=${pages.at(-1)?.[next] ?? iterator}`)).body,
        );
      while (!pages.at(-1).done);
      return pages.map(({ data }) => data.map(({ id }) => id));
    };
    expect((await walk("", "iterator")).flat()).toEqual(ids);
    expect((await walk("", "prevIterator", `-${ids.at(-1)}`)).reverse().flat()).toEqual(ids.slice(0, -1));
    expect((await walk("after=2026-01-01T00:00Z", "iterator")).reverse().flat()).toEqual(ids);
    for (const query of [
      "event_types=x,a.b",
      "event_types[]=a.b&event_types[]=x",
      "event_types[0]=a.b",
      "before=2090-01-01T00:00:00.123456+02:00",
    ]) {
      expect((await node.api("GET", `app/acme/msg?${query}`)).body.data, query).toHaveLength(50);
    }
  });

  test("a name that begins with a dash pages forwards", async () => {
    const { hooks } = await startNode(kind);
    for (const name of ["-a", "-b"]) await hooks.eventTypes.create({ name, description: "" });
    const { iterator } = await hooks.eventTypes.list({ limit: 1 });
    expect((await hooks.eventTypes.list({ iterator })).data).toMatchObject([{ name: "-b" }]);
  });

  test.each(["auto_1", "mine"])(
    "the idempotency key %s, or one eventId, raced at two nodes, makes one message",
    async (key) => {
      const first = await startNode(kind);
      const second = await startNode(kind, { database: first.database });
      const receiver = await startReceiver();
      await first.endpoint(receiver.url);
      const race = (body, headers) =>
        Promise.all(
          Array.from({ length: 30 }, (_, n) => (n % 2 ? first : second).api("POST", "app/acme/msg", body, headers)),
        );

      const keyed = await race({ ...MESSAGE, eventId: "own" }, { "idempotency-key": key });
      expect(new Set(keyed.map(({ status, text }) => status + text))).toEqual(new Set([202 + keyed[0].text]));
      const statuses = (await race({ ...MESSAGE, eventId: "once" }, {})).map(({ status }) => status);
      expect(statuses.sort()).toEqual([202, ...Array(29).fill(409)]);
      await receiver.received(2);
      expect((await first.hooks.messages.list("acme")).data).toHaveLength(2);

      const failed = await first.api(
        "POST",
        "app/acme/msg",
        { ...MESSAGE, eventId: "once" },
        { "idempotency-key": `${key}2` },
      );
      const again = await first.api("POST", "app/acme/msg", MESSAGE, { "idempotency-key": `${key}2` });
      expect([failed.status, again.status]).toEqual([409, 202]);
    },
  );

  test("any POST with an idempotency key happens once and repeats its answer", async () => {
    const node = await startNode(kind);
    const twice = async (path, body, headers = {}) => {
      const post = () => node.api("POST", path, body, { "idempotency-key": "k", ...headers });
      const [one, two, three] = [...(await Promise.all([post(), post()])), await post()];
      expect([two.status, two.text, three.text], path).toEqual([one.status, one.text, one.text]);
      expect(one.status).toBeLessThan(300);
      return one.body;
    };
    await twice("app", { name: "Acme", uid: "acme" });
    await twice("event-type", { name: "a.b", description: "" });
    await twice("app/acme/endpoint", { url: "https://example.test/", uid: "main", disabled: true });
    const { key } = await twice(
      "app/acme/endpoint/main/secret/rotate",
      {},
      { "user-agent": "svix-libs/2.8.0/javascript" },
    );
    expect((await node.hooks.endpoints.getSecret("acme", "main")).key).toBe(key);
    await twice("app/acme/msg/batch", { messages: [MESSAGE, MESSAGE] });
    await twice("app/new/msg", { ...MESSAGE, application: { name: "New", uid: "new" } });
    expect((await node.hooks.messages.list("acme")).data).toHaveLength(2);
  });

  test("a batch is all or none, and one refused request fails no neighbour", async () => {
    const node = await startNode(kind);
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    await node.send({ eventId: "taken" });
    const batch = (...messages) => node.api("POST", "app/acme/msg/batch", { messages });
    const answers = await Promise.all([
      batch({ ...MESSAGE, eventId: "free" }, { ...MESSAGE, eventId: "taken" }),
      batch(MESSAGE, { eventType: "a" }),
      batch({ ...MESSAGE, eventId: "twin" }, { ...MESSAGE, eventId: "twin" }),
      batch(),
      batch(...Array(1001).fill(MESSAGE)),
      batch(MESSAGE, { eventType: "a", data: [1] }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([409, 422, 409, 422, 422, 202]);
    expect(answers[1].body.detail[0].loc).toEqual(["body", "messages", "[1]", "payload"]);
    expect((await node.hooks.messages.list("acme")).data).toHaveLength(3);
    await node.send({ eventId: "free" });
  });

  test("the catalog refuses a broken payload with its path, and a breaking edit", async () => {
    const node = await startNode(kind);
    const other = await startNode(kind, { database: node.database });
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    await other.send({ payload: {} });
    const v1 = {
      type: "object",
      properties: { lines: { type: "array", items: { type: "integer" } } },
      required: ["lines"],
    };
    const v2 = { type: "object", properties: { total: { type: "string" } }, required: ["total"] };
    await node.hooks.eventTypes.create({ name: "invoice.paid", description: "", schemas: { 1: v1 } });
    await expect(other.send({ payload: { lines: [1, "2"] } })).rejects.toMatchObject({
      problems: [{ loc: ["body", "payload", "lines", "[1]"] }],
    });
    await expect(node.hooks.eventTypes.update("invoice.paid", { schemas: { 1: v2 } })).rejects.toThrow(
      /lines.*new version/,
    );
    await node.hooks.eventTypes.update("invoice.paid", { schemas: { 1: v1, 2: v2 } });
    const sent = await other.send({ payload: undefined, data: { total: "3" }, schemaVersion: 2 });
    expect(sent.payload).toMatchObject({ version: 2, data: { total: "3" } });
    await expect(other.send({ schemaVersion: 3 })).rejects.toThrow(/versions 1, 2/);
  });
});

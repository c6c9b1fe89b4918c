import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { parseEvent, prepareSource } from "../../src/signing/inbound.ts";
import { PROVIDER_NAMES, sign, testKeys, verifier } from "../../src/signing/index.ts";
import { PROVIDER_BY_SVIX_TYPE, svixTypeOf } from "../../src/signing/svix-types.ts";

function deliver(provider, signOptions = {}, options = {}) {
  const { secret, signingSecret } = testKeys(provider);
  const request = sign({ provider, secret: signingSecret, ...signOptions });
  return { secret, request, ...prepareSource({ provider, secret, ...options }).receive(request, Date.now()) };
}

function bare(options, { method = "POST", url = "https://a.example/in", headers = {}, body = "" }) {
  return prepareSource(options).receive({ method, url, headers, body: Buffer.from(body) }, Date.now());
}

const refusal = (reason, status) => expect.objectContaining({ reason, status });

test.each(PROVIDER_NAMES)("%s: a stored event reads as unwrap's", (provider) => {
  const { secret, request, events, reply } = deliver(provider);
  const unwrapped = verifier({ provider, secret, unsigned: !secret }).unwrapAll(request.body, request.headers, request);
  expect(events).toHaveLength(1);
  expect(events.map(parseEvent)).toEqual(unwrapped);
  expect([200, 204]).toContain(reply.status);
});

test("a batch is cut byte for byte", () => {
  const elements = [
    '{"sg_event_id":"a", "event":"open","n":1.0,"s":"\\u00e9]"}',
    '{ "event":"click","n":9007199254740993 }',
  ];
  const { events } = deliver("sendgrid", { body: `[${elements.join(",\r\n")}]\r\n` });
  expect(events.map(({ id, type, body }) => [id, type, String(body)])).toEqual([
    ["a", "open", elements[0]],
    [undefined, "click", elements[1]],
  ]);
  expect(deliver("line", { body: '{"destination":"U1","events":[]}' })).toMatchObject({
    events: [],
    reply: { status: 200 },
  });
  expect(deliver("line", { body: '{"other":1}' }).events.map(({ body }) => String(body))).toEqual(['{"other":1}']);
});

test.each([
  [undefined, ["m", "m:1", "m:2"]],
  ["header:webhook-id", ["m", "m:1", "m:2"]],
  [
    ["id", "header:webhook-id"],
    ["m", "b", "m:2"],
  ],
])("a batch's events are no duplicates of each other when its id is a header (%j)", (eventId, ids) => {
  const provider = { scheme: { family: "standard-webhooks" }, batch: "events[]", eventId };
  const { secret, request, events } = deliver(provider, { id: "m", body: '{"events":[{},{"id":"b"},{}]}' });
  expect(events.map(({ id }) => id)).toEqual(ids);
  expect(verifier({ provider, secret }).unwrapAll(request.body, request.headers)).toEqual(events.map(parseEvent));
});

test.each([
  ["stripe", { body: '{"id":1.0,"type":1e3}' }, { id: "1.0", type: "1e3" }],
  [
    "stripe",
    { body: 'payload={"id":7}', headers: { "content-type": "application/x-www-form-urlencoded" } },
    { id: "7" },
  ],
  ["twilio", { method: "GET", body: "", url: "https://a.example/in?CallSid=CA1" }, { payload: { CallSid: "CA1" } }],
])("the inbox and unwrap agree on %s's %j", (provider, options, expected) => {
  const { secret, request, events } = deliver(provider, options);
  expect(parseEvent(events[0])).toMatchObject(expected);
  expect(verifier({ provider, secret }).unwrap(request.body, request.headers, request)).toEqual(parseEvent(events[0]));
});

test.each([
  [
    "mailgun",
    "application/json",
    '{ "n": 9007199254740993, "signature": 1 ,"x":1.0 }\n',
    /"signature": \{.*?\}/,
    '"signature": 1',
  ],
  ["mailgun", "application/json", '{ "n": 9007199254740993 }', /,"signature":\{.*?\}/, ""],
  ["mailgun", "application/x-www-form-urlencoded", "a=b%20c&event=opened", /&timestamp=.*/, ""],
  [
    "adyen",
    "application/json",
    `{"notificationItems":[${Array(2).fill('{"NotificationRequestItem":{ "n":1.0 }}')}]}`,
    /,"additionalData":\{.*?\}/g,
    "",
  ],
])("signing as %s changes no other byte of %s (%#)", (provider, contentType, body, signature, before) => {
  const { request, events } = deliver(provider, { body, headers: { "content-type": contentType } });
  expect(events).not.toEqual([]);
  expect(String(request.body).replace(signature, before)).toBe(body);
  expect(deliver(provider, request).request.body).toHaveLength(request.body.length);
});

test.each(["", "not json", '{"id":', "a=1&b=2"])("the signed body %j is kept", (body) => {
  expect(deliver("stripe", { body }).events).toMatchObject([
    { id: undefined, type: "unknown", body: Buffer.from(body) },
  ]);
});

test("ids and types are safe to store and to pass on", () => {
  const eventWith = (id, type = "a") => deliver("stripe", { body: JSON.stringify({ id, type }) }).events[0];
  const ids = [`${"x".repeat(300)}1`, `${"x".repeat(300)}2`, "a\0b"].map((id) => eventWith(id).id);
  expect(new Set(ids).size).toBe(3);
  for (const id of ids) expect(id).toMatch(/^sha256:\w{64}$/);
  expect(eventWith("", "a\r\nb")).toMatchObject({ id: undefined, type: "a__b" });
});

test("Meta's statuses of one message are different events", () => {
  const entry = (value) => ({ changes: [{ field: "messages", value }] });
  const entries = [{ statuses: [{ id: "m", status: "sent" }] }, { statuses: [{ id: "m", status: "read" }] }, {}].map(
    entry,
  );
  const { events } = deliver("meta", { body: JSON.stringify({ object: "whatsapp_business_account", entry: entries }) });
  expect(events.map(({ id }) => id)).toEqual(["m:sent:", "m:read:", undefined]);
});

test("Mailgun's token is the same under any payload, in JSON or a form", () => {
  const { secret, request, events } = deliver("mailgun");
  const form = String(new URLSearchParams({ ...JSON.parse(request.body).signature, event: "opened" }));
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  expect(events[0].oneTimeToken).toBeTypeOf("string");
  expect(bare({ provider: "mailgun", secret }, { headers, body: form }).events).toMatchObject([
    { type: "opened", oneTimeToken: events[0].oneTimeToken },
  ]);
});

test("Adyen needs an item, and a repeated name can't slip past its signature", () => {
  const { secret, request, reply } = deliver("adyen");
  expect(reply.body).toBe("[accepted]");
  const receive = (body) => () => bare({ provider: "adyen", secret }, { body });
  expect(receive('{"notificationItems":[]}')).toThrow(refusal("malformed_body", 400));
  expect(receive(String(request.body).replace('"currency"', '"v\\u0061lue":1,"currency"'))).toThrow(
    refusal("no_matching_signature", 401),
  );
});

test("Twilio's GET is an event; any other GET is not", () => {
  const { events, reply } = deliver("twilio", { method: "GET", body: "", url: "https://a.example/in?CallSid=CA1" });
  expect(parseEvent(events[0]).payload).toEqual({ CallSid: "CA1" });
  expect(reply.body).toContain("<Response/>");
  expect(() => bare({ provider: "scrapeless" }, { method: "GET" })).toThrow(refusal("wrong_method", 405));
  const unsigned = (query) =>
    bare({ provider: "twilio", unsigned: true }, { method: "GET", url: `https://a.example/in${query}` });
  for (const query of ["", "?utm_source=chat"]) expect(() => unsigned(query)).toThrow(refusal("wrong_method", 405));
  expect(unsigned("?AccountSid=AC1").events).toHaveLength(1);
});

test("unsigned is explicit", () => {
  expect(() => prepareSource({ provider: "github" })).toThrow(refusal("malformed_secret", 500));
  expect(prepareSource({ provider: "github", unsigned: true }).isUnsigned).toBe(true);
  const typeOf = (body) => bare({ provider: "scrapeless" }, { body }).events[0].type;
  expect(
    ['{"success":true}', '{"success":false,"status":500}', '{"status":"success"}', '{"status":"failed"}'].map(typeOf),
  ).toEqual(["task.completed", "task.failed", "task.completed", "task.failed"]);
});

const plainText = { "content-type": "text/plain; charset=utf-8" };

test.each([
  [
    "slack",
    { body: '{"type":"url_verification","challenge":"<b>"}' },
    { status: 200, headers: plainText, body: "<b>" },
  ],
  ["twitch", { body: '{"challenge":"c","subscription":{}}' }, { status: 200, headers: plainText, body: "c" }],
  ["discord", { body: '{"type":1}' }, { status: 200, body: '{"type":1}' }],
  ["discord", { body: '{"type":0}' }, { status: 204, body: "" }],
  ["github", { type: "ping" }, { status: 200 }],
  ["zoom", { body: '{"event":"endpoint.url_validation","payload":{"plainToken":"p"}}' }, { status: 200 }],
])("%s's handshake is answered only when signed", (provider, options, reply) => {
  const { request, secret, ...result } = deliver(provider, options);
  expect(result).toMatchObject({ kind: "handshake", reply });
  expect(verifier({ provider, secret }).handshake(request.body, request.headers).reply).toEqual(result.reply);
  expect(() => bare({ provider, secret: testKeys(provider).secret }, request)).toThrow(
    refusal("no_matching_signature", 401),
  );
  if (provider === "zoom") {
    const encryptedToken = createHmac("sha256", secret).update("p").digest("hex");
    expect(JSON.parse(result.reply.body)).toEqual({ plainToken: "p", encryptedToken });
  }
});

test("Discord's events and interactions get their own acknowledgements", () => {
  expect(deliver("discord")).toMatchObject({ kind: "events", reply: { status: 204 } });
  expect(deliver("discord", { body: '{"id":"1","type":2}' }).reply.body).toBe('{"type":5}');
});

test("Meta's handshake needs the verify token", () => {
  const get = (token, verifyToken) =>
    bare(
      { provider: "meta", secret: "s", verifyToken },
      { method: "GET", url: `https://a.example/?hub.mode=subscribe&hub.verify_token=${token}&hub.challenge=42` },
    );
  expect(get("t", "t").reply).toMatchObject({ status: 200, headers: plainText, body: "42" });
  for (const [token, set] of [
    ["s", "t"],
    ["", undefined],
    ["", ""],
  ]) {
    expect(() => get(token, set)).toThrow(refusal("wrong_verify_token", 403));
  }
});

test("Notion's token is surfaced, and no event passes before it is set", () => {
  expect(bare({ provider: "notion" }, { body: '{"verification_token":"secret_abc"}' }).verificationToken).toBe(
    "secret_abc",
  );
  expect(() => bare({ provider: "notion" }, sign({ provider: "notion", secret: "secret_abc" }))).toThrow(
    "No signature matches",
  );
});

test.each([
  ["svix", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "v1,2WoO4Z1kjgoudcvk4PX/8LDD6FNJDEUHMtYqZpNx/FA="],
  ["x-webhook", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "v1,2WoO4Z1kjgoudcvk4PX/8LDD6FNJDEUHMtYqZpNx/FA="],
  [
    "standard-webhooks",
    "whpk_uWKK13PfwqyOgrqT0OrWKcS2uVD7e89+oUKnkoPjx7w=",
    "v2a,t0RDFhzk7OtVzgvMsjuXnodSWuby2BVX+zPqw2/ksUk=",
  ],
])("%s answers the specification's ownership challenge with its newest key", (provider, secret, response) => {
  const options = {
    provider,
    secret: [secret, testKeys(provider).secret],
    endpointId: "ep_2fVZdC8Kx9TR4ZoCqHWt3NnLgRb",
  };
  const headers = { "webhook-challenge": "0njH7N3kV5eXPB+/eh+eoA2Ahvz2JgNp0iC/BLOl6yM=" };
  expect(bare(options, { headers })).toEqual({
    kind: "handshake",
    reply: { status: 204, headers: { "webhook-challenge-response": response }, body: "" },
  });
});

test("every provider shows as a type that Svix knows", () => {
  for (const name of PROVIDER_NAMES) expect(PROVIDER_BY_SVIX_TYPE.has(svixTypeOf(name))).toBe(true);
  expect(["openai", "svix", "bird", "paddle", {}].map(svixTypeOf)).toEqual([
    "open-ai",
    "svix",
    "svix",
    "generic-webhook",
    "generic-webhook",
  ]);
  expect(PROVIDER_BY_SVIX_TYPE.has("cron")).toBe(false);
});

import { createHmac } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { listProviders, sign, testKeys, VerificationError, verifier } from "../../src/signing/index.ts";
import { PROVIDERS } from "../../src/signing/providers/index.ts";
import { eventIdOf } from "../../src/signing/source.ts";

const T0 = 1_790_000_000_000;
const at = (seconds) => () => new Date(T0 + seconds * 1000);
const url = "https://hooks.example.com/in?tenant=1";

function outcome(run) {
  try {
    run();
    return "valid";
  } catch (error) {
    if (error instanceof VerificationError) return error.reason;
    throw error;
  }
}

function setUp(provider, signOptions = {}, options = {}) {
  const { secret, signingSecret } = testKeys(provider);
  const request = sign({ provider, secret: signingSecret, url, now: at(0), ...signOptions });
  const webhooks = verifier({ provider, secret, now: at(0), unsigned: secret === undefined, ...options });
  const check = ({ body = request.body, headers = {} } = {}) =>
    outcome(() => webhooks.unwrap(body, { ...request.headers, ...headers }, request));
  return { secret, request, webhooks, check, event: () => webhooks.unwrap(request.body, request.headers, request) };
}

test("known answers", () => {
  const github = {
    provider: "github",
    secret: "It's a Secret to Everybody",
    body: "Hello, World!",
    headers: { "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" },
    now: 0,
    valid: true,
  };
  const more = new URL("../../../shared/vectors.json", import.meta.url);
  const vectors = [github, { ...github, body: "Hello, World?", valid: false }];
  if (existsSync(more)) vectors.push(...Object.values(JSON.parse(readFileSync(more, "utf8"))));
  for (const { provider, secret, endpointId, now, body, headers, valid, url, method, note } of vectors) {
    const webhooks = verifier({ provider, secret, endpointId, now: () => new Date(now * 1000) });
    for (const run of [webhooks.verify, webhooks.unwrap, webhooks.unwrapAll]) {
      expect(outcome(() => run(body, headers, { url, method })) === "valid", `${provider}: ${note}`).toBe(valid);
    }
  }
});

test.each(listProviders())("$name: a sample has its id and type", ({ name, exampleType = "unknown" }) => {
  const event = setUp(name, { id: "4711" }).event();
  expect(event.type).toBe(exampleType);
  if (eventIdOf(PROVIDERS[name])) expect(event.id).toContain("4711");
  else expect(event.id).toBeUndefined();
});

describe.each(listProviders().filter(({ secret }) => secret !== "none"))("$name", ({ name }) => {
  test("needs the right secret, among any", () => {
    const { secret, request } = setUp(name);
    const other = testKeys(name).secret;
    const under = (secrets) =>
      outcome(() =>
        verifier({ provider: name, secret: secrets, now: at(0) }).verify(request.body, request.headers, request),
      );
    expect(under(other)).toBe("no_matching_signature");
    expect(under([other, ` ${secret}\r\n`])).toBe("valid");
    for (const empty of ["", " ", [secret, ""], "whsec_"]) expect(under(empty)).toBe("malformed_secret");
  });

  test("refuses an empty, short, overlong or wrongly encoded signature with a 4xx", () => {
    const { request, webhooks, check } = setUp(name);
    const text = JSON.stringify({ headers: request.headers, body: String(request.body) });
    const isInBody = name === "mailgun" || name === "adyen";
    const carrier = isInBody
      ? String(request.body).match(/ignature":"([^"]+)/)[1]
      : Object.entries(request.headers).find(
          ([header]) => /signature(-|$)|hmac|token$/.test(header) && !/time|idem/.test(header),
        )[1];
    const signature = carrier.match(/[\w+/-]{20,}=*$/)[0];
    for (const bad of [
      "",
      signature.slice(0, 9),
      signature + signature,
      "é".repeat(signature.length),
      `${signature}!`,
    ]) {
      const { body, headers } = JSON.parse(text.replace(signature, bad));
      expect(() => webhooks.verify(body, headers, request), bad).toThrow(
        expect.objectContaining({ status: bad || !isInBody ? 401 : 400 }),
      );
    }
    expect(check()).toBe("valid");
  });

  test("covers the body, unless its caveats say otherwise", () => {
    const { request, check } = setUp(name);
    const isCovered = !["telegram", "mailgun", "adyen"].includes(name);
    expect(check({ body: `${request.body} ` })).toBe(isCovered ? "no_matching_signature" : "valid");
  });
});

test.each([
  ...[
    "standard-webhooks",
    "x-webhook",
    "stripe",
    "mux",
    "workos",
    "paddle",
    "slack",
    "zoom",
    "linear",
    "hubspot",
    "discord",
    "telnyx",
  ].map((name) => [name, 300]),
  ["twitch", 600],
  ["elevenlabs", 1800],
  ["mailgun", 86_400],
])("%s holds timestamps within %i s either way", (name, window) => {
  const results = [-window - 1, -window, window, window + 1].map((offset) => setUp(name, { now: at(offset) }).check());
  expect(results).toEqual(["stale_timestamp", "valid", "valid", "future_timestamp"]);
});

test("the skew is reported, the tolerance can be set, and a broken clock passes nothing", () => {
  expect(setUp("stripe", { now: at(-310) }).event).toThrow(expect.objectContaining({ skew: 310 }));
  expect(setUp("stripe", { now: at(-310) }, { tolerance: 400 }).check()).toBe("valid");
  expect(setUp("sendgrid", { now: at(-90_000) }).check()).toBe("valid");
  expect(setUp("sendgrid", { now: at(-90_000) }, { tolerance: 300 }).check()).toBe("stale_timestamp");
  expect(setUp("stripe", {}, { now: () => new Date(Number.NaN) }).check()).not.toBe("valid");
  expect(setUp("slack").check({ headers: { "x-slack-request-timestamp": "NaN" } })).toBe("malformed_header");
});

test("takes any raw body and any headers, and names a parsed body", () => {
  const { request, webhooks } = setUp("svix", { body: '{"type":"a","note":"世界"}' });
  const upperCase = Object.fromEntries(
    Object.entries(request.headers).map(([name, value]) => [name.toUpperCase(), [value]]),
  );
  const view = new Uint8Array([0, ...request.body, 0]).subarray(1, -1);
  for (const body of [String(request.body), request.body, view, view.slice().buffer]) {
    for (const headers of [new Headers(request.headers), upperCase]) {
      expect(webhooks.unwrap(body, headers).payload).toEqual({ type: "a", note: "世界" });
    }
  }
  for (const parsed of [{ type: "a" }, undefined, [1]]) {
    expect(() => webhooks.verify(parsed, request.headers)).toThrow(/already parsed.*express\.raw/);
  }
  expect(outcome(() => webhooks.verify(request.body, undefined))).toBe("missing_header");
});

test("a repeated signature header verifies, and an endless one does not", () => {
  const { request, check } = setUp("svix");
  const good = request.headers["svix-signature"];
  for (const value of [[good, "v1,AAAA"], `${good}, v1,AAAA`, `junk v9,x ${good}`]) {
    expect(check({ headers: { "svix-signature": value } })).toBe("valid");
  }
  expect(check({ headers: { "svix-signature": "v1,AAAA ".repeat(99) + good } })).toBe("malformed_header");
});

test("the id is the one that was signed, whatever the other header set says", () => {
  const { secret, request } = setUp("svix", { id: "signed" });
  const webhooks = verifier({ provider: "standard-webhooks", secret, now: at(0) });
  expect(webhooks.unwrap(request.body, { ...request.headers, "webhook-id": "other" }).id).toBe("signed");
});

test.each([
  ["", "application/json", undefined],
  ["a=1&b=x+y&b=%C3%A9", "application/x-www-form-urlencoded", { a: "1", b: ["x y", "é"] }],
  ["payload=%7B%22a%22%3A1%7D", "application/x-www-form-urlencoded", { a: 1 }],
  ['\ufeff{"a":1}\r\n', "application/x-www-form-urlencoded", { a: 1 }],
  ["{broken", "application/json", "{broken"],
  [Buffer.from([0xff, 0]), "application/octet-stream", Buffer.from([0xff, 0])],
])("unwraps the signed body %j", (body, contentType, payload) => {
  expect(setUp("stripe", { body, headers: { "Content-Type": contentType } }).event().payload).toEqual(payload);
});

test("an envelope has data; ids keep their digits and can be moved", () => {
  const envelope = '{"id":"e","type":"a.b","occurred_at":"2026-01-01T00:00:00Z","data":{"n":9007199254740993}}';
  expect(setUp("x-webhook", { body: envelope }).event()).toMatchObject({ id: "e", type: "a.b", data: {} });
  expect(setUp("x-webhook", { body: '{"id":"resource"}', id: "header" }).event().id).toBe("header");
  const moved = setUp(
    "shopify",
    { body: envelope },
    { eventId: "data.n", eventType: "{header:X-Shopify-Topic}:{type}" },
  );
  expect(moved.event()).toMatchObject({ id: "9007199254740993", type: "orders/create:a.b" });
});

test("secrets are checked at set-up", () => {
  const { secret, request } = setUp("svix");
  const build = (options) =>
    outcome(() => verifier({ provider: "svix", now: at(0), ...options }).verify(request.body, request.headers));
  const zeroKey = `whpk_${Buffer.alloc(32).toString("base64")}`;
  for (const bad of [`v1,${secret}`, undefined, [], "whsec_!!!", "whsk_AAAA", "whpk_AAAA", zeroKey]) {
    expect(build({ secret: bad, endpointId: "ep" }), String(bad)).toBe("malformed_secret");
  }
  expect(build({ secret: secret.slice("whsec_".length) })).toBe("valid");
  for (const provider of ["adyen", "discord", "sendgrid"])
    expect(build({ provider, secret: "no key" })).toBe("malformed_secret");
  const publicKey = "whpk_uWKK13PfwqyOgrqT0OrWKcS2uVD7e89+oUKnkoPjx7w=";
  const wrong = [
    { secret: publicKey },
    { secret, provider: "constructor" },
    { secret, tolerance: Number.NaN },
    { provider: "scrapeless" },
    { secret, unsigned: true },
    { secret, eventId: "{a" },
  ];
  for (const options of wrong) expect(build(options)).toBe("invalid_configuration");
});

test("GitLab takes the plain token only while it has no signing token; Polar takes a literal key", () => {
  const { headers, body } = sign({ provider: "gitlab", secret: "plain" });
  const under = (secret) => outcome(() => verifier({ provider: "gitlab", secret }).verify(body, headers));
  expect(under("plain")).toBe("valid");
  expect(under([testKeys("gitlab").secret, "plain"])).toBe("missing_header");
  const literal = testKeys("polar").secret;
  const polar = sign({ provider: "standard-webhooks", secret: Buffer.from(literal).toString("base64") });
  expect(outcome(() => verifier({ provider: "polar", secret: literal }).verify(polar.body, polar.headers))).toBe(
    "valid",
  );
});

test("HubSpot's URL is partly decoded, and a missing URL is named", () => {
  const signature = createHmac("sha256", "s").update(`POSThttps://a.example/?to=a@b%20c[]${T0}`).digest("base64");
  const headers = { "x-hubspot-signature-v3": signature, "x-hubspot-request-timestamp": String(T0) };
  const webhooks = verifier({ provider: "hubspot", secret: "s", now: at(0) });
  expect(outcome(() => webhooks.verify("[]", headers, { url: "https://a.example/?to=a%40b%20c" }))).toBe("valid");
  expect(outcome(() => webhooks.verify("[]", headers, { url: "/?to=a%40b%20c" }))).toBe("missing_url");
});

describe("a user-defined row", () => {
  const scheme = {
    family: "hmac",
    header: "Acme-Signature",
    format: "t={ts};s={signature}",
    content: "{ts}|{body}",
    hash: "sha512",
  };

  test("verifies", () => {
    const body = '{"items":[{"event":{"id":1,"kind":"a"}},{"event":{"id":2,"kind":"b"}}]}';
    const signature = createHmac("sha512", "s")
      .update(`${T0 / 1000}|${body}`)
      .digest("hex");
    const provider = { scheme, batch: "items[].event", eventId: "id", eventType: "kind" };
    const events = verifier({ provider, secret: "s", now: at(0) }).unwrapAll(body, {
      "acme-signature": `t=${T0 / 1000};s=${signature}`,
    });
    expect(events.map(({ id, type }) => id + type)).toEqual(["1a", "2b"]);
  });

  test.each([
    { format: "{signature},{ts}" },
    { format: "sig={signature};{ts}" },
    { format: "{ts},{signature}" },
    { format: "v=1,{ts},s={signature}" },
    { content: "{ ts }|{body}" },
  ])("verifies with %j", (change) => {
    const row = { ...scheme, ...change };
    const signature = createHmac("sha512", "s")
      .update(`${T0 / 1000}|{}`)
      .digest("hex");
    const headers = { "acme-signature": row.format.replace("{ts}", T0 / 1000).replace("{signature}", signature) };
    expect(verifier({ provider: { scheme: row }, secret: "s", now: at(0) }).verify("{}", headers)).toEqual({
      sentAt: T0,
    });
  });

  test.each([
    [{ content: "{ts}" }, /content must be .*\{body\}/],
    [{ content: "{body}" }, /must include \{ts\}/],
    [{ content: "{time}{body}" }, /unknown placeholder/],
    [{ format: "{signature}" }, /where it stands/],
    [{ hash: "md5" }, /hash must be one of/],
    [{ family: "unsigned" }, /family must be one of/],
    [{ timestmap: "header:x" }, /timestmap is not one of/],
  ])("is refused with %j", (change, message) => {
    expect(() => verifier({ provider: { scheme: { ...scheme, ...change } }, secret: "s" })).toThrow(message);
  });
});

test("hookwright/verify loads nothing but node:crypto", () => {
  const files = new Set([new URL("../../src/signing/index.ts", import.meta.url).href]);
  const outside = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(new URL(file), "utf8").matchAll(/(?: from |import[ (])"([^"]+)"/g)) {
      if (name.startsWith(".")) files.add(new URL(name, file).href);
      else outside.add(name);
    }
  }
  expect([...outside]).toEqual(["node:crypto"]);
});

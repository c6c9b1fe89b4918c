import fc from "fast-check";
import { Svix } from "svix";
import { describe, expect, test } from "vitest";
import { echoMasker } from "../../src/delivery/echoes.ts";
import { compileFields, MASK, maskEcho, maskFields, maskUrl, maskValues } from "../../src/model/masking.ts";
import { apiClient, DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { postSigned, signIn } from "./support.ts";

const withFields = (text: string, ...fields: string[]) =>
  maskFields(Buffer.from(text), compileFields(fields)).toString();

describe("masks", () => {
  test("every value goes and every name stays", () => {
    const emptied = (value: unknown): unknown => {
      if (typeof value !== "object" || value === null) return MASK;
      if (Array.isArray(value)) return value.map(emptied);
      return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, emptied(field)]));
    };
    const property = fc.property(fc.jsonValue({ stringUnit: "grapheme" }), fc.nat(2), (value, indent) => {
      const shown = maskValues(Buffer.from(JSON.stringify(value, null, indent))).toString();
      expect(shown).toBe(JSON.stringify(emptied(value), null, indent));
    });
    fc.assert(property, { seed: 6 });
    expect(maskValues(Buffer.from('{"cut": "shor')).toString()).toBe(MASK);
  });

  test.each([
    ["card.number", '{ "n": 1.0, "é":"\\u00e9", "card": {"number" : $, "last": 12345678901234567890} }'],
    ["card", '{"card":$,"c\\u0061rd":$,"Card":$,"cards":1}'],
    ["cards.number", '{"cards":[{"number":$},[{"number":$}],3]}'],
    [" $.Cards[*].number", '{"cards":[{"number":$,"n":1}]}'],
    ["cards[1]", '{"cards":[0,$,2]}'],
    ["*.pin", '{"a":{"pin":$},"pin":1}'],
    ["user.email", '{"user.email":$,"data":{"user":{"email":$}}}'],
  ])("the field %s goes, and every other byte stays", (field, text) => {
    expect(withFields(text.replaceAll("$", '{"v":[4242]}'), field)).toBe(text.replaceAll("$", `"${MASK}"`));
  });

  test("what cannot be searched for a field is masked whole", () => {
    expect([withFields("card=4242", "card"), withFields("card=4242")]).toEqual([MASK, "card=4242"]);
    const nested = (depth: number) => `${"[".repeat(depth)}"${"x".repeat(20_000)}"${"]".repeat(depth)}`;
    expect([withFields(nested(15), "card"), withFields(nested(250), "card")]).toEqual([nested(15), MASK]);
    const shown = (answer: string) => maskEcho(Buffer.from(answer), ["cards[*].Number"]).toString();
    expect([shown('{"got":"{\\"number\\":4242}"}'), shown("Busy")]).toEqual([`{"got":"${MASK}"}`, "Busy"]);
  });

  test("a URL loses its query's values and the secrets in its path", () => {
    expect(maskUrl("https://example.com/customer-notifications/T0/aB3dE5fG7hI9jK1lM3nO5pQ7")).toBe(
      `https://example.com/customer-notifications/T0/${MASK}`,
    );
    expect(maskUrl("https://example.com/a?key=s3cret&c2VjcmV0==")).toBe(`https://example.com/a?key=${MASK}&${MASK}`);
  });

  test("an endpoint's secrets go from an answer, however it spells or cuts them", () => {
    const mask = echoMasker({
      keys: [{ secret: "whsec_c2lnbmluZy9zZWNyZXQ/+w==", signingKey: "whsk_cHJpdmF0ZQ==" }],
      headers: { Authorization: "Bearer abc/def.ghi", "X-Region": "europe-west" },
      credentials: "user:pässword",
    });
    const shown = (answer: string) => Buffer.from(mask(Buffer.from(answer))).toString();
    const echoes = [
      "c2lnbmluZy9zZWNyZXQ%2F%2Bw%3D%3D",
      "Bearer abc/def.ghi",
      "abc\\/def.ghi",
      "pässword",
      "dXNlcjpww6Rzc3dvcmQ=",
    ];
    for (const echo of echoes) expect(shown(`é ${echo} in europe-west`)).toBe(`é ${MASK} in europe-west`);
    expect(shown("got whsec_c2lnbmluZy9z")).toBe(`got whsec_${MASK}`);
  });
});

const PAYLOAD = '{"card": "4242-4242", "total": 12345678901234567890}';

describe.each(DATABASES)("masking on %s", (kind) => {
  async function delivered(options = {}) {
    const node = await startNode(kind, options);
    const receiver = await startReceiver(({ body, headers }, response) => {
      response.end(JSON.stringify({ got: body.toString(), with: headers.authorization }));
    });
    await node.hooks.eventTypes.create({ name: "invoice.paid", description: "Paid", sensitiveFields: ["card"] });
    await node.endpoint(`${receiver.url}?key=query-secret`, {
      uid: "main",
      headers: { authorization: "Bearer header-secret" },
    });
    await node.send({ eventId: "one", payload: PAYLOAD });
    await node.attempted(1);
    const portal = apiClient(node.url, (await node.hooks.portal.link("acme")).token);
    return { ...node, receiver, portal };
  }

  test("each caller sees what is meant for it", async () => {
    const node = await delivered({ allowCustomerNetworks: "127.0.0.0/8" });
    const support = apiClient(node.url, (await node.hooks.tokens.create({ name: "Support", role: "support" })).token);
    const dashboard = (await signIn(node.url)).api;
    const fields = `{"card": "${MASK}", "total": 12345678901234567890}`;
    const cases = [
      [node.api, PAYLOAD],
      [dashboard, fields],
      [node.portal, fields],
      [support, `{"card": "${MASK}", "total": "${MASK}"}`],
    ] as const;
    for (const [api, shown] of cases) {
      for (const path of ["msg", "msg/one", "msg/one/content", "endpoint/main/msg"])
        expect((await api("GET", `app/acme/${path}`)).text).toContain(shown);
      const { text } = await api("GET", "app/acme/attempt/msg/one");
      expect([text.includes("4242-4242"), text.includes("query-secret")]).toEqual([api === node.api, api !== support]);
      expect(text).not.toContain("header-secret");
      expect((await api("GET", "app/acme/endpoint")).text.includes("query-secret")).toBe(api !== support);
    }
    expect(node.receiver.requests[0]?.body.toString()).toBe(PAYLOAD);
    expect((await dashboard("POST", "app/acme/msg/one/reveal")).text).toBe(PAYLOAD);
    expect((await node.hooks.audit.list({ kind: "reveal" })).data).toMatchObject([
      { action: "message.reveal", actor: { via: "dashboard" }, target: { message: "one" } },
    ]);
  });

  test("a portal token neither reads nor shapes what passes with the operator's internal service", async () => {
    const { portal, receiver, hooks } = await delivered();
    expect((await portal("GET", "app/acme/attempt/msg/one")).body.data).toMatchObject([
      { response: MASK, responseStatusCode: 200 },
    ]);
    const headers = { "x-admin": "yes" };
    const main = "app/acme/endpoint/main";
    const refused = [
      await portal("GET", `${main}/headers`),
      await portal("PATCH", `${main}/headers`, { headers }),
      await portal("PUT", main, { url: `${receiver.url}?key=query-secret`, headers }),
      await portal("PATCH", main, { url: `${receiver.url}/admin` }),
      await portal("POST", "app/acme/endpoint", { url: receiver.url, customerOwned: false }),
    ];
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 422, 422]);
    expect((await portal("PATCH", main, { url: "https://example.org/mine" })).status).toBe(200);
    expect(await hooks.endpoints.getHeaders("acme", "main")).toEqual({ headers: {}, sensitive: [] });
  });

  test("a portal token cannot take the operator's headers along to its own host in two steps", async () => {
    const { portal, hooks } = await delivered();
    const headers = { authorization: "Bearer operator" };
    await hooks.endpoints.create("acme", { uid: "public", url: "https://example.com/in", headers });
    for (const url of ["https://example.com/in?mine", "https://example.org/mine"])
      expect((await portal("PATCH", "app/acme/endpoint/public", { url })).status).toBe(200);
    expect(await hooks.endpoints.getHeaders("acme", "public")).toEqual({ headers: {}, sensitive: [] });
  });

  test("a source's portal sees that a handler failed, but not what it threw, and cannot touch it", async () => {
    const { hooks, url, attempted } = await startNode(kind, { retrySchedule: "none", start: false });
    const { ingestUrl } = await hooks.sources.create({ uid: "shop", provider: "github", secret: "secret" });
    hooks.on("shop", "*", () => Promise.reject(new Error("connect ECONNREFUSED 10.0.0.5:5432")));
    await hooks.start();
    await postSigned(`${ingestUrl}`, "secret", "{}", "one");
    await attempted(1);
    const { token } = await new Svix(TOKEN, { serverUrl: url }).ingest.authentication.consumerPortalAccess("shop", {});
    const portal = apiClient(url, token);
    const source = "/ingest/api/v1/source/shop";
    expect((await portal("GET", source)).body).toMatchObject({ uid: "shop", ingestUrl: null, ingestToken: null });
    const [{ response, cause, endpointId }] = (await portal("GET", `${source}/attempt/msg/one`)).body.data;
    expect([response, cause]).toEqual([MASK, "handler"]);
    const refused = [
      await portal("POST", `${source}/endpoint/${endpointId}/pause`),
      await portal("DELETE", `${source}/endpoint/${endpointId}`),
      await portal("POST", "dead-letter/discard", { all: true }),
      await portal("POST", "dead-letter/replay", { endpoint: endpointId }),
    ];
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  });
});

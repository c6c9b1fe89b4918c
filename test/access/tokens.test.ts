import { Svix } from "svix";
import { Svix as SvixV1 } from "svix-v1";
import { describe, expect, test } from "vitest";
import type { AppPortalAccessIn } from "../../src/model/schemas/access.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/model/units.ts";
import { createFirstToken, hashToken } from "../../src/service/token-issue.ts";
import { apiClient, DATABASES, startNode, type TestNode, TOKEN } from "../support/harness.ts";
import { until } from "../support/until.ts";

const statusOf = async ({ url }: TestNode, token: string, headers = {}) =>
  (await apiClient(url, token)("GET", "auth/session", undefined, headers)).status;

async function withApps(...args: Parameters<typeof startNode>) {
  const node = await startNode(...args);
  for (const uid of ["acme", "other"]) await node.hooks.applications.create({ name: uid, uid });
  return node;
}

describe.each(DATABASES)("tokens on %s", (kind) => {
  test("a token is shown once, and a repeated request gets the same one", async () => {
    const node = await withApps(kind);
    const create = () =>
      node.api("POST", "auth/token", { name: "CI", role: "send", app: "acme" }, { "idempotency-key": "k" });
    const { status, body } = await create();
    expect([status, body.application.uid]).toEqual([201, "acme"]);
    expect((await create()).body).toEqual(body);
    const { token, ...listed } = body;
    expect((await node.api("GET", "auth/token")).body.data).toEqual([listed]);
    expect(JSON.stringify(await node.core.store.read("findToken", hashToken(token)))).not.toContain(token);
    expect((await apiClient(node.url, token)("POST", "app/acme/msg", { eventType: "a", payload: {} })).status).toBe(
      202,
    );
  });

  test("input that would give a wider or a useless token is refused", async () => {
    const { api } = await withApps(kind);
    const cases = [
      { appId: "acme" },
      { app: "" },
      { role: "portal" },
      { role: "metrics", app: "acme" },
      { expiresAt: "2020-01-01" },
    ];
    for (const fields of cases)
      expect((await api("POST", "auth/token", { name: "x", role: "admin", ...fields })).status).toBe(422);
    expect((await api("POST", "auth/token", { name: "x", role: "admin", app: "nobody" })).status).toBe(404);
  });

  test("revoking, and deleting the application, hold at once here and within a second elsewhere", async () => {
    const here = await withApps(kind);
    const there = await startNode(kind, { database: here.database, start: false });
    const plain = await here.hooks.tokens.create({ name: "plain", role: "support" });
    const bound = await here.hooks.tokens.create({ name: "bound", role: "admin", app: "acme" });
    for (const [{ token }, end] of [
      [plain, () => here.hooks.tokens.revoke(plain.id)],
      [bound, () => here.hooks.applications.delete("acme")],
    ] as const) {
      expect([await statusOf(here, token), await statusOf(there, token)]).toEqual([200, 200]);
      await end();
      there.clock.advance(SECOND);
      expect([await statusOf(here, token), await statusOf(there, token)]).toEqual([401, 401]);
    }
    await here.hooks.applications.create({ name: "Another Acme", uid: "acme" });
    expect(await statusOf(here, bound.token)).toBe(401);
    expect((await here.hooks.tokens.list()).data).toEqual([]);
  });

  test("a bound admin makes, sees and revokes only what is as narrow as itself", async () => {
    const { hooks, url, clock } = await withApps(kind);
    const wide = await hooks.tokens.create({ name: "wide", role: "admin" });
    const own = await hooks.tokens.create({
      name: "own",
      role: "admin",
      app: "acme",
      expiresAt: new Date(clock.now() + HOUR),
    });
    const api = apiClient(url, own.token);
    const child = (await api("POST", "auth/token", { name: "child", role: "admin" })).body;
    expect(child).toMatchObject({ application: { uid: "acme" }, expiresAt: own.expiresAt });
    expect((await api("POST", "auth/token", { name: "x", role: "send", app: "other" })).status).toBe(404);
    expect((await api("DELETE", `auth/token/${wide.id}`)).status).toBe(404);
    expect((await api("GET", "auth/token")).body.data.map(({ name }: { name: string }) => name)).toEqual([
      "child",
      "own",
    ]);
    const link = (await api("POST", "auth/app-portal-access/acme", {})).body;
    expect((await apiClient(url, link.token)("GET", "auth/session")).body.expiresAt).toBe(own.expiresAt);
  });

  test("a bound admin can neither take another uid nor make what its path does not find", async () => {
    const { hooks, url } = await withApps(kind);
    const api = apiClient(url, (await hooks.tokens.create({ name: "own", role: "admin", app: "acme" })).token);
    const application = { name: "Next", uid: "next" };
    const answers = [
      await api("PATCH", "app/acme", application),
      await api("PUT", "app/next", application),
      await api("PUT", "/ingest/api/v1/source/acme", { provider: "github", secret: "secret" }),
      await api("POST", "auth/app-portal-access/next", { application }),
      await api("POST", "app/next/msg", { application, eventType: "a", payload: {} }),
      await api("PUT", "app/acme", { name: "Renamed", uid: "acme" }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 404, 404, 404, 404, 200]);
    expect((await hooks.applications.list()).data.map(({ name }) => name)).toEqual(["Renamed", "other"]);
  });

  test("an expired token is refused, and then swept", async () => {
    const node = await withApps(kind);
    const { token } = await node.hooks.tokens.create({
      name: "x",
      role: "admin",
      expiresAt: new Date(node.clock.now() + 30 * SECOND),
    });
    const kept = await node.hooks.tokens.create({ name: "kept", role: "admin" });
    expect(await statusOf(node, token)).toBe(200);
    node.clock.advance(MINUTE);
    expect(await statusOf(node, token)).toBe(401);
    await until(async () => !(await node.core.store.read("findToken", hashToken(token))));
    expect(await statusOf(node, kept.token)).toBe(200);
  });

  test("nodes make one first token between them, and a new one once no admin token is left", async () => {
    const node = await startNode(kind, { token: "" });
    const second = await startNode(kind, { token: "", database: node.database, start: false });
    const { data } = await node.hooks.tokens.list();
    expect(data).toHaveLength(1);
    await node.hooks.tokens.revoke(data[0]?.id as string);
    const made = await Promise.all([node, second].map(({ core }) => createFirstToken(core)));
    expect(made.filter(Boolean)).toHaveLength(1);
    expect(await statusOf(node, made.find(Boolean) as string)).toBe(200);
  });

  test("wrong bearer tokens are limited, and good ones pass all the while", async () => {
    const node = await withApps(kind);
    const forged = (index: number) => ({ "x-forwarded-for": `198.51.100.${index}` });
    for (let index = 0; index < 20; index++) expect(await statusOf(node, "one-stale-token")).toBe(401);
    const statuses = [];
    for (let index = 0; index < 11; index++) statuses.push(await statusOf(node, `guess-${index}`, forged(index)));
    expect(statuses).toEqual([...Array(9).fill(401), 429, 429]);
    const { token } = await node.hooks.portal.link("acme");
    expect([await statusOf(node, token), await statusOf(node, TOKEN)]).toEqual([200, 200]);
    node.clock.advance(MINUTE);
    expect(await statusOf(node, "another-guess")).toBe(401);
  });
});

describe.each(DATABASES)("portal links on %s", (kind) => {
  test.each([
    ["2.x", Svix],
    ["1.x", SvixV1],
  ])("the %s SDK makes a link, works through it and logs out", async (_, Client) => {
    const node = await startNode(kind, { publicUrl: "https://example.com/hooks/" });
    const { authentication } = new Client(TOKEN, { serverUrl: node.url });
    const { url, token } = await authentication.appPortalAccess("new", { application: { name: "New", uid: "new" } });
    expect(url).toBe(`https://example.com/hooks/portal#key=${token}`);
    const customer = new Client(token, { serverUrl: node.url });
    await customer.endpoint.create("new", { url: "https://example.org/hook" });
    expect((await node.hooks.endpoints.list("new")).data).toMatchObject([{ customerOwned: true }]);
    await expect(authentication.logout()).rejects.toMatchObject({ code: 403 });
    await customer.authentication.logout();
    await expect(customer.endpoint.list("new")).rejects.toMatchObject({ code: 401 });
  });

  test("the retired route makes a full link", async () => {
    const { url } = await withApps(kind);
    const { token } = await new SvixV1(TOKEN, { serverUrl: url }).authentication.dashboardAccess("acme");
    expect((await apiClient(url, token)("GET", "auth/session")).body.permissions).toContain("manage-endpoint");
  });

  test("capabilities, readOnly and expiry decide what a link may do, and for how long", async () => {
    const node = await withApps(kind);
    const link = (input?: AppPortalAccessIn) => node.hooks.portal.link("acme", input);
    const permissionsOf = async (input: AppPortalAccessIn) =>
      (await apiClient(node.url, (await link(input)).token)("GET", "auth/session")).body.permissions;
    const viewing = ["signed-in", "read", "read-catalog"];
    expect(await permissionsOf({ readOnly: true, capabilities: ["ManageEndpoint"] })).toEqual(viewing);
    expect(await permissionsOf({ capabilities: ["CreateAttempts"] })).toEqual([...viewing, "create-attempts"]);
    await expect(link({ expiry: 60 })).rejects.toThrow("expiry");
    const [short, long] = [await link({ expiry: 3600 }), await link()];
    node.clock.advance(HOUR);
    expect([await statusOf(node, short.token), await statusOf(node, long.token)]).toEqual([401, 200]);
    node.clock.advance(7 * DAY);
    expect(await statusOf(node, long.token)).toBe(401);
  });

  test("expire-all ends one application's links, by session or after a delay, and no other token", async () => {
    const node = await withApps(kind);
    const { portal, tokens } = node.hooks;
    const { authentication } = new Svix(TOKEN, { serverUrl: node.url });
    const all = [
      await portal.link("acme", { sessionId: "first" }),
      await portal.link("acme", { sessionId: "second" }),
      await portal.link("acme", { expiry: 3600 }),
      await portal.link("other", { sessionId: "first" }),
      await tokens.create({ name: "bound", role: "support", app: "acme" }),
    ];
    const statuses = () => Promise.all(all.map(({ token }) => statusOf(node, token)));
    expect(await statuses()).toEqual([200, 200, 200, 200, 200]);
    await authentication.expireAll("acme", { sessionIds: ["first"] });
    await authentication.expireAll("acme", { expiry: 7200 });
    expect(await statuses()).toEqual([401, 200, 200, 200, 200]);
    node.clock.advance(HOUR);
    expect(await statuses()).toEqual([401, 200, 401, 200, 200]);
    node.clock.advance(HOUR);
    expect(await statuses()).toEqual([401, 401, 401, 200, 200]);
  });
});

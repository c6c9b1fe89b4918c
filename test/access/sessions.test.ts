import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "../../src/model/units.ts";
import { apiClient, DATABASES, scratchFolder, startNode, TOKEN } from "../support/harness.ts";
import { CSRF, cookieClient, signIn } from "./support.ts";

describe.each(DATABASES)("dashboard sessions on %s", (kind) => {
  test("the cookie is not the token, works on every node, and ends on all with the sign-out", async () => {
    const node = await startNode(kind);
    const second = await startNode(kind, { database: node.database, start: false });
    expect((await apiClient(node.url, null)("GET", "/session")).body).toEqual({ session: null });
    const { setCookie, cookie, api, body } = await signIn(node.url, ` ${TOKEN}\r\n`);
    expect(setCookie).toMatch(/^hookwright_session=[\w-]{32}; Max-Age=43200; HttpOnly; SameSite=Strict$/);
    expect(body).toMatchObject({ role: "admin", masking: "sensitive-fields", application: null });
    expect((await apiClient(node.url, cookie.split("=")[1])("GET", "app")).status).toBe(401);
    const elsewhere = cookieClient(second.url, `theme=dark; ${cookie}`);
    expect((await elsewhere("GET", "/session")).body.session.role).toBe("admin");
    expect((await elsewhere("POST", "app", { name: "Acme" })).status).toBe(201);
    expect((await api("DELETE", "/session")).headers.get("set-cookie")).toContain("=; Max-Age=0");
    expect((await elsewhere("GET", "app")).status).toBe(401);
  });

  test("a session ends with its time, its token's revocation and a change of the configured token", async () => {
    const node = await startNode(kind);
    const support = await node.hooks.tokens.create({ name: "Support", role: "support" });
    const [admin, helper] = [await signIn(node.url), await signIn(node.url, support.token)];
    expect((await helper.api("GET", "app")).status).toBe(200);
    await node.hooks.tokens.revoke(support.id);
    expect((await helper.api("GET", "app")).status).toBe(401);
    const changed = await startNode(kind, { database: node.database, start: false, token: `${TOKEN}-changed` });
    expect((await cookieClient(changed.url, admin.cookie)("GET", "app")).status).toBe(401);
    node.clock.advance(11 * HOUR);
    expect((await admin.api("GET", "app")).status).toBe(200);
    node.clock.advance(HOUR);
    expect((await admin.api("GET", "app")).status).toBe(401);
  });
});

describe("signing in", () => {
  test("another origin can neither use a session nor begin or end one", async () => {
    const { url, hooks } = await startNode("sqlite");
    const { api } = await signIn(url);
    const sibling = { ...CSRF, "sec-fetch-site": "same-site" };
    const refused = [
      await api("POST", "app", { name: "x" }, {}),
      await api("POST", "app", { name: "x" }, sibling),
      await api("GET", "app", undefined, sibling),
      await api("DELETE", "/session", undefined, {}),
      await api("POST", "/session", { token: TOKEN }, {}),
    ];
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
    expect((await hooks.applications.list()).data).toEqual([]);
    const { headers } = await api("OPTIONS", "app", undefined, { origin: "https://example.org" });
    expect(headers.get("access-control-allow-credentials")).toBeNull();
  });

  test("a bearer token wins over a cookie, and only admin and support tokens sign in", async () => {
    const { url, hooks } = await startNode("sqlite");
    await hooks.applications.create({ name: "Acme", uid: "acme" });
    const { token } = await hooks.portal.link("acme");
    const { api } = await signIn(url);
    expect((await api("GET", "auth/session", undefined, { authorization: `Bearer ${token}` })).body.role).toBe(
      "portal",
    );
    expect((await api("GET", "auth/session", undefined, { authorization: "Bearer " })).status).toBe(401);
    expect(await signIn(url, token)).toMatchObject({ status: 403, setCookie: "" });
  });

  test("the cookie is Secure when the browser came by https", async () => {
    const https = { "x-forwarded-proto": "https" };
    const direct = await startNode("sqlite");
    const proxied = await startNode("sqlite", { trustProxy: "127.0.0.1/32" });
    expect((await signIn(direct.url, TOKEN, https)).setCookie).not.toContain("Secure");
    expect((await signIn(direct.url, TOKEN, { origin: "https://example.com" })).setCookie).toContain("; Secure");
    expect((await signIn(proxied.url, TOKEN, https)).setCookie).toContain("; Secure");
  });

  test("guesses are limited by the client's network, and lock out no generated token", async () => {
    const { url, hooks, clock } = await startNode("sqlite", { trustProxy: "127.0.0.1/32" });
    const from = async (address: string, token: string) =>
      (await signIn(url, token, { "x-forwarded-for": address })).status;
    for (let index = 0; index < 10; index++) expect(await from(`2001:db8::${index}`, `guess-${index}`)).toBe(401);
    const { token } = await hooks.tokens.create({ name: "Admin", role: "admin" });
    expect([await from("2001:db8::f", "guess"), await from("2001:db8::f", TOKEN)]).toEqual([429, 429]);
    expect([await from("2001:db8::f", token), await from("2001:db8:1::f", TOKEN)]).toEqual([200, 200]);
    clock.advance(MINUTE);
    expect(await from("2001:db8::f", TOKEN)).toBe(200);
  });
});

describe("the operator's brand", () => {
  const logoFile = (content: string | Buffer) => {
    const path = join(scratchFolder(), "logo.png");
    writeFileSync(path, content);
    return path;
  };

  test("comes with the session, the logo typed by its content", async () => {
    const svg = '\ufeff<?xml version="1.0"?>\r\n<!-- logo -->\r\n<svg xmlns="http://www.w3.org/2000/svg"/>';
    const brandLogo = logoFile(svg);
    const { api } = await startNode("sqlite", { brandName: "Acme", brandColor: "0A66C2", brandLogo });
    writeFileSync(brandLogo, "changed since the start");
    const logo = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
    expect((await api("GET", "auth/session")).body.brand).toEqual({ name: "Acme", color: "#0A66C2", logo });
  });

  test.each([
    ["cannot be read", () => join(scratchFolder(), "absent.png")],
    ["is no SVG, PNG, JPEG or WebP image", () => logoFile("<!DOCTYPE html><svg></svg>")],
    ["is larger than 256 KiB", () => logoFile(Buffer.alloc(300_000))],
  ])("a logo that %s stops the start", async (problem, path) => {
    await expect(startNode("sqlite", { brandLogo: path() })).rejects.toThrow(
      new RegExp(`HOOKWRIGHT_BRAND_LOGO.*${problem}`),
    );
  });
});

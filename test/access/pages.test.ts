import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { servePages } from "../../src/api/pages.ts";
import type { Hookwright } from "../../src/index.ts";
import { scratchFolder, startNode, TOKEN } from "../support/harness.ts";
import { program } from "../support/programs.ts";
import { CSRF } from "./support.ts";

const SCRIPT = "export const answer = 42;\n".repeat(100);

function pages(portalOrigins?: string[], built = true) {
  const folder = scratchFolder();
  if (built) {
    mkdirSync(join(folder, "assets"));
    writeFileSync(join(folder, "index.html"), "<!doctype html>");
    writeFileSync(join(folder, "outside.js"), SCRIPT);
    writeFileSync(join(folder, "assets/index-1a2b.js"), SCRIPT);
  }
  const server = Fastify();
  servePages(server, { portalOrigins }, folder);
  return (url: string, encoding = "") => server.inject({ url, headers: { "accept-encoding": encoding } });
}

describe("pages", () => {
  test("only the portal may be framed, and only by the named origins", async () => {
    const get = pages(["https://app.example.com"]);
    const [dashboard, portal, closed] = [await get("/"), await get("/portal"), await pages()("/portal")];
    for (const { headers, body } of [dashboard, portal, closed]) {
      expect(body).toBe("<!doctype html>");
      expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';(?!.*unsafe)/);
      expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "cache-control": "no-store" });
    }
    for (const { headers } of [dashboard, closed])
      expect(headers["content-security-policy"]).toMatch(/frame-ancestors 'none'$/);
    expect(portal.headers["content-security-policy"]).toMatch(/frame-ancestors https:\/\/app.example.com$/);
    expect(portal.headers["x-frame-options"]).toBeUndefined();
  });

  test("assets are cached for ever, and compressed as the browser allows", async () => {
    const get = (encoding: string) => pages()("/assets/index-1a2b.js", encoding);
    const plain = await get("br;q=0, identity");
    expect(plain.body).toBe(SCRIPT);
    expect(plain.headers).toMatchObject({
      "cache-control": "public, max-age=31536000, immutable",
      vary: "accept-encoding",
    });
    expect(brotliDecompressSync((await get("gzip, deflate, br")).rawPayload).toString()).toBe(SCRIPT);
    expect(gunzipSync((await get("gzip;q=0.5")).rawPayload).toString()).toBe(SCRIPT);
  });

  test.each(["..%2Foutside.js", "..%5Coutside.js", "absent.js", "index-1a2b.js%00.js"])(
    "%s is no asset",
    async (name) => {
      expect((await pages()(`/assets/${name}`)).statusCode).toBe(404);
    },
  );

  test("a dashboard that is not built says so", async () => {
    expect(await pages([], false)("/")).toMatchObject({
      statusCode: 503,
      body: expect.stringContaining("npm run build"),
    });
  });
});

type Send = (path: string, init?: RequestInit) => Promise<Response>;

async function listening(listener: RequestListener): Promise<Send> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return (path, init) => fetch(`http://127.0.0.1:${port}${path}`, { ...init, redirect: "manual" });
}

async function inFastify(plugin: ReturnType<Hookwright["api"]>["fastify"], options: { prefix?: string }) {
  const app = Fastify().register(plugin, options);
  await app.ready();
  return listening(app.routing);
}

const BASE = "/ops/hooks";
const HOSTS: Record<string, (hooks: Hookwright) => Promise<Send>> = {
  "node:http": (hooks) => listening(hooks.api({ basePath: "ops/hooks/" }).node),
  "Express, by path": (hooks) => listening(express().use("/ops", express.Router().use("/hooks", hooks.api().express))),
  "Express, by basePath": (hooks) => listening(express().use(hooks.api({ basePath: BASE }).express)),
  "Express, by both": (hooks) => listening(express().use(BASE, hooks.api({ basePath: BASE }).express)),
  "Fastify, by prefix": (hooks) => inFastify(hooks.api().fastify, { prefix: BASE }),
  "Fastify, by basePath": (hooks) => inFastify(hooks.api({ basePath: BASE }).fastify, {}),
  async "the Fetch API"(hooks) {
    const api = hooks.api({ basePath: BASE });
    const app = new Hono().all("*", ({ req }) => api.fetch(req.raw));
    return async (path, init) => app.request(path, init);
  },
};

describe("mounting", () => {
  test.each(Object.entries(HOSTS))("under a base path in %s", async (_, host) => {
    const { hooks } = await startNode("sqlite");
    await hooks.applications.create({ name: "Acme", uid: "acme" });
    const send = await host(hooks);
    const landing = async (path: string) =>
      new URL(`${(await send(path)).headers.get("location")}`, `http://host${path}`).href;
    expect(await landing(`${BASE}?a=1`)).toBe(`http://host${BASE}/?a=1`);
    expect(await landing(`${BASE}/portal/`)).toBe(`http://host${BASE}/portal`);
    for (const page of ["/", "/portal"])
      expect((await send(BASE + page)).headers.get("content-security-policy")).toContain("default-src 'none'");
    for (const outside of ["/api/v1/health", `${BASE}x/api/v1/health`]) expect((await send(outside)).status).toBe(404);

    const signedIn = await send(`${BASE}/session`, {
      method: "POST",
      headers: CSRF,
      body: JSON.stringify({ token: TOKEN }),
    });
    const [cookie = "", ...attributes] = `${signedIn.headers.get("set-cookie")}`.split("; ");
    // Without a Path, a cookie is for the folder of the request that set it (RFC 6265, 5.1.4): the base path.
    expect(attributes).toEqual(["Max-Age=43200", "HttpOnly", "SameSite=Strict"]);
    const headers = { ...CSRF, cookie, "content-type": "application/json" };
    const payload = '{"n": 12345678901234567890.0}';
    const body = `{"eventType":"a","eventId":"one","payload":${payload}}`;
    expect((await send(`${BASE}/api/v1/app/acme/msg`, { method: "POST", headers, body })).status).toBe(202);
    const content = await send(`${BASE}/api/v1/app/acme/msg/one/content`, { headers });
    expect([await content.text(), content.headers.get("cache-control")]).toEqual([payload, "no-store"]);
    expect((await send(`${BASE}/session`, { method: "DELETE", headers: { ...CSRF, cookie } })).status).toBe(204);
    expect((await send(`${BASE}/api/v1/app`, { headers })).status).toBe(401);
  });

  test("a browser keeps the cookie to the base path, and from scripts", async () => {
    const { hooks } = await startNode("sqlite");
    const host = express().use(BASE, hooks.api().express);
    const send = await listening(host.get("/", (_, response) => void response.send("<!doctype html>")));
    const browser = await chromium.launch({ executablePath: program("chromium") });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto((await send("/")).url);
    const init = JSON.stringify({ method: "POST", headers: CSRF, body: JSON.stringify({ token: TOKEN }) });
    await page.evaluate(`fetch("${BASE}/session", ${init})`);
    expect(await page.context().cookies()).toMatchObject([{ path: BASE, httpOnly: true, sameSite: "Strict" }]);
    expect(await page.evaluate(`fetch("${BASE}/ingest/api/v1/source").then(({ status }) => status)`)).toBe(200);
  });

  test("a body parser in front is named as the fault", async () => {
    const { hooks } = await startNode("sqlite");
    const send = await listening(express().use(express.json()).use(BASE, hooks.api().express));
    const answer = await send(`${BASE}/api/v1/app`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: "{}",
    });
    expect([answer.status, await answer.text()]).toEqual([500, expect.stringContaining("before express.json()")]);
  });
});

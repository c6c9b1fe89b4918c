import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import type { TLSSocket } from "node:tls";
import { describe, expect, test } from "vitest";
import { CONNECT_TIMEOUT_MS, NEXT_ADDRESS_MS } from "../../src/egress/dialer.ts";
import { selfSigned } from "../support/certificates.ts";
import { closed, listening, mock, rawMock, sender } from "./mocks.ts";

const folder = mkdtempSync(join(tmpdir(), "egress-"));
const named = selfSigned(folder, "named", "DNS:hooks.test,DNS:inner.corp");
const numbered = selfSigned(folder, "numbered");
rmSync(folder, { recursive: true });
const extraCa = `\uFEFF${named.cert}${numbered.cert}`.replaceAll("\n", "\r\n");

function secureMock({ cert, key } = named) {
  const server = https.createServer({ cert, key }, (request, response) => {
    const socket = request.socket as TLSSocket;
    response.setHeader("connection", "close");
    response.end(`${socket.servername} ${request.headers.host} ${socket.isSessionReused() ? "resumed" : "new"}`);
  });
  return listening(server);
}

/** Whatever it is asked for, it connects only to the mock on `port`. */
async function proxyTo(port: number, { secure = false, ignore = 0 } = {}) {
  const asked: Array<[string?, string?]> = [];
  const server = secure ? https.createServer({ cert: numbered.cert, key: numbered.key }) : http.createServer();
  server.on("connect", (request, socket) => {
    if (asked.push([request.url, request.headers["proxy-authorization"]]) <= ignore) return;
    socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    pipeline(socket, net.connect(port, "127.0.0.1"), socket, () => {});
  });
  return { asked, ...(await listening(server)) };
}

describe("TLS", () => {
  test("sends the server name, trusts extra authorities and resumes sessions", async () => {
    const { port } = await secureMock();
    const { post } = sender({}, { extraCa });
    expect((await post(`https://hooks.test:${port}`)).text).toBe(`hooks.test hooks.test:${port} new`);
    expect((await post(`https://hooks.test:${port}`)).text).toMatch(/resumed$/);
    expect((await post(`https://other.test:${port}`)).cause).toBe("tls");
  });

  test("checks an IP literal against the certificate", async () => {
    const { post } = sender({}, { extraCa });
    expect((await post(`https://127.0.0.1:${(await secureMock(numbered)).port}`)).status).toBe(200);
    const refused = await post(`https://127.0.0.1:${(await secureMock()).port}`);
    expect(refused).toMatchObject({ cause: "tls", text: expect.stringContaining("another host name") });
    expect(refused.text).not.toContain("inner.corp");
  });

  test("explains an unknown authority and a plain port", async () => {
    const { post } = sender();
    expect((await post(`https://hooks.test:${(await secureMock()).port}`)).text).toContain("self-signed");
    expect(await post(`https://hooks.test:${(await mock()).port}`)).toMatchObject({ status: 0, cause: "tls" });
  });

  test("gives up a silent handshake and closes its socket", async () => {
    const { port, server } = await rawMock(() => {});
    const { post, clock } = sender();
    const answer = post(`https://hooks.test:${port}`);
    const [socket] = await once(server, "connection");
    await once(socket, "data");
    clock.advance(CONNECT_TIMEOUT_MS);
    expect((await answer).cause).toBe("timeout");
    await closed(socket);
  });

  test("refuses extra authorities that are no certificates", () => {
    expect(() => sender({}, { extraCa: named.key })).toThrow(/PEM/);
  });
});

describe("a proxy", () => {
  test.each(["http", "https"])("over %s tunnels to the vetted address, with names and checks kept", async (scheme) => {
    const { port } = await secureMock();
    const proxy = await proxyTo(port, { secure: scheme === "https" });
    const { post } = sender({}, { extraCa, proxy: `${scheme}://me:p%40ss@127.0.0.1:${proxy.port}` });
    expect((await post(`https://hooks.test:${port}`)).text).toBe(`hooks.test hooks.test:${port} new`);
    expect(proxy.asked).toEqual([[`127.0.0.1:${port}`, `Basic ${btoa("me:p@ss")}`]]);
    expect((await post(`https://other.test:${port}`)).cause).toBe("tls");
  });

  test("keeps a plain tunnel alive, and its credentials from the receiver", async () => {
    const { port, url } = await mock((request, response) => response.end(request.rawHeaders.join()));
    const proxy = await proxyTo(port);
    const { post } = sender({}, { proxy: `http://me:pw@127.0.0.1:${proxy.port}` });
    for (const answer of [await post(url), await post(url)]) {
      expect(answer).toMatchObject({ status: 200, text: expect.not.stringMatching(/proxy/i) });
    }
    expect(proxy.asked).toHaveLength(1);
  });

  test("hears nothing of what the guard refuses", async () => {
    const { port } = await secureMock();
    const proxy = await proxyTo(port);
    const { post } = sender({}, { proxy: proxy.url });
    expect((await post(`https://hooks.test:${port}`, { trust: "customer" })).cause).toBe("guard");
    expect(proxy.sockets).toHaveLength(0);
  });

  test("is asked for the next address when the first stays silent", async () => {
    const { port } = await mock();
    const proxy = await proxyTo(port, { ignore: 1 });
    const guard = { allowNetworks: ["127.0.0.1", "::1"], resolve: async () => ["::1", "127.0.0.1"] };
    const { post, clock } = sender(guard, { proxy: proxy.url });
    const answer = post(`http://hooks.test:${port}`);
    await once(proxy.server, "connect");
    clock.advance(NEXT_ADDRESS_MS);
    expect((await answer).status).toBe(200);
    expect(proxy.asked.map(([authority]) => authority)).toEqual([`127.0.0.1:${port}`, `[::1]:${port}`]);
  });

  test.each([
    [
      "HTTP/1.1 407 No\r\ncontent-length: 9\r\n\r\n127.0.0.1",
      "The egress proxy refused the connection with status 407",
    ],
    ["", "The connection to the egress proxy failed (ECONNRESET)"],
  ])("that fails shows neither its address nor its password", async (reply, text) => {
    const proxy = await rawMock((socket) => socket.end(reply));
    const { post } = sender({}, { proxy: `http://me:pw@127.0.0.1:${proxy.port}` });
    expect(await post((await mock()).url)).toMatchObject({ status: 0, cause: "connection", text });
  });

  test("of another kind is refused at the start", () => {
    expect(() => sender({}, { proxy: "socks5://me:pw@proxy.test" })).toThrow(/^The egress proxy must be an http/);
  });
});

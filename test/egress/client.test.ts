import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../src/egress/dialer.ts";
import { MAX_CONNECTION_AGE_MS, MAX_IDLE_CONNECTIONS } from "../../src/egress/pool.ts";
import { closed, listening, mock, rawMock, sender } from "./mocks.ts";

const OK = "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n";

describe("requests", () => {
  test("carry the path, headers and exact bytes, and leave no timer behind", async () => {
    const { url } = await mock(async (request, response) => {
      response.setHeader("Webhook-Challenge-Response", "proof");
      response.end(
        JSON.stringify([request.method, request.url, request.headersDistinct["x-api-key"], await text(request)]),
      );
    });
    const { post, clock } = sender();
    const answer = await post(`${url}a b?c=d#e`, { headers: ["X-Api-Key", "k"], body: '{"é":1.0}' });
    expect(answer).toMatchObject({ status: 200, cause: undefined, challengeResponse: "proof" });
    expect(JSON.parse(answer.text)).toEqual(["POST", "/a%20b?c=d", ["k"], '{"é":1.0}']);
    expect(clock.timers.size).toBe(0);
  });

  test.each([
    ["a_b.test", "a_b.test"],
    ["cache", "cache"],
    ["bücher.test", "xn--bcher-kva.test"],
    ["localhost", "localhost"],
  ])("reach the host %s", async (typed, sent) => {
    const { port } = await mock((request, response) => response.end(request.headers.host));
    const { post, guard } = sender();
    const { url } = await guard.vet(` http://${typed}:${port}/x \n`, "operator");
    expect((await post(url)).text).toBe(`${sent}:${port}`);
  });

  test("name an IPv6 host in brackets", async () => {
    const server = http.createServer((request, response) => response.end(request.headers.host));
    const { port } = await listening(server, "::1");
    expect((await sender({ allowNetworks: ["::1"] }).post(`http://[::1]:${port}`)).text).toBe(`[::1]:${port}`);
  });

  test("that cannot be sent fail once, and never synchronously", async () => {
    const { url } = await mock();
    const { client, post } = sender();
    await post(url);
    const done = vi.fn();
    client.post(client.target("no url", "operator"), [], Buffer.alloc(0), 1000, done);
    client.post(client.target(url, "operator"), ["x-a", "secret\r\nx-b: 1"], Buffer.alloc(0), 1000, done);
    expect(done).not.toHaveBeenCalled();
    await client.close();
    expect(done.mock.calls.map(([answer]) => answer.cause)).toEqual(["guard", "connection"]);
    expect(String(done.mock.calls[1][0].body)).not.toContain("secret");
  });
});

describe("answers", () => {
  test("other than 2xx fail, with their body and Retry-After", async () => {
    const { url } = await mock((_request, response) => response.writeHead(429, { "Retry-After": "4" }).end("slow"));
    expect(await sender().post(url)).toMatchObject({ status: 429, cause: "status", text: "slow", retryAfter: "4" });
  });

  test.each([301, 302, 307, 308])("that redirect with %i are not followed", async (status) => {
    const other = await mock();
    const { url } = await mock((_request, response) => response.writeHead(status, { location: other.url }).end());
    expect(await sender().post(url)).toMatchObject({
      status,
      cause: "redirect",
      text: expect.stringContaining(other.url),
    });
    expect(other.sockets).toHaveLength(0);
  });

  test("of 50 MB are cut off", async () => {
    const { url, sockets } = await mock((_request, response) => response.end(Buffer.alloc(50e6, 0xff)));
    const answer = await sender().post(url);
    expect(answer).toMatchObject({ status: 200, cause: undefined, body: Buffer.alloc(20_000, 0xff) });
    await closed(sockets[0]);
  });

  test("that drip end at the deadline, and their status decides", async () => {
    const dripping = await rawMock((socket) => socket.write("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nx"));
    const { post, clock } = sender();
    const answer = post(dripping.url, { timeout: 2000 });
    await vi.waitFor(() => expect(dripping.sockets[0].bytesWritten).toBeGreaterThan(0));
    await post((await mock()).url);
    clock.advance(2000);
    expect(await answer).toMatchObject({ status: 200, cause: undefined, text: "x" });
    await closed(dripping.sockets[0]);
  });

  test("that never come time out", async () => {
    const { url, server, sockets } = await mock(() => {});
    const { post, clock } = sender();
    const answer = post(url, { timeout: 2000 });
    await once(server, "request");
    clock.advance(2000);
    expect(await answer).toMatchObject({ status: 0, cause: "timeout", text: "Timed out: no answer within 2 s" });
    await closed(sockets[0]);
  });

  test.each([
    ["early hints", `HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n${OK}`, 200, /^$/],
    ["an unasked 100", `HTTP/1.1 100 Continue\r\n\r\n${OK}`, 200, /^$/],
    ["a body up to the close", "HTTP/1.0 200 OK\r\n\r\nall", 200, /^all$/],
    ["a body cut short", "HTTP/1.1 202 OK\r\ncontent-length: 9\r\n\r\nab", 202, /^ab$/],
    ["another protocol", "SSH-2.0-OpenSSH\r\n", 0, /not valid HTTP/],
    ["an upgrade", "HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n", 0, /without an answer/],
    ["huge headers", `HTTP/1.1 200 OK\r\nx: ${"a".repeat(100_000)}\r\n\r\n`, 0, /too large/],
    ["endless hints", "HTTP/1.1 103 Early Hints\r\n\r\n".repeat(50_000), 0, /too large/],
    ["nothing", "", 0, /without an answer/],
  ])("with %s", async (_name, reply, status, shown) => {
    const { url, sockets } = await rawMock((socket) => socket.end(reply));
    expect(await sender().post(url)).toMatchObject({ status, text: expect.stringMatching(shown) });
    expect(sockets).toHaveLength(1);
  });
});

describe("connections", () => {
  test("fail readably on DNS and on a reset, naming no address, and then work", async () => {
    let requests = 0;
    const { port } = await rawMock((socket) => (++requests === 1 ? socket.resetAndDestroy() : socket.write(OK)));
    const failure = Object.assign(new Error("queryA ENOTFOUND via 127.0.0.53"), { code: "ENOTFOUND" });
    const { post } = sender({ resolve: vi.fn().mockRejectedValueOnce(failure).mockResolvedValue(["127.0.0.1"]) });
    const url = `http://hooks.test:${port}`;
    expect(await post(url)).toMatchObject({ cause: "dns", text: "The host name does not exist (ENOTFOUND)" });
    expect(await post(url)).toMatchObject({ cause: "connection", text: "The connection was reset (ECONNRESET)" });
    expect((await post(url)).status).toBe(200);
  });

  test("have a time limit of their own, and a late DNS answer opens none", async () => {
    const { port, url, sockets } = await mock();
    let answerDns = (_addresses: string[]) => {};
    const { post, clock } = sender({ resolve: () => new Promise((resolve) => (answerDns = resolve)) });
    const answer = post(`http://slow.test:${port}`, { timeout: 60_000 });
    clock.advance(CONNECT_TIMEOUT_MS);
    expect(await answer).toMatchObject({ cause: "timeout", text: "Timed out: no connection within 10 s" });
    answerDns(["127.0.0.1"]);
    await post(url);
    expect(sockets).toHaveLength(1);
  });

  test("are kept alive until they are old, and never shared between trusts", async () => {
    const { url, sockets } = await mock();
    const { post, clock } = sender({ allowCustomerNetworks: ["127.0.0.1"] });
    for (let count = 0; count < 5; count++) await post(url);
    expect(sockets).toHaveLength(1);
    await post(url, { trust: "customer" });
    expect(sockets).toHaveLength(2);
    clock.advance(MAX_CONNECTION_AGE_MS);
    await post(url);
    await closed(sockets[0]);
  });

  test.each(["resetAndDestroy", "end"] as const)("that the peer drops on reuse (%s) are replaced", async (drop) => {
    const { url } = await rawMock((socket, count) => (count === 1 ? socket.write(OK) : socket[drop]()));
    const { post } = sender();
    for (let count = 0; count < 50; count++) expect((await post(url)).status).toBe(200);
  });

  test.each([
    ["once", "", 2],
    ["not after part of an answer", "HTTP/1.1 2", 1],
  ])("are replaced %s", async (_name, reply, connections) => {
    let requests = 0;
    const { url, sockets } = await rawMock((socket) => (++requests === 1 ? socket.write(OK) : socket.end(reply)));
    const { post } = sender();
    await post(url);
    expect((await post(url)).cause).toBe("connection");
    expect(sockets).toHaveLength(connections);
  });

  test("that the receiver asks to close carry no second request", async () => {
    const { url, sockets } = await mock((_request, response) => response.writeHead(204, { connection: "close" }).end());
    const { post } = sender();
    for (let count = 0; count < 3; count++) expect((await post(url)).status).toBe(204);
    expect(sockets).toHaveLength(3);
  });

  test("do not queue behind hanging ones, and all end with the client", async () => {
    const { url, sockets } = await mock((request, response) => request.url === "/fast" && response.end());
    const { post, client } = sender();
    const hanging = Array.from({ length: 100 }, () => post(url));
    expect((await post(`${url}fast`)).status).toBe(200);
    await client.close();
    for (const answer of await Promise.all([...hanging, post(url)])) expect(answer.text).toMatch(/shut down/);
    await Promise.all(sockets.map(closed));
  });

  test("that are idle are bounded, the oldest going first", async () => {
    const { port, sockets } = await rawMock((socket) => socket.write(OK));
    const { post } = sender();
    for (let host = 0; host < MAX_IDLE_CONNECTIONS + 5; host++) await post(`http://h${host}.test:${port}`);
    await Promise.all(sockets.slice(0, 5).map(closed));
    expect(sockets.filter((socket) => !socket.closed)).toHaveLength(MAX_IDLE_CONNECTIONS);
  });
});

describe("the guard", () => {
  const spellings = ["127.0.0.1", "[::ffff:127.0.0.1]", "2130706433", "127.1", "0x7f.1", "0177.0.0.1", "stub.test"];

  test.each(spellings)("lets no connection reach %s", async (host) => {
    const { port, sockets } = await mock();
    const { post } = sender({ allowNetworks: [], allowPublicHttp: true });
    const answer = await post(`http://${host}:${port}`);
    expect(answer).toMatchObject({ status: 0, cause: "guard", text: expect.stringMatching(/loopback|non-public/) });
    expect(answer.text).not.toContain("127.0.0.1");
    expect(sockets).toHaveLength(0);
  });

  test("keeps customers off the operator's networks and open connections", async () => {
    const { url } = await mock();
    const { post } = sender();
    expect((await post(url)).status).toBe(200);
    expect((await post(url, { trust: "customer" })).cause).toBe("guard");
  });

  test("catches a name that changes after it was saved", async () => {
    const { port, sockets } = await mock();
    const resolve = vi.fn().mockResolvedValueOnce([]).mockResolvedValue(["127.0.0.1"]);
    const { post, guard } = sender({ allowNetworks: [], resolve });
    const { url } = await guard.vet(`https://rebind.test:${port}`, "customer");
    expect((await post(url, { trust: "customer" })).cause).toBe("guard");
    expect(sockets).toHaveLength(0);
  });
});

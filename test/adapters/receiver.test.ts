import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { setImmediate } from "node:timers/promises";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createReceiver } from "../../src/adapters/index.ts";
import { unavailable } from "../../src/model/errors.ts";
import { MIB } from "../../src/model/units.ts";

const MAX_BYTES = 100;
const json = { "content-type": "application/json" };
const exact = Buffer.from('{ "n": 1.0, "big": 9007199254740993, "s": "é" }\r\n');

function setUp() {
  const receive = vi.fn(async () => ({ status: 202, headers: { "content-type": "text/xml" }, body: "<ok/>" }));
  const onError = vi.fn();
  const readFirst = async (head, readBody) => receive({ ...head, body: await readBody() });
  return { receive, onError, receiver: createReceiver(readFirst, { source: "in", maxBytes: MAX_BYTES, onError }) };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function serve(server) {
  const base = await listen(server);
  return (path, init) => fetch(base + path, { method: "POST", duplex: "half", ...init });
}

// Each application also has a route that uses the framework's own JSON parser.
const servers = {
  "node:http": (receiver) => createServer(receiver.node),
  express: (receiver) =>
    createServer(
      express()
        .use("/in", receiver.express)
        .use(express.json())
        .post("/api", (request, response) => response.json(request.body.n)),
    ),
  async fastify(receiver) {
    const app = Fastify();
    app.register(receiver.fastify, { prefix: "/in" });
    app.post("/api", async (request) => request.body.n);
    await app.ready();
    return app.server;
  },
};

async function clientOf(framework, receiver) {
  if (framework !== "hono") return serve(await servers[framework](receiver));
  const app = new Hono()
    .all("/in/*", (context) => receiver.fetch(context.req.raw))
    .post("/api", async (context) => context.json((await context.req.json()).n));
  return (path, init) => app.request(path, { method: "POST", duplex: "half", ...init });
}

describe.each([...Object.keys(servers), "hono"])("%s", (framework) => {
  test("passes the exact request on, and the reply back", async () => {
    const { receiver, receive } = setUp();
    const send = await clientOf(framework, receiver);
    const requests = [
      ["/in", { headers: json, body: exact }],
      ["/in/token?a=%40+b", { headers: { "content-type": "application/x-www-form-urlencoded" }, body: "a=b+c" }],
      ["/in", { body: Buffer.alloc(MAX_BYTES, 0xff) }],
      ["/in/", { headers: json, body: "" }],
      ["/in?hub.mode=subscribe", { method: "GET" }],
    ];
    for (const [path, init] of requests) {
      const response = await send(path, init);
      expect([response.status, response.headers.get("content-type"), await response.text()]).toEqual([
        202,
        "text/xml",
        "<ok/>",
      ]);
      const [{ url, ...request }] = receive.mock.lastCall;
      expect(url.replace("http://localhost", "")).toBe(path);
      expect(request).toMatchObject({
        method: init.method ?? "POST",
        headers: init.headers ?? {},
        body: Buffer.from(init.body ?? ""),
      });
    }
    receive.mockResolvedValueOnce({ status: 204, headers: {}, body: "" });
    expect((await send("/in", { body: "x" })).status).toBe(204);
    if (framework !== "node:http") expect(await (await send("/api", { headers: json, body: exact })).json()).toBe(1);
  });

  test("refuses a body over the limit, declared or streamed", async () => {
    const { receiver, receive } = setUp();
    const send = await clientOf(framework, receiver);
    const endless = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.alloc(MAX_BYTES + 1)) });
    for (const body of [Buffer.alloc(MAX_BYTES + 1), Buffer.alloc(3_000_000), endless]) {
      expect((await send("/in", { headers: json, body })).status).toBe(413);
    }
    expect(receive).not.toHaveBeenCalled();
  });

  test("a failure is never acknowledged, and its cause stays private", async () => {
    const { receiver, receive, onError } = setUp();
    const send = await clientOf(framework, receiver);
    receive.mockRejectedValueOnce(new Error("private")).mockRejectedValueOnce(unavailable("Try again"));
    const response = await send("/in", { body: "x" });
    expect(response.status).toBe(500);
    expect(await response.text()).not.toContain("private");
    expect((await send("/in", { body: "x" })).headers.get("retry-after")).toBe("1");
    expect(onError).toHaveBeenCalledTimes(2);
  });
});

test.each(Object.keys(servers))("%s answers 413 before the body is sent", async (framework) => {
  const base = await listen(await servers[framework](setUp().receiver));
  const request = httpRequest(`${base}/in`, { method: "POST", headers: { ...json, "content-length": 1e9 } });
  request.on("error", () => {}).flushHeaders();
  expect((await once(request, "response"))[0].statusCode).toBe(413);
});

test.each(["during", "before"])("a request aborted %s the read ends without an event", async (when) => {
  const { receiver, receive, onError } = setUp();
  const server = createServer();
  const client = httpRequest(await listen(server), { method: "POST", headers: { "content-length": 50 } });
  client.on("error", () => {}).write("part");
  const [request, response] = await once(server, "request");
  client.destroy();
  if (when === "before") await new Promise((resolve) => request.on("close", resolve));
  await receiver.node(request, response);
  expect(receive).not.toHaveBeenCalled();
  expect(onError).not.toHaveBeenCalled();
});

test("a Fetch body that breaks off is a 400", async () => {
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error("reset")) });
  expect(
    (await setUp().receiver.fetch(new Request("http://localhost", { method: "POST", body, duplex: "half" }))).status,
  ).toBe(400);
});

test("behind a JSON parser, the error names the cure", async () => {
  const { receiver, receive, onError } = setUp();
  const send = await serve(createServer(express().use(express.json()).use(receiver.express)));
  const hono = new Hono().post("/", async (context) => (await context.req.json()) && receiver.fetch(context.req.raw));
  const init = { method: "POST", headers: json, body: exact };
  for (const [response, cure] of [
    [await send("/", init), "before express.json()"],
    [await hono.request("/", init), "request.clone()"],
  ]) {
    expect(response.status).toBe(500);
    expect(await response.json()).toEqual({ code: "parsed_body", detail: expect.stringContaining(cure) });
  }
  expect(onError).toHaveBeenCalledTimes(2);
  expect(receive).not.toHaveBeenCalled();
});

test.each([
  ["express.raw", express.raw({ type: "*/*" }), exact],
  ["a verify hook", express.json({ verify: (request, _, bytes) => Object.assign(request, { rawBody: bytes }) }), exact],
  ["a parser of another type", express.urlencoded(), exact],
  ["express.json, with an empty body", express.json(), Buffer.alloc(0)],
])("the bytes are found behind %s", async (_, parser, body) => {
  const { receiver, receive } = setUp();
  const send = await serve(createServer(express().use(parser).post("/in", receiver.express)));
  expect((await send("/in", { headers: json, body })).status).toBe(202);
  expect(receive.mock.lastCall[0].body).toEqual(body);
});

test("one source's stalled bodies leave room for another's", async () => {
  const stored = async (_, readBody) => ({ status: 202, headers: {}, body: `${(await readBody()).length}` });
  const [slow, other] = ["slow", "other"].map((source) =>
    createReceiver(stored, { source, maxBytes: 25 * MIB, onError: () => {} }),
  );
  const post = (receiver, body) =>
    receiver.fetch(new Request("http://localhost/in", { method: "POST", duplex: "half", body }));
  const chunk = Buffer.alloc(24 * MIB);
  const streams = [];
  const stalled = () => new ReadableStream({ start: (stream) => streams.push(stream) && stream.enqueue(chunk) });
  const answers = Array.from({ length: 6 }, () => post(slow, stalled()));
  await setImmediate();
  expect((await post(other, Buffer.alloc(MIB))).status).toBe(202);
  for (const stream of streams) stream.error(new Error("gone"));
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([400, 400, 400, 503, 503, 503]);
  expect((await post(slow, Buffer.alloc(MIB))).status).toBe(202);
});

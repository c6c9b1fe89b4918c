import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { expect, test } from "vitest";
import { exportTraces } from "../../src/telemetry/otlp.ts";
import { newDatabase, scratchFolder, startNode } from "../support/harness.ts";
import { startServer } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { recordSpans, stripeSource } from "./support.ts";

const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";
const SENDER_SPAN = "b7ad6b7169203331";
const traceparent = `00-${TRACE_ID}-${SENDER_SPAN}-01`;
const MESSAGE = { eventType: "invoice.paid", payload: {} };

test("one trace runs from the sender through accept and each attempt to the receiver's handler", async () => {
  const spans = recordSpans();
  const sender = await startNode("sqlite");
  const consumer = await startNode("sqlite", { start: false });
  const secret = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;
  const source = await consumer.hooks.sources.create({ uid: "billing", provider: "standard-webhooks", secret });
  consumer.hooks.on("billing", "*", () => trace.getTracer("application").startSpan("own work").end());
  await consumer.hooks.start();
  await sender.endpoint(source.ingestUrl as string, { secret });
  const { body } = await sender.api("POST", "app/acme/msg", MESSAGE, { traceparent });
  await Promise.all([sender.attempted(1), consumer.attempted(1)]);

  const chain = [];
  for (let parent = SENDER_SPAN; chain.length < spans().length; ) {
    const child = spans().find((span) => span.parentSpanContext?.spanId === parent);
    chain.push(child);
    parent = child?.spanContext().spanId ?? "";
  }
  expect(chain).toMatchObject([
    { name: "accept", kind: SpanKind.PRODUCER, attributes: { "hookwright.message.id": body.id } },
    { name: "attempt", kind: SpanKind.CLIENT, attributes: { "http.response.status_code": 200 } },
    { name: "accept", attributes: { "hookwright.app.id": source.id } },
    { name: "handle", kind: SpanKind.CONSUMER },
    { name: "own work" },
  ]);
  expect(new Set(spans().map((span) => span.spanContext().traceId))).toEqual(new Set([TRACE_ID]));
});

test("in the library the caller's active span is the parent, and retries join its trace", async () => {
  const spans = recordSpans();
  const node = await startNode("sqlite");
  const receiver = await startReceiver(() => (receiver.requests.length === 1 ? 500 : 204));
  await node.endpoint(receiver.url, { retrySchedule: ["1ms"] });
  const caller = await trace.getTracer("application").startActiveSpan("checkout", async (span) => {
    await node.send();
    return span.spanContext();
  });
  await node.attempted(2);
  const [accept, ...attempts] = spans();
  expect(accept?.parentSpanContext?.spanId).toBe(caller.spanId);
  expect(attempts).toMatchObject([
    { status: { code: SpanStatusCode.ERROR }, attributes: { "error.type": "status" } },
    { status: { code: SpanStatusCode.UNSET }, parentSpanContext: { spanId: accept?.spanContext().spanId } },
  ]);
  expect(receiver.requests.map(({ headers }) => headers.traceparent)).toEqual(
    attempts.map((span) => `00-${caller.traceId}-${span.spanContext().spanId}-01`),
  );
});

test("a trace that its sender did not sample makes no span", async () => {
  const spans = recordSpans();
  const node = await startNode("sqlite", { start: false });
  const { post } = await stripeSource(node);
  node.hooks.on("stripe", "*", () => {});
  await node.hooks.start();
  await post({ headers: { traceparent: `00-${TRACE_ID}-${SENDER_SPAN}-00` } });
  await node.attempted(1);
  expect(spans()).toEqual([]);
});

test("without an SDK a valid traceparent is passed on, and an invalid one is dropped", async () => {
  const node = await startNode("sqlite");
  const receiver = await startReceiver();
  await node.endpoint(receiver.url);
  for (const [index, header] of [traceparent, `00-${"0".repeat(32)}-${SENDER_SPAN}-01`, "nonsense"].entries()) {
    await node.api("POST", "app/acme/msg", MESSAGE, { traceparent: header });
    await receiver.received(index + 1);
  }
  expect(receiver.requests.map(({ headers }) => headers.traceparent)).toEqual([traceparent, undefined, undefined]);
});

test("an untraced process loads neither OpenTelemetry nor prom-client", async () => {
  const listModules = `process.on("exit", () => console.log(Object.keys(require.cache).join("\\n")))`;
  const preload = join(scratchFolder(), "list-modules.cjs");
  writeFileSync(preload, listModules);
  const child = await startServer(await newDatabase("sqlite"), { NODE_OPTIONS: `--require "${preload}"` });
  const message = { eventType: "b", payload: {}, application: { name: "a", uid: "a" } };
  expect((await child.api("POST", "app/a/msg", message)).status).toBe(202);
  expect(await child.stop()).toBe(0);
  expect(child.output.stdout).toContain("better-sqlite3");
  expect(child.output.stdout).not.toMatch(/opentelemetry|prom-client/);
});

test.each([
  [undefined, "application/x-protobuf", Buffer.from(TRACE_ID, "hex")],
  ["http/json", "application/json", TRACE_ID],
])("the server exports OTLP (%s), and sends the last spans when it stops", async (protocol, type, traceId) => {
  const collector = await startReceiver(() => 200);
  const receiver = await startReceiver();
  const server = await startServer(await newDatabase("sqlite"), {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=payments",
    OTEL_SERVICE_NAME: "billing-hooks",
    OTEL_TRACES_SAMPLER: "parentbased_always_off",
  });
  await server.api("POST", "app", { name: "Acme", uid: "acme" });
  await server.api("POST", "app/acme/endpoint", { url: receiver.url });
  const sampled = await server.api("POST", "app/acme/msg", MESSAGE, { traceparent });
  const unsampled = await server.api("POST", "app/acme/msg", MESSAGE);
  await receiver.received(2);
  expect(await server.stop()).toBe(0);
  expect(collector.requests[0]).toMatchObject({
    path: "/v1/traces",
    headers: { "content-type": type, "x-team": "payments" },
  });
  const exported = Buffer.concat(collector.requests.map(({ body }) => body));
  for (const part of [traceId, "billing-hooks", "accept", "attempt", sampled.body.id]) {
    expect(exported.includes(part), String(part)).toBe(true);
  }
  expect(exported.includes(unsampled.body.id)).toBe(false);
});

test("a protocol that is not supported is named, unless tracing is off", async () => {
  const environment = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4317", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
  await expect(exportTraces(environment)).rejects.toThrow(/OTEL_EXPORTER_OTLP_PROTOCOL.*"grpc"/);
  for (const off of [{ OTEL_SDK_DISABLED: " TRUE" }, { OTEL_TRACES_EXPORTER: "none" }]) {
    await expect(exportTraces({ ...environment, ...off })).resolves.toBeTypeOf("function");
  }
});

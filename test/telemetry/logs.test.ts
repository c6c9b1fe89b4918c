import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { readableLine } from "../../src/telemetry/log-format.ts";
import { JumpingClock } from "../support/clock.ts";
import { scratchFolder, startNode } from "../support/harness.ts";
import { LIBRARY } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { capturedLog } from "./support.ts";

const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";

test("failures, dead letters and endpoint changes are logged with their ids; successes are not", async () => {
  const { log, lines, saying } = capturedLog("info");
  const node = await startNode("sqlite", { dependencies: { log } });
  const receiver = await startReceiver(({ path }) => (path.endsWith("bad") ? 500 : 204));
  const good = await node.endpoint(receiver.url);
  const bad = await node.endpoint(`${receiver.url}/bad`, { retrySchedule: ["1ms"] });
  const message = { eventType: "invoice.paid", data: {}, schemaVersion: "2", eventId: "order-1" };
  const traceparent = `00-${TRACE_ID}-b7ad6b7169203331-01`;
  const { body } = await node.api("POST", "app/acme/msg", message, { traceparent });
  await node.attempted(3);
  const ids = { messageId: body.id, endpointId: bad.id, eventId: "order-1", traceId: TRACE_ID, schemaVersion: "2" };
  expect(saying("attempt failed")).toMatchObject([{ ...ids, level: "warn", eventType: "invoice.paid", status: 500 }]);
  expect(saying("dead letter")).toMatchObject([{ ...ids, attempt: 2, cause: "status" }]);
  expect(saying("endpoint created")).toMatchObject([{ endpointId: good.id }, { endpointId: bad.id }]);
  expect(lines.filter(({ messageId }) => messageId)).toHaveLength(2);

  await node.hooks.endpoints.pause("acme", good.id);
  await node.send();
  await node.hooks.endpoints.update("acme", good.id, { disabled: true });
  expect(await until(() => saying("dead letters")[0])).toMatchObject({ endpointId: good.id, cause: "disabled" });
});

test("an outage's lines are bounded, and the next one says how many were left out", () => {
  const clock = new JumpingClock();
  const { log, saying } = capturedLog("info", clock);
  for (let index = 0; index < 1000; index++) log.warn({ index }, "attempt failed");
  log.warn("another matter");
  clock.advance(10_000);
  log.warn({ index: 1000 }, "attempt failed");
  expect(saying("attempt failed")).toHaveLength(51);
  expect(saying("attempt failed").at(-1)).toMatchObject({ index: 1000, suppressed: 950 });
  expect(saying("another matter")).toHaveLength(1);
});

test.each([
  "could not reach postgres://app:MARKER@db.example/hooks",
  "could not reach postgres://db.example/hooks?password=MARKER",
  "host=db password=MARKER refused",
  "POST https://hooks.example/ingest/api/v1/source/stripe/in/MARKER failed",
  "Authorization: Bearer MARKER",
  "bad key whsec_MARKER",
  `Unexpected token 'M', "{"card": MARKER}" is not valid JSON`,
])("an error's secrets are masked: %s", (message) => {
  const { log, lines } = capturedLog("info");
  const cause = Object.assign(new Error(message), { parameters: ["MARKER"] });
  log.error({ err: new Error(message, { cause }) }, "failed");
  expect(lines).toMatchObject([{ err: { message: expect.stringContaining("[redacted]"), stack: expect.any(Array) } }]);
  expect(JSON.stringify(lines)).not.toContain("MARKER");
});

test("on a terminal a line is readable, and users' text can neither move the cursor nor forge a line", () => {
  const entry = { level: "warn", time: "2027-01-31T12:00:00.000Z", msg: "attempt failed", status: 500 };
  expect(readableLine(JSON.stringify({ ...entry, eventType: "a\n\u001b[2J\u009b\u202e b" }), false)).toBe(
    '12:00:00.000 WARN  attempt failed status=500 eventType="a\\n\\u001b[2J\\u009b\\u202e b"\n',
  );
});

test("the library logs from a worker thread too", async () => {
  const inWorker = `import("${LIBRARY}").then(async ({ Hookwright }) => {
    const hooks = await Hookwright.open({ database: require("node:worker_threads").workerData });
    Hookwright.coreOf(hooks).log.error({}, "from a worker");
    await hooks.close();
  })`;
  const script = "new worker_threads.Worker(process.argv[1], { eval: true, workerData: process.argv[2] })";
  const { stderr } = await promisify(execFile)(process.execPath, [
    "-e",
    script,
    inWorker,
    join(scratchFolder(), "test.db"),
  ]);
  expect(stderr).toContain("from a worker");
});

describe("a process that logs megabytes ends normally when its stderr", () => {
  const script = `const { Hookwright } = await import("${LIBRARY}");
    const hooks = await Hookwright.open({ database: process.argv[1], logLevel: "debug" });
    const { log } = Hookwright.coreOf(hooks);
    for (let line = 0; line < 4000; line++) log.warn({ text: "x".repeat(1000) }, "noise");
    await hooks.close();`;
  function start(stderr: "pipe" | number) {
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, join(scratchFolder(), "test.db")], {
      stdio: ["ignore", "ignore", stderr],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, exited: once(child, "exit") };
  }

  test("is closed", async () => {
    const { child, exited } = start("pipe");
    child.stderr?.destroy();
    expect(await exited).toEqual([0, null]);
  });

  test("is never read", async () => {
    expect(await start("pipe").exited).toEqual([0, null]);
  });

  test("refuses every write", async () => {
    const readOnly = openSync(import.meta.filename, "r");
    onTestFinished(() => closeSync(readOnly));
    expect(await start(readOnly).exited).toEqual([0, null]);
  });
});

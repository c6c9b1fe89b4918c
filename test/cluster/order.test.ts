import { expect, test } from "vitest";
import { newDatabase } from "../support/harness.ts";
import { startServer } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { createEndpoint, drained, range, sendBatch } from "./support.ts";

const timeout = 400_000;

test("5,000 messages succeed in order through one failure in five and a kill of the node that serves them", {
  timeout,
}, async ({ annotate }) => {
  const database = await newDatabase("postgres");
  const env = { HOOKWRIGHT_LOG_LEVEL: "error" };
  const succeeded: number[] = [];
  const receiver = await startReceiver(({ body }) => {
    if (receiver.requests.length % 5 === 0) return 500;
    succeeded.push(JSON.parse(body.toString()).n);
    // With this request open, and the next node already waiting for the lease.
    if (succeeded.length === 2500) void ready.then(() => first.stop("SIGKILL"));
    else return 204;
  });

  // The first node is alone when the first message comes, so the endpoint's lease is its own.
  const first = await startServer(database, env);
  await createEndpoint(first, {
    url: receiver.url,
    ordered: true,
    retrySchedule: ["1ms", "1ms", "1ms"],
    timeout: "2m",
  });
  const startedAt = performance.now();
  await sendBatch(first, 100);
  const ready = receiver.received(1).then(async () => {
    const servers = [first, await startServer(database, env)];
    for (let from = 100; from < 5000; from += 100) await sendBatch(servers[(from / 100) % 2], 100, from);
  });
  await ready;
  await drained(database, timeout);

  expect(first.child.signalCode).toBe("SIGKILL");
  // Only the one whose answer the killed node never saw comes again.
  expect(succeeded).toEqual([...range(2500), ...range(5000).slice(2499)]);
  await annotate(`${receiver.requests.length} requests in ${Math.round(performance.now() - startedAt)} ms`);
});

import { measureDelivery, setUp } from "../harness/measure.js";
import { startServer } from "../harness/server.js";
import { quantile } from "../harness/summary.js";
import { machineTime } from "../harness/time.js";

const MESSAGES_PER_ORDER = 1000;

/** The application makes the calls itself, on the system's core, and takes the generator's place. */
async function setUpApplication(context, env) {
  const { apart, transaction, callers, backlog } = context.scenario;
  const rig = await setUp(context, { ...env, ...(apart && { BENCH_PART: "delivering" }) });
  const { ledger, server, tenants } = rig;
  const sender = apart ? await startServer(context, { ...env, BENCH_PART: "sending" }) : server;
  const send = (count, perSecond) =>
    sender.order("send", { first: ledger.expect(count), count, perSecond, tenants, transaction, callers });
  async function saturate(seconds) {
    for (const endsAt = performance.now() + seconds * 1000; performance.now() < endsAt; ) {
      await ledger.until(() => ledger.owed < backlog);
      await send(MESSAGES_PER_ORDER);
    }
  }
  return { ...rig, sender, send, generator: { saturate } };
}

async function latency({ ledger, send }, perSecond, seconds) {
  const first = ledger.expect(0);
  const arrivedAt = [];
  ledger.onDelivery = (message) => {
    arrivedAt[message - first] = machineTime();
  };
  const { callMs, committedAt } = await send(Math.ceil(perSecond * seconds), perSecond);
  await ledger.settled();
  const delays = arrivedAt.map((time, index) => time - committedAt[index]);
  return {
    "call p50 ms": quantile(callMs, 0.5),
    "commit to delivery p50 ms": quantile(delays, 0.5),
    "commit to delivery p99 ms": quantile(delays, 0.99),
  };
}

export const measureLibrary = (context) => measureDelivery(context, { setUp: setUpApplication, latency });

import { setTimeout as sleep } from "node:timers/promises";
import { secretOfKey } from "../signature.js";
import { Generator } from "./generator.js";
import { keyOf, Ledger } from "./ledger.js";
import { familyMegabytes, peakMegabytes, watchCore } from "./machine.js";
import { routes } from "./routes.js";
import { startServer } from "./server.js";
import { startSink } from "./sink.js";
import { quantile } from "./summary.js";

/** Time for a system to record its last results, so that one phase does not pay for the one before. */
const PAUSE_MS = 250;

async function inParallel(count, task) {
  let next = 0;
  const work = async () => {
    while (next < count) await task(next++);
  };
  await Promise.all(Array.from({ length: 64 }, work));
}

/** Starts the sink and the system, and makes the applications and endpoints through the API. */
export async function setUp(context, env = {}) {
  const { scenario } = context;
  const ledger = new Ledger(scenario);
  const sink = await startSink(ledger, context.folder);
  context.defer(sink.stop);
  const server = await startServer(context, { HOOKWRIGHT_EXTRA_CA: sink.certificatePath, ...env });

  const paths = new Array(scenario.applications);
  await inParallel(scenario.applications, async (application) => {
    paths[application] = await routes[scenario.route].create(server.post, `customer-${application}`);
  });
  await inParallel(scenario.applications * scenario.fanOut, (endpoint) =>
    server.post(paths[Math.floor(endpoint / scenario.fanOut)].endpoints, {
      url: sink.urlOf(endpoint),
      secret: secretOfKey(keyOf(endpoint)),
      ...scenario.endpoint,
    }),
  );

  const generator = new Generator(
    ledger,
    server,
    paths.map((path) => path.messages),
  );
  context.defer(() => generator.stop());
  await scenario.prepare?.({ ...context, ledger, sink, server });
  await generator.connect();
  return { ledger, sink, server, generator };
}

/** The clock runs from the first request to the last delivery, so a backlog left at the end is paid for. */
async function throughput({ ledger, generator }, cores, seconds) {
  const before = ledger.delivered;
  const [generatorCore, systemCore] = [watchCore(cores.generator), watchCore(cores.system)];
  const [startedAt, usage] = [performance.now(), process.cpuUsage()];
  await generator.saturate(seconds);
  await ledger.settled();
  const { user, system } = process.cpuUsage(usage);
  return {
    eventsPerSecond: ((ledger.delivered - before) * 1000) / (ledger.lastDeliveryAt - startedAt),
    systemCorePercent: systemCore(),
    generatorPercent: (user + system) / 10 / (performance.now() - startedAt),
    generatorCorePercent: generatorCore(),
  };
}

async function latency({ ledger, generator }, perSecond, seconds) {
  ledger.latencies = [];
  await generator.pace(perSecond, seconds);
  await ledger.settled();
  return { p50Ms: quantile(ledger.latencies, 0.5), p99Ms: quantile(ledger.latencies, 0.99) };
}

async function warmUp({ ledger, generator }, database, seconds) {
  // The planner's statistics are gathered half-way, under load, as autovacuum would gather them.
  await Promise.all([generator.saturate(seconds), sleep(seconds * 500).then(database.analyze)]);
  await ledger.settled();
  await sleep(PAUSE_MS);
}

/** The pauses that give a peer its best rate would spoil its latency, so it starts again without them. */
async function retuneForLatency(context, { server }, seconds) {
  await server.stop();
  const rig = await setUp(context, { BENCH_GOAL: "latency" });
  await warmUp(rig, {}, seconds);
  return rig;
}

/** HTTP accept, flushed commit, signed delivery. */
export async function measureDelivery(context) {
  const { system, scenario, database, cores } = context;
  const { seconds } = context.options;
  let rig = await setUp(context);
  await warmUp(rig, database, seconds / 2);

  const figures = {
    ...(await throughput(rig, cores, seconds)),
    serverMegabytes: peakMegabytes(rig.server.pid),
    ...(database.pid && { databaseMegabytes: familyMegabytes(database.pid) }),
    duplicates: rig.ledger.duplicates,
    refused: rig.ledger.refused,
  };
  if (!scenario.latencyRate) return figures;

  await sleep(PAUSE_MS);
  if (system.role === "peers") rig = await retuneForLatency(context, rig, seconds / 4);
  return { ...figures, ...(await latency(rig, scenario.latencyRate, seconds / 2)) };
}

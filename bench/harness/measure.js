import { setTimeout as sleep } from "node:timers/promises";
import { copiesOfTenants, ORIGINALS } from "./copies.js";
import { Generator } from "./generator.js";
import { endpointFields, Ledger } from "./ledger.js";
import { familyMegabytes, peakMegabytes, watchCore, watchCpu } from "./machine.js";
import { routes } from "./routes.js";
import { startServer } from "./server.js";
import { startSink } from "./sink.js";
import { quantile } from "./summary.js";

/** Time for a system to record its last results, so that one phase does not pay for the one before. */
const PAUSE_MS = 250;

export async function inParallel(count, task) {
  let next = 0;
  const work = async () => {
    while (next < count) await task(next++);
  };
  await Promise.all(Array.from({ length: 64 }, work));
}

export const scaled = (count, { scale }, unit = 1) => Math.max(1, Math.round((count * scale) / unit)) * unit;

export async function startReceivers(context, scenario) {
  const ledger = new Ledger(scenario);
  const sink = await startSink(ledger, context.folder);
  context.defer(sink.stop);
  return { ledger, sink };
}

/** Makes the applications and their endpoints through the API. */
export async function addTenants(context, { server, ledger, sink }, name = "customer") {
  const { applications, fanOut, route, endpoint: more, handlers } = ledger.scenario;
  const tenants = Array.from({ length: applications }, (_, number) => ({ uid: `${name}-${number}` }));
  const made = context.system.role === "hookwright" ? Math.min(applications, ORIGINALS) : applications;
  await inParallel(made, async (number) => {
    Object.assign(tenants[number], await routes[route].create(server.post, tenants[number].uid));
  });
  await inParallel(made * fanOut, async (endpoint) => {
    const tenant = tenants[Math.floor(endpoint / fanOut)];
    const url = sink.urlOf(endpoint);
    if (handlers && context.system.embedded) return server.order("handle", { source: tenant.uid, url });
    tenant.endpoint = (await server.post(tenant.endpoints, { ...endpointFields(endpoint, url), ...more })).id;
  });
  if (made === applications) return tenants;
  await context.database.execute(copiesOfTenants(context.database, name, sink.urlOf(""), applications));
  for (const tenant of tenants.slice(made)) tenant.messages = tenants[0].messages.replace(tenants[0].uid, tenant.uid);
  return tenants;
}

/** The applications of a stored history exist already, and only need to learn where the receivers are now. */
async function adoptTenants({ stored: { tenants } }, { server, sink }) {
  await inParallel(tenants.length, (number) => {
    const { endpoints, endpoint } = tenants[number];
    return server.call("PATCH", `${endpoints}/${endpoint}`, { url: sink.urlOf(number) });
  });
  return tenants;
}

export async function connectGenerator(context, { ledger, server, tenants }) {
  const paths = tenants.map(({ messages }) => messages);
  const generator = new Generator(ledger, server, paths);
  context.defer(() => generator.stop());
  await generator.connect();
  return generator;
}

/** Starts the receivers and the system, with its applications and endpoints, and connects the generator. */
export async function setUp(context, env = {}) {
  const rig = await startReceivers(context, { ...context.scenario });
  rig.server = await startServer(context, { HOOKWRIGHT_EXTRA_CA: rig.sink.certificatePath, ...env });
  rig.tenants = await (context.stored ? adoptTenants : addTenants)(context, rig);
  await context.scenario.prepare?.({ ...context, ...rig });
  rig.generator = await connectGenerator(context, rig);
  return rig;
}

/** The clock runs from the start of `load` to the last delivery, so a backlog left at the end is paid for. */
export async function throughput({ cores, database }, { ledger, server, sender }, load) {
  const bytes = await database.bytes?.();
  const before = ledger.delivered;
  const [generatorCore, systemCore] = [watchCore(cores.generator), watchCore(cores.system)];
  const nodes = [...new Set([server, sender ?? server])].map(({ pid }) => watchCpu(pid));
  const databaseCpu = database.pid && watchCpu(database.pid);
  const [startedAt, usage] = [performance.now(), process.cpuUsage()];
  await load();
  await ledger.settled();
  const { user, system } = process.cpuUsage(usage);
  const events = ledger.delivered - before;
  const figures = {
    eventsPerSecond: (events * 1000) / (ledger.lastDeliveryAt - startedAt),
    systemCorePercent: systemCore(),
    generatorPercent: (user + system) / 10 / (performance.now() - startedAt),
    generatorCorePercent: generatorCore(),
  };
  await sleep(PAUSE_MS);
  return {
    ...figures,
    serverMegabytes: peakMegabytes(server.pid),
    serverMicros: (nodes.reduce((sum, cpu) => sum + cpu(), 0) * 1000) / events,
    ...(database.pid && {
      databaseMegabytes: familyMegabytes(database.pid),
      databaseMicros: (databaseCpu() * 1000) / events,
    }),
    ...(bytes && { storedBytes: ((await database.bytes()) - bytes) / events }),
    duplicates: ledger.duplicates,
    refused: ledger.refused,
  };
}

export async function latency({ ledger, generator }, perSecond, seconds) {
  ledger.latencies = [];
  await generator.pace(perSecond, seconds);
  await ledger.settled();
  return { p50Ms: quantile(ledger.latencies, 0.5), p99Ms: quantile(ledger.latencies, 0.99) };
}

export async function warmUp({ ledger, generator }, database, seconds) {
  // The planner's statistics are gathered half-way, under load, as autovacuum would gather them.
  await Promise.all([generator.saturate(seconds), sleep(seconds * 500).then(database.analyze)]);
  await ledger.settled();
  await sleep(PAUSE_MS);
}

/** Accept, flushed commit, signed delivery. A case's own `setUp` and `latency` replace the way in. */
export async function measureDelivery(context, steps = { setUp, latency }) {
  const { system, scenario, database, seconds } = context;
  let rig = await steps.setUp(context);
  await warmUp(rig, database, seconds / 2);
  const figures = await throughput(context, rig, () => rig.generator.saturate(seconds));
  if (!scenario.latencyRate) return figures;

  if (system.role === "peers") {
    // The pauses that give a peer its best rate would spoil its latency, so it starts again without them.
    await Promise.all([rig.server.stop(), rig.sender?.stop()]);
    rig = await steps.setUp(context, { BENCH_GOAL: "latency" });
    await warmUp(rig, {}, seconds / 4);
  }
  return { ...figures, ...(await steps.latency(rig, scenario.latencyRate, seconds / 2)) };
}

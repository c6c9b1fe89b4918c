import { equal, ok } from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { isDead } from "../harness/history.js";
import { peakMegabytes } from "../harness/machine.js";
import {
  addTenants,
  connectGenerator,
  inParallel,
  latency,
  scaled,
  setUp,
  startReceivers,
  throughput,
} from "../harness/measure.js";
import { payloadHead } from "../harness/payloads.js";
import { startServer } from "../harness/server.js";

/** More than an endpoint is sent at first, so that each hangs with all that it may have, and has a backlog too. */
const MESSAGES_PER_HANGING_ENDPOINT = 40;

const tell = ({ server, tenants: [{ endpoints, endpoint }] }, action) =>
  server.post(`${endpoints}/${endpoint}/${action}`);

/** The messages were stored before the clock started, so the growth is not theirs. */
async function drain(context, rig, start) {
  const { storedBytes: _, ...figures } = await throughput(context, rig, start);
  return figures;
}

export async function measureDrain(context) {
  const rig = await setUp(context);
  await tell(rig, "pause");
  await rig.generator.fill(scaled(50_000 / context.scenario.messagesPerRequest, context.options));
  await context.database.analyze?.();
  equal(rig.ledger.delivered, 0, "a paused endpoint got messages");
  return drain(context, rig, () => tell(rig, "resume"));
}

export async function measureStoredDrain(context) {
  const rig = await setUp(context);
  rig.ledger.expect(context.stored.messages);
  await tell(rig, "resume");
  await rig.server.stop();
  rig.server = await startServer(context);
  return { ...(await drain(context, rig, () => {})), "start ms": rig.server.startMs };
}

export async function measureReplay(context) {
  const rig = await setUp(context);
  const { ledger, server } = rig;
  const { messages } = context.stored;
  ledger.expect(messages);
  for (let message = 0; message < messages; message++) if (!isDead(message)) ledger.pass(message);
  const figures = await drain(context, rig, () => server.post("/api/v1/dead-letter/replay", {}));
  equal(ledger.duplicates, 0, "the replay repeated a success");
  return figures;
}

/** Receivers that read a request and never answer. */
async function addHangingTenants(context, server, tail) {
  const sockets = new Set();
  const listener = createServer((socket) => {
    sockets.add(socket.resume());
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  });
  await once(listener.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  context.defer(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
  const sink = { urlOf: (endpoint) => `http://127.0.0.1:${listener.address().port}/hooks/${endpoint}` };
  const ledger = { scenario: { applications: scaled(1000, context.options), fanOut: 1, route: "batch" } };
  const tenants = await addTenants(context, { server, ledger, sink }, "hanging");
  const message = { eventType: "invoice.paid", payload: JSON.parse(payloadHead(0) + tail) };
  const messages = Array(MESSAGES_PER_HANGING_ENDPOINT).fill(message);
  await inParallel(tenants.length, (number) => server.post(tenants[number].messages, { messages }));
  return sockets;
}

/** The tenant that is behind has a slow receiver at first, and then one that takes all that the server can send. */
export async function measureIsolation(context) {
  const { scenario, stored, seconds } = context;
  const behind = await setUp(context);
  const { server } = behind;
  behind.ledger.expect(stored.messages);
  behind.ledger.scenario.receiverDelayMs = 200;
  const healthy = { server, ...(await startReceivers(context, { ...scenario, connections: 64 })) };
  healthy.tenants = await addTenants(context, healthy, "healthy");
  const hanging = await addHangingTenants(context, server, behind.ledger.tailOf(0));
  // Last, since making a thousand tenants beside a running backlog takes most of the case's time.
  await tell(behind, "resume");
  healthy.generator = await connectGenerator(context, healthy);
  const sockets = hanging.size;
  ok(sockets > 0, "no request was hanging");
  // Together the two phases outlast the request time-out, so they include the moment when the hanging requests fail.
  const slow = await latency(healthy, 200, seconds);
  behind.ledger.scenario.receiverDelayMs = 0;
  const [before, startedAt] = [behind.ledger.delivered, performance.now()];
  const fast = await latency(healthy, 200, seconds);
  behind.ledger.check();
  ok(behind.ledger.delivered > 0, "the tenant that is behind got nothing");
  return {
    ...slow,
    "p50 ms, backlog at full speed": fast.p50Ms,
    "p99 ms, backlog at full speed": fast.p99Ms,
    "backlog's events/s": ((behind.ledger.delivered - before) * 1000) / (performance.now() - startedAt),
    "hanging sockets": sockets,
    serverMegabytes: peakMegabytes(server.pid),
    duplicates: healthy.ledger.duplicates,
    refused: healthy.ledger.refused,
  };
}

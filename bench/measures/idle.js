import { setTimeout as sleep } from "node:timers/promises";
import { residentMegabytes, watchCpu } from "../harness/machine.js";
import { latency, setUp } from "../harness/measure.js";
import { startServer } from "../harness/server.js";

const SETTLING_MS = 3000;

export async function measureIdle(context) {
  const { database, seconds } = context;
  const first = await startServer(context);
  await first.stop();
  const rig = await setUp(context);
  await latency(rig, 200, 0.5);
  await sleep(SETTLING_MS);
  const [serverCpu, databaseCpu] = [rig.server.pid, database.pid].map((pid) => pid && watchCpu(pid));
  await sleep(seconds * 1000);
  const figures = {
    "first start ms": first.startMs,
    "start ms": rig.server.startMs,
    "idle CPU %": serverCpu() / 10 / seconds,
    ...(databaseCpu && { "db idle CPU %": databaseCpu() / 10 / seconds }),
    "idle MB": residentMegabytes(rig.server.pid),
  };
  // It must still be awake.
  return { ...figures, "next delivery ms": (await latency(rig, 1, 1)).p50Ms };
}

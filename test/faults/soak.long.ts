import { readdirSync, readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { DATABASES, newDatabase } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { startServer } from "../support/process.ts";
import { until } from "../support/until.ts";
import { Ledger } from "./ledger.ts";
import { type Gauge, judge } from "./levelness.ts";
import { ownPostgres } from "./stage.ts";
import { APPS, createEndpoints, Sender, startLedgerReceiver } from "./traffic.ts";

const MINUTES = Number(process.env.MINUTES ?? 20);
const RATE = Number(process.env.RATE ?? 500);
const SAMPLE_EVERY = 10_000;
/** The SDKs' idempotency keys live five minutes and are swept every two, so until then the database grows by right. */
const FILLING_MINUTES = 8;
const MOST_IN_FLIGHT = 64;

const GAUGES = {
  memoryMiB: { tolerance: 0.1 },
  descriptors: { tolerance: 0.25 },
  databaseMiB: { tolerance: 0.1 },
  deliveredPerSecond: { tolerance: 0.05, steady: true },
  // At a set rate, work that gets dearer would not show in the throughput.
  cpuMicrosPerEvent: { tolerance: 0.25 },
} satisfies Record<string, Gauge>;

const isDoomed = (n: number) => n % 2000 === 1;
const refuses = (n: number, refusals: number) => isDoomed(n) || (n % 50 === 0 && refusals === 0);

function usageOf(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return {
    cpuMicros: (Number(fields[11]) + Number(fields[12])) * 10_000,
    memoryMiB: Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  };
}

async function sizeOf(database: string) {
  if (!database.startsWith("postgres:")) return statSync(database).size + statSync(`${database}-wal`).size;
  return Number((await queryOnce(database, "select pg_database_size(current_database()) as size"))[0]?.size);
}

test.each(DATABASES)("%s stays level with retention on", async (kind) => {
  expect(MINUTES, "MINUTES must leave time to judge").toBeGreaterThan(FILLING_MINUTES);
  const database = kind === "sqlite" ? await newDatabase(kind) : (await ownPostgres()).url;
  const node = await startServer(database, {
    HOOKWRIGHT_RETENTION: "1m",
    HOOKWRIGHT_RETRY_SCHEDULE: "1s,2s",
    HOOKWRIGHT_LOG_LEVEL: "warn",
  });
  const ledger = new Ledger();
  await createEndpoints(node.url, (await startLedgerReceiver(ledger, refuses)).url);
  const sender = new Sender(ledger, [node.url]);

  const startedAt = performance.now();
  const elapsed = () => performance.now() - startedAt;
  const pace = setInterval(() => {
    const due = Math.min((elapsed() * RATE) / 1000, ledger.acknowledged + MOST_IN_FLIGHT);
    while (ledger.issued < due) void sender.send(APPS[ledger.issued % APPS.length] as string);
  }, 20);
  onTestFinished(() => clearInterval(pace));

  const samples: Array<Record<keyof typeof GAUGES, number>> = [];
  let last = { at: 0, delivered: 0, cpuMicros: 0 };
  while (elapsed() < MINUTES * 60_000) {
    await sleep(SAMPLE_EVERY);
    const { cpuMicros, ...usage } = usageOf(Number(node.child.pid));
    const now = { at: elapsed(), delivered: ledger.delivered, cpuMicros };
    const sample = {
      ...usage,
      databaseMiB: (await sizeOf(database)) / 2 ** 20,
      deliveredPerSecond: ((now.delivered - last.delivered) * 1000) / (now.at - last.at),
      cpuMicrosPerEvent: (cpuMicros - last.cpuMicros) / (now.delivered - last.delivered),
    };
    const shown = Object.entries(sample).map(([name, value]) => `${name}=${Math.round(value)}`);
    console.log(`${kind} ${Math.round(now.at / 1000)}s ${shown.join(" ")}`);
    if (now.at > FILLING_MINUTES * 60_000) samples.push(sample);
    last = now;
  }
  clearInterval(pace);

  const doomed = Array.from({ length: ledger.issued }).filter((_, n) => isDoomed(n)).length;
  await until(() => ledger.delivered === ledger.issued - doomed, 60_000);
  const verdicts = Object.entries(GAUGES).map(([name, gauge]) => {
    const values = samples.map((sample) => sample[name as keyof typeof GAUGES]);
    return { kind, name, ...judge(values, gauge) };
  });
  const { acknowledged, delivered, duplicates } = ledger;
  console.table(verdicts);
  console.log(kind, { acknowledged, delivered, doomed, duplicates, ...sender.tries }, node.output.stderr.slice(-2000));
  expect(verdicts.filter(({ level }) => !level)).toEqual([]);
  expect(ledger.violations).toEqual([]);
  expect(acknowledged, "the rate was kept").toBeGreaterThan(0.95 * RATE * MINUTES * 60);
});

import { setTimeout as sleep } from "node:timers/promises";
import { PgBoss } from "pg-boss";
import { batched, storedJob } from "./batches.js";
import { serve } from "./front.js";
import { send } from "./sender.js";
import {
  ATTEMPTS,
  databaseUrl,
  FIRST_RETRY_SECONDS,
  isDelivering,
  isOnlyDelivering,
  isOrdered,
  tuning,
} from "./settings.js";

const QUEUE = "deliveries";
const { batchSize, concurrency, insertPauseMs, fetchPauseMs, settlePauseMs } = tuning(
  { batchSize: 2000, concurrency: 4000, insertPauseMs: 1, fetchPauseMs: 100, settlePauseMs: 100 },
  {
    latency: { fetchPauseMs: 0, insertPauseMs: 0 },
    ordered: { fetchPauseMs: 0, settlePauseMs: 0 },
    slow: { concurrency: 8000 },
    "payload-20kb": { batchSize: 500, fetchPauseMs: 20 },
    "payload-1mb": { batchSize: 16, fetchPauseMs: 0 },
  },
);

const boss = new PgBoss({ connectionString: databaseUrl, schedule: false });
boss.on("error", console.error);
await boss.start();
await boss.createQueue(QUEUE, {
  policy: isOrdered ? "key_strict_fifo" : "standard",
  partition: true,
  retryLimit: ATTEMPTS - 1,
  retryDelay: FIRST_RETRY_SECONDS,
  retryBackoff: true,
});

// `work()` polls, and holds a whole batch for its slowest receiver. This loop is woken in-process and does neither.
let active = 0;
let isFetching = false;
let mayHaveJobs = false;

async function fetchJobs() {
  if (isFetching || !isDelivering) return;
  isFetching = true;
  while (mayHaveJobs && active + batchSize <= concurrency) {
    mayHaveJobs = false;
    const jobs = await boss.fetch(QUEUE, { batchSize });
    if (jobs.length === batchSize) mayHaveJobs = true;
    active += jobs.length;
    for (const job of jobs) send(job.data, (error) => (error ? fail : complete)([job.id]));
    if (fetchPauseMs > 0 && jobs.length < batchSize) await sleep(fetchPauseMs);
  }
  isFetching = false;
}

function wake() {
  mayHaveJobs = true;
  fetchJobs();
}

const settling = (method) =>
  batched(
    async (ids) => {
      await boss[method](QUEUE, ids);
      active -= ids.length;
      // The end of an ordered job frees the next.
      if (isOrdered) wake();
      else fetchJobs();
    },
    { pauseMs: settlePauseMs, maxItems: batchSize },
  );
const [complete, fail] = [settling("complete"), settling("fail")];

// For retries that have come due, and for jobs that another process adds.
setInterval(wake, isOnlyDelivering ? 10 : 1000);

const rowOf = (job) => ({ id: job.key, data: storedJob(job), singletonKey: isOrdered ? `${job.endpoint}` : undefined });
async function insertIn(client, job) {
  await boss.insert(QUEUE, [rowOf(job)], { db: { executeSql: (text, values) => client.query(text, values) } });
  return { afterCommit: wake };
}
serve(
  batched((jobs) => boss.insert(QUEUE, jobs.map(rowOf)).then(wake), { pauseMs: insertPauseMs }),
  insertIn,
);

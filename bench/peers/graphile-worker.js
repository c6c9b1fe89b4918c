import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { batched, storedJob } from "./batches.js";
import { serve } from "./front.js";
import { deliver } from "./sender.js";
import { ATTEMPTS, databaseUrl, isDelivering, isOrdered, tuning } from "./settings.js";

const { concurrency, localQueueSize, pollMs, insertPauseMs, fetchPauseMs, settlePauseMs } = tuning(
  { concurrency: 50, localQueueSize: 2000, pollMs: 2000, insertPauseMs: 1, fetchPauseMs: 100, settlePauseMs: 100 },
  {
    latency: { insertPauseMs: 0, fetchPauseMs: 0 },
    // The end of a job does not wake the next of its queue; only a poll does.
    ordered: { concurrency: 100, localQueueSize: 100, pollMs: 5, fetchPauseMs: 0, settlePauseMs: 0 },
    slow: { concurrency: 2000 },
    "payload-20kb": { localQueueSize: 500, fetchPauseMs: 20 },
    "payload-1mb": { localQueueSize: 16, fetchPauseMs: 0 },
  },
);
const refetchDelay = fetchPauseMs > 0 ? { durationMs: fetchPauseMs, threshold: localQueueSize - 1 } : undefined;

const shared = {
  // It would log a line for each job.
  logger: new Logger(() => () => {}),
  preset: {
    worker: {
      connectionString: databaseUrl,
      concurrentJobs: concurrency,
      pollInterval: pollMs,
      localQueue: { size: localQueueSize, refetchDelay },
      completeJobBatchDelay: settlePauseMs,
      failJobBatchDelay: settlePauseMs,
    },
  },
};
if (isDelivering) await run({ ...shared, noHandleSignals: true, parsedCronItems: [], taskList: { deliver } });
const utils = await makeWorkerUtils(shared);

const specOf = (job) => ({
  identifier: "deliver",
  payload: storedJob(job),
  job_key: job.key,
  max_attempts: ATTEMPTS,
  queue_name: isOrdered ? `endpoint-${job.endpoint}` : undefined,
});
// The SQL function behind `addJobs()`, which would also send every payload back.
const ADD_JOBS = `select count(*) from graphile_worker.add_jobs(
  array(select json_populate_recordset(null::graphile_worker.job_spec, $1::json)))`;
const addJobs = (client, jobs) =>
  client.query({ name: "add", text: ADD_JOBS, values: [JSON.stringify(jobs.map(specOf))] });
serve(
  batched((jobs) => utils.withPgClient((client) => addJobs(client, jobs)), { pauseMs: insertPauseMs }),
  (client, job) => addJobs(client, [job]),
);

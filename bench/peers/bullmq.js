import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { batched, storedJob } from "./batches.js";
import { serve } from "./front.js";
import { deliver } from "./sender.js";
import { ATTEMPTS, databaseUrl, FIRST_RETRY_SECONDS, isOrdered, tuning } from "./settings.js";

const { concurrency, autoPipelining, bulk } = tuning(
  { concurrency: 500, autoPipelining: true, bulk: true },
  {
    latency: { concurrency: 50, autoPipelining: false, bulk: false },
    ordered: { concurrency: 1, bulk: false },
    slow: { concurrency: 2000 },
    "payload-1mb": { concurrency: 16, autoPipelining: false, bulk: false },
  },
);

const connect = () => new Redis(databaseUrl, { maxRetriesPerRequest: null, enableAutoPipelining: autoPipelining });
const [producer, consumer] = [connect(), connect()];

function openQueue(name) {
  const queue = new Queue(name, {
    connection: producer,
    streams: { events: { maxLen: 100 } },
    // Completed jobs stay, or a repeated request's job id would no longer be known.
    defaultJobOptions: { attempts: ATTEMPTS, backoff: { type: "exponential", delay: FIRST_RETRY_SECONDS * 1000 } },
  });
  new Worker(name, (job) => deliver(job.data), { connection: consumer, concurrency });
  // A job id may not be all digits.
  const specOf = (job) => ({ name: "deliver", data: storedJob(job), opts: { jobId: `k${job.key}` } });
  if (bulk) return batched((jobs) => queue.addBulk(jobs.map(specOf)));
  return (jobs) => Promise.all(jobs.map(specOf).map(({ name, data, opts }) => queue.add(name, data, opts)));
}

if (isOrdered) {
  // Groups are a paid feature, so each endpoint gets a queue that runs one job at a time.
  const queues = [];
  const add = (job) => {
    queues[job.endpoint] ??= openQueue(`endpoint-${job.endpoint}`);
    return queues[job.endpoint]([job]);
  };
  serve((jobs) => Promise.all(jobs.map(add)));
} else {
  serve(openQueue("deliveries"));
}

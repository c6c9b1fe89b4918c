export const databaseUrl = process.env.HOOKWRIGHT_DATABASE;

/** The name of the case, or "latency" in a latency phase. */
const goal = process.env.BENCH_GOAL;
export const isOrdered = goal === "ordered";
export const isHandling = goal === "handlers";
/** Where another process delivers, this one only enqueues. */
export const isDelivering = process.env.BENCH_PART !== "sending";
export const isOnlyDelivering = process.env.BENCH_PART === "delivering";

/** Like Hookwright's default schedule: eight attempts, the second after five seconds. */
export const ATTEMPTS = 8;
export const FIRST_RETRY_SECONDS = 5;

/** The best values found, and what differs for some goals. To try others: BENCH_TUNING='{"concurrency":50}'. */
export const tuning = (values, byGoal) => ({
  ...values,
  ...byGoal[goal],
  ...JSON.parse(process.env.BENCH_TUNING ?? "{}"),
});

import { type AccessLogEntry, detached } from "./entry.ts";

export interface Counts {
  requests: number;
  /** Requests by HTTP status. */
  statuses: Record<number, number>;
  /** Undefined unless the log has `$request_time`. */
  slowestMs: number | undefined;
}

export interface AccessLogReport extends Counts {
  firstTime: number | undefined;
  lastTime: number | undefined;
  /** The busiest first. */
  paths: Array<Counts & { path: string }>;
  /** Requests with no readable path, and those to paths first seen when the list was full. */
  otherPaths: Counts;
  bucketMs: number;
  /** In order of time, aligned to UTC, without the empty ones. */
  buckets: Array<Counts & { start: number }>;
}

interface SummaryOptions {
  maxPaths?: number;
  /** Buckets begin a minute wide, and widen until there are no more than this. */
  maxBuckets?: number;
}

const minute = 60_000;
/** Each divides the next, so that buckets merge exactly. Beyond a day, widths double. */
const bucketWidths = [5, 15, 60, 360, 1440].map((minutes) => minutes * minute);
const longestPath = 256;

/** Tells deliveries from the page views and API reads in the same log. */
export function looksLikeWebhook({ method, path, webhookId }: AccessLogEntry): boolean {
  return (method ?? "POST") === "POST" || webhookId !== undefined || path?.endsWith("/in/{token}") === true;
}

/** Counts entries by path, status and time, in memory that does not grow with the log. */
export class AccessLogSummary {
  readonly #maxPaths: number;
  readonly #maxBuckets: number;
  readonly #paths = new Map<string, Tally>();
  readonly #otherPaths = new Tally();
  #buckets = new Map<number, Tally>();
  #bucketMs = minute;
  #firstTime = Number.POSITIVE_INFINITY;
  #lastTime = Number.NEGATIVE_INFINITY;

  constructor({ maxPaths = 10_000, maxBuckets = 48 }: SummaryOptions = {}) {
    this.#maxPaths = maxPaths;
    // Times on both sides of 1970 never share a bucket.
    this.#maxBuckets = Math.max(maxBuckets, 2);
  }

  add(entry: AccessLogEntry): void {
    this.#firstTime = Math.min(this.#firstTime, entry.time);
    this.#lastTime = Math.max(this.#lastTime, entry.time);
    this.#tallyOfPath(entry.path).add(entry.status, 1, entry.durationMs);
    this.#tallyOfTime(entry.time).add(entry.status, 1, entry.durationMs);
    while (this.#buckets.size > this.#maxBuckets) this.#widenBuckets();
  }

  report(): AccessLogReport {
    const total = new Tally();
    for (const tally of this.#buckets.values()) total.merge(tally);
    const paths = [...this.#paths].map(([path, tally]) => ({ path, ...tally.counts() }));
    const buckets = [...this.#buckets].map(([index, tally]) => ({ start: index * this.#bucketMs, ...tally.counts() }));
    return {
      ...total.counts(),
      firstTime: buckets.length > 0 ? this.#firstTime : undefined,
      lastTime: buckets.length > 0 ? this.#lastTime : undefined,
      paths: paths.sort((a, b) => b.requests - a.requests),
      otherPaths: this.#otherPaths.counts(),
      bucketMs: this.#bucketMs,
      buckets: buckets.sort((a, b) => a.start - b.start),
    };
  }

  #tallyOfPath(path: string | undefined): Tally {
    if (path === undefined) return this.#otherPaths;
    const key = path.length > longestPath ? `${path.slice(0, longestPath)}…` : path;
    const known = this.#paths.get(key);
    return known ?? (this.#paths.size < this.#maxPaths ? newTally(this.#paths, detached(key)) : this.#otherPaths);
  }

  #tallyOfTime(time: number): Tally {
    const index = Math.floor(time / this.#bucketMs);
    return this.#buckets.get(index) ?? newTally(this.#buckets, index);
  }

  #widenBuckets(): void {
    const [narrow, narrowMs] = [this.#buckets, this.#bucketMs];
    this.#bucketMs = bucketWidths.find((width) => width > narrowMs) ?? narrowMs * 2;
    this.#buckets = new Map();
    for (const [index, tally] of narrow) this.#tallyOfTime(index * narrowMs).merge(tally);
  }
}

function newTally<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  const tally = new Tally();
  tallies.set(key, tally);
  return tally;
}

class Tally {
  readonly #statuses = new Map<number, number>();
  #slowestMs: number | undefined;

  add(status: number, requests: number, durationMs: number | undefined): void {
    this.#statuses.set(status, (this.#statuses.get(status) ?? 0) + requests);
    if (durationMs !== undefined) this.#slowestMs = Math.max(this.#slowestMs ?? 0, durationMs);
  }

  merge(other: Tally): void {
    for (const [status, requests] of other.#statuses) this.add(status, requests, other.#slowestMs);
  }

  counts(): Counts {
    const requests = [...this.#statuses.values()].reduce((sum, count) => sum + count, 0);
    return { requests, statuses: Object.fromEntries(this.#statuses), slowestMs: this.#slowestMs };
  }
}

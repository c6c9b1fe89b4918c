import { LIMITS } from "../model/limits.ts";
import type { RetrySchedule } from "../model/records.ts";

const JITTER = 0.2;

export function waitsOf(schedule: RetrySchedule): readonly number[] {
  if (Array.isArray(schedule)) return schedule;
  const { first, factor, cap, attempts } = schedule;
  return Array.from({ length: attempts - 1 }, (_, retry) => Math.round(Math.min(cap, first * factor ** retry)));
}

/**
 * How long to wait after an attempt that failed `failures` times before, or undefined when it was the last.
 * `asked` is the receiver's Retry-After: it can lengthen the wait, up to a cap, but never shorten it.
 */
export function waitAfter(
  waits: readonly number[],
  failures: number,
  asked: number | undefined,
  fraction: number,
): number | undefined {
  const wait = waits[failures];
  if (wait === undefined) return undefined;
  const jittered = wait * (1 - JITTER + 2 * JITTER * fraction);
  return Math.ceil(Math.max(jittered, Math.min(asked ?? 0, LIMITS.retryAfter)));
}

/** No longer than the shortest wait that a first retry can have. */
export function probeInterval(waits: readonly number[]): number {
  return Math.min(waits[0] ?? 5000, 30_000) * (1 - JITTER);
}

import type { Key } from "../model/ids.ts";
import type { AttemptResult } from "./job.ts";

const FIRST_SIZE = 32;
const LARGEST_SIZE = 512;
/** Failures of this many different messages, with no success between, point at the endpoint and not at a message. */
const RUN = 5;

function isOverload({ status, cause }: AttemptResult): boolean {
  return cause === "timeout" || cause === "connection" || status === 429 || (status >= 502 && status <= 504);
}

/**
 * How many requests one endpoint may have in flight. It grows with each success and halves on overload or on a run of
 * failures. At zero the breaker is open. Slow start, back-pressure and recovery are all this one number.
 */
export class Window {
  size: number;
  /** Successes since the last failure. */
  streak = 0;
  /** Counts the halvings. Requests that began before one were sent at the old size, so they don't halve it again. */
  round = 0;
  readonly #failing = new Set<Key>();

  constructor(open = false) {
    this.size = open ? 0 : FIRST_SIZE;
  }

  get open(): boolean {
    return this.size === 0;
  }

  /** The latest answer was a success. */
  get proven(): boolean {
    return this.streak > 0;
  }

  /** The latest answer was a failure. */
  get failing(): boolean {
    return this.open || this.#failing.size > 0;
  }

  record(result: AttemptResult, message: Key, round: number): void {
    this.streak = result.cause === undefined ? this.streak + 1 : 0;
    if (this.proven) {
      if (this.size < LARGEST_SIZE) this.size++;
      if (this.#failing.size > 0) this.#failing.clear();
      return;
    }
    if (this.open) return;
    const isNew = !this.#failing.has(message);
    this.#failing.add(message);
    if (isNew && this.#failing.size >= RUN) this.#halve(0);
    else if (isOverload(result) && round === this.round) this.#halve(1);
  }

  #halve(least: number): void {
    this.size = Math.max(least, this.size >> 1);
    this.round++;
  }
}

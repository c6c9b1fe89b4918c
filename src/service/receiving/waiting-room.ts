import { LRUCache } from "lru-cache";
import type { Clock } from "../../model/clock.ts";
import type { Key } from "../../model/ids.ts";
import { SECOND } from "../../model/units.ts";

interface Waiter {
  messageKey: Key;
  since: number;
}

/** One resource's waiters, by sequence number and in the order of their coming. */
interface Line {
  waiters: Map<bigint, Waiter>;
  lowest: bigint;
}

const MOST_RESOURCES = 100_000;
const SHORTEST_LOOK = 50;
const LONGEST_LOOK = 5 * SECOND;

/**
 * One handler's actions that wait for their predecessors. They wait in the queue; this only remembers since when. The
 * wait begins at an event's first turn and not at its arrival, so that a backlog is put in order too.
 */
export class WaitingRoom {
  readonly #byResource = new LRUCache<string, Line>({ max: MOST_RESOURCES });

  constructor(
    private readonly clock: Clock,
    private readonly wait: number,
  ) {}

  /** For an event whose predecessor is missing: milliseconds until its next look, or 0 when it is to run anyway. */
  delayOf(resource: string, sequence: bigint, expected: bigint, messageKey: Key): number {
    const now = this.clock.elapsed();
    const line = this.#byResource.get(resource) ?? { waiters: new Map<bigint, Waiter>(), lowest: sequence };
    this.#byResource.set(resource, line);
    const own = line.waiters.get(sequence) ?? { messageKey, since: now };
    line.waiters.set(sequence, own);
    if (sequence < line.lowest) line.lowest = sequence;
    if (line.lowest < expected || !line.waiters.has(line.lowest)) {
      line.lowest = sequence;
      for (const other of line.waiters.keys()) {
        // Below `expected` are those that another node has run.
        if (other < expected) line.waiters.delete(other);
        else if (other < line.lowest) line.lowest = other;
      }
    }
    const [oldest = own] = line.waiters.values();
    // When a wait ends, the lowest goes first and the rest follow it. They wait as long again for that, at most.
    const left = (sequence === line.lowest ? oldest.since + this.wait : own.since + 2 * this.wait) - now;
    if (left <= 0) return 0;
    return Math.min(left, Math.max(SHORTEST_LOOK, Math.min((now - own.since) / 2, LONGEST_LOOK)));
  }

  find(resource: string, sequence: bigint): Key | undefined {
    return this.#byResource.get(resource)?.waiters.get(sequence)?.messageKey;
  }

  /** After an event has been handled. */
  leave(resource: string, sequence: bigint): void {
    const line = this.#byResource.get(resource);
    if (!line?.waiters.delete(sequence)) return;
    if (line.waiters.size === 0) this.#byResource.delete(resource);
    else if (line.lowest === sequence) line.lowest++;
  }
}

import { type Key, keyAt, timeOfKey } from "../../model/ids.ts";
import { Loop } from "../../model/loop.ts";
import { HOUR, MINUTE } from "../../model/units.ts";
import type { Backfill, DeclaredConfig } from "../../store/operations/handlers.ts";
import type { HandlerRecord } from "../../store/schema/receiving.ts";
import type { Core } from "../core.ts";

/**
 * An event that was routed just before a registration may commit just after it, and another node's clock may differ.
 * So the events this near to the registration are looked at again, at growing intervals, until this long after it.
 */
const SETTLING = 2 * MINUTE;
const SHORTEST_PAUSE = 250;

interface Search {
  backfill: Backfill;
  patterns: string[];
  after: Key | null;
  /** When the present pass began, or when the next one will. */
  passAt: number;
}

/** Gives newly registered handlers the matching events that no handler has had. A crash costs it one slice. */
export class Backfiller {
  readonly #searches = new Map<number, Search>();
  readonly #loop: Loop;

  constructor(private readonly core: Core) {
    const onError = (error: unknown): void => core.log.warn({ err: error }, "could not hand over earlier events");
    this.#loop = new Loop(core.clock, () => this.#step(), onError);
  }

  add({ endpointKey, appKey, since, declared, filledTo, filled }: HandlerRecord): void {
    if (filled) return;
    const { eventTypes: patterns }: DeclaredConfig = JSON.parse(declared);
    const backfill = { endpointKey, appKey, since };
    this.#searches.set(endpointKey, { backfill, patterns, after: filledTo, passAt: this.core.clock.now() });
    this.#loop.start();
    this.#loop.wake();
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }

  async #step(): Promise<number> {
    const { clock } = this.core;
    for (const search of this.#searches.values()) if (search.passAt <= clock.now()) await this.#advance(search);
    return Math.min(HOUR, ...[...this.#searches.values()].map(({ passAt }) => passAt - clock.now()));
  }

  async #advance(search: Search): Promise<void> {
    const { store, clock, dispatcher } = this.core;
    const { backfill, patterns, after, passAt } = search;
    const registeredAt = timeOfKey(backfill.since);
    const [settledTo, before] = [keyAt(registeredAt - SETTLING), keyAt(registeredAt + SETTLING)];
    const { keys, last } = await store.read("findEarlierEvents", { ...backfill, patterns, after, before });
    const filled = last === undefined && passAt >= registeredAt + SETTLING ? 1 : 0;
    const filledTo = last !== undefined && last < settledTo ? last : settledTo;
    if (keys.length > 0 || filled || after === null || after < settledTo) {
      const { result: isWanted } = await store.write("backfillHandler", { ...backfill, keys, filledTo, filled });
      if (keys.length > 0) dispatcher.wake();
      if (filled || !isWanted) this.#searches.delete(backfill.endpointKey);
    }
    search.after = last ?? settledTo;
    if (last === undefined) search.passAt = clock.now() + Math.max(SHORTEST_PAUSE, clock.now() - registeredAt);
  }
}

import type { EndedAt } from "../model/events.ts";
import { type Key, keyAt } from "../model/ids.ts";
import { Loop } from "../model/loop.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../model/units.ts";
import type { Result } from "../store/store.ts";
import { type DeadLetterGroup, expiringAlert } from "./alert-shapes.ts";
import { Alerter } from "./alerter.ts";
import type { Background, Core } from "./core.ts";

/** Yields after each slice. */
type Round = AsyncGenerator<void, void>;

interface Chore {
  /** From the start of one round to the start of the next. */
  every: number;
  begin(): Round;
  round?: Round;
  dueAt?: number;
}

const LONGEST_REST = 250;

/**
 * Deletes what is past its age, and what deleted applications and endpoints held. One node does it, a slice of each
 * chore in turn, and rests as long as a slice took, so that a commit never waits for more than one.
 */
export class Retention implements Background {
  readonly #loop: Loop;
  readonly #period: number;
  readonly #interval: number;
  readonly #chores: Chore[];
  /** Every message up to this key has been deleted or kept back. */
  #agedTo: Key = 0n;
  #rewindAt = 0;
  #announceAt = 0;

  constructor(private readonly core: Core) {
    this.#period = core.settings.retention;
    this.#interval = Math.max(SECOND / 2, Math.min(MINUTE / 2, this.#period / 10));
    this.#chores = [
      { every: this.#interval, begin: () => this.#ageMessages() },
      { every: this.#interval, begin: () => this.#expirePayloads() },
      { every: this.#interval, begin: () => this.#purgeApplications() },
      { every: Math.min(HOUR, this.#period), begin: () => this.#tidy() },
    ];
    const onError = (error: unknown): void => core.log.warn({ err: error }, "retention could not go on");
    this.#loop = new Loop(core.clock, () => this.#step(), onError);
  }

  start(): void {
    this.#loop.start(this.#interval);
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }

  async #step(): Promise<number> {
    const { clock, dispatcher } = this.core;
    if (!dispatcher.membership.maySend) return SECOND / 4;
    if (!(await dispatcher.membership.holds("retention"))) {
      for (const chore of this.#chores) chore.round = undefined;
      return this.#interval;
    }
    const startedAt = clock.elapsed();
    const chore = this.#chores.find(({ round, dueAt = 0 }) => round || dueAt <= startedAt);
    if (!chore) return Math.min(...this.#chores.map(({ dueAt = 0 }) => dueAt)) - startedAt;
    this.#chores.push(...this.#chores.splice(this.#chores.indexOf(chore), 1));
    if (!chore.round) {
      chore.round = chore.begin();
      chore.dueAt = startedAt + chore.every;
    }
    // A round that threw is over too, and begins again in its time.
    if ((await chore.round.next()).done) chore.round = undefined;
    return Math.min(LONGEST_REST, Math.ceil(clock.elapsed() - startedAt));
  }

  async *#ageMessages(): Round {
    const { store, clock, keys } = this.core;
    const period = this.#period;
    // A long transaction's message can be committed behind the point that was reached.
    if (clock.elapsed() >= this.#rewindAt) {
      this.#agedTo = 0n;
      this.#rewindAt = clock.elapsed() + Math.min(DAY, Math.max(period, MINUTE));
    }
    const before = keyAt(clock.now() - period);
    while (before > this.#agedTo) {
      const { result } = await store.write("ageMessages", { after: this.#agedTo, before, period, key: keys.next() });
      this.#announce(result.ended);
      if (result.last === undefined) break;
      this.#agedTo = result.last;
      yield;
    }
    for (let more = true; more; yield) {
      const { result } = await store.write("reviewKept", { period, key: keys.next() });
      this.#announce(result.ended);
      more = result.more;
    }
    if (clock.elapsed() >= this.#announceAt) yield* this.#alertDeadLetters();
  }

  /** Their last period begins only once the alert is on disk. A steady trickle of them is gathered for a day. */
  async *#alertDeadLetters(): Round {
    const { store, clock } = this.core;
    const groups = new Map<number, DeadLetterGroup>();
    for (let after: Key | undefined = 0n; after !== undefined; yield) {
      const slice: Result<"countUnannounced"> = await store.read("countUnannounced", after);
      if (after === 0n && slice.last === undefined) return;
      for (const group of slice.groups) {
        groups.set(group.endpoint.key, { ...group, count: group.count + (groups.get(group.endpoint.key)?.count ?? 0) });
      }
      after = slice.last;
    }
    const removeAt = clock.now() + this.#period;
    const announced = [...groups.values()].filter(({ app }) => app.kind !== "alerts");
    await this.core.one(Alerter).raise(announced.map((group) => expiringAlert(group, clock.now(), removeAt)));
    for (let after: Key | undefined = 0n; after !== undefined; yield) {
      ({ result: after } = await store.write("markAnnounced", { after, removeAt }));
    }
    this.#announceAt = clock.elapsed() + Math.min(DAY, this.#period / 10);
  }

  async *#expirePayloads(): Round {
    while ((await this.core.store.write("expirePayloads", null)).result) yield;
  }

  async *#purgeApplications(): Round {
    const { store, revisions, keys } = this.core;
    let appKey = await store.read("nextDeletedApplication", 0);
    while (appKey !== undefined) {
      for (let more = true, after = 0n; more; yield) {
        const { result } = await revisions.write("purgeApplication", { appKey, after, key: keys.next() });
        this.#announce(result.ended);
        ({ more, after } = result);
      }
      appKey = await store.read("nextDeletedApplication", appKey);
    }
  }

  async *#tidy(): Round {
    const { store } = this.core;
    while ((await store.write("removeLeftovers", this.#period)).result) yield;
    for (let after: number | undefined = 0; after !== undefined; yield) {
      const unused: Result<"findUnusedEndpoints"> = await store.read("findUnusedEndpoints", after);
      if (unused.keys.length > 0) await store.write("removeEndpoints", unused.keys);
      after = unused.last;
    }
  }

  #announce(ended: EndedAt[]): void {
    for (const ending of ended) this.core.events.emit("ended", ending);
  }
}

import type { EndpointEvent } from "../model/events.ts";
import { Loop } from "../model/loop.ts";
import { HOUR, MINUTE, SECOND } from "../model/units.ts";
import type { DueChallenge } from "../store/operations/ownership.ts";
import { trySpend } from "./allowances.ts";
import type { Background, Core } from "./core.ts";
import { type ChallengeResult, markProved, sendChallenge } from "./proofs.ts";

/** A receiver often learns its secret only after the endpoint is made, so the first challenge may come too early. */
const WAITS = [10 * SECOND, MINUTE, 10 * MINUTE, HOUR];
const AT_ONCE = 32;
/** After this, a challenge whose node never reported is due again. */
const TAKEN_FOR = MINUTE;
/** How soon it finds what a node that has since gone left behind. */
const IDLE_INTERVAL = 30 * SECOND;

/** Challenges each new or changed URL that needs proof. The schedule is in the database, so any node carries it on. */
export class Challenger implements Background {
  readonly #loop: Loop;
  readonly #tasks = new Set<Promise<void>>();
  /** Each ends the wait for one answer. */
  readonly #waits = new Set<(nothing: undefined) => void>();
  #challenging = 0;
  #looks = 0;
  #stopped = false;

  constructor(private readonly core: Core) {
    this.#loop = new Loop(core.clock, () => this.#step(), this.#warn);
  }

  start(): void {
    this.core.events.on("endpoint", this.#onEndpoint);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.core.events.off("endpoint", this.#onEndpoint);
    await this.rest();
    for (const giveUp of this.#waits) giveUp(undefined);
    await Promise.all(this.#tasks);
  }

  /** Sends the challenges that are due. */
  look(): void {
    if (this.#stopped) return;
    this.#looks++;
    this.#loop.start(IDLE_INTERVAL);
    this.#loop.wake();
  }

  /** Takes no further challenge until the next `look`. */
  rest(): Promise<void> {
    return this.#loop.stop();
  }

  readonly #warn = (error: unknown): void => this.core.log.warn({ err: error }, "could not challenge an endpoint");

  readonly #onEndpoint = ({ endpoint }: EndpointEvent): void => {
    const { key: endpointKey, url, unverified, disabledReason, deletedAt } = endpoint;
    if (!unverified || disabledReason !== null || deletedAt !== null) return;
    this.#track(this.core.store.write("beginProof", { endpointKey, url, dueAt: this.core.clock.now() }));
  };

  #track(work: Promise<unknown>): void {
    const task = work.catch(this.#warn).then(() => {
      this.#tasks.delete(task);
      this.look();
    });
    this.#tasks.add(task);
  }

  async #step(): Promise<number> {
    const { store, clock, dispatcher } = this.core;
    if (this.#challenging === AT_ONCE) return IDLE_INTERVAL;
    const looks = this.#looks;
    const wait = ((await store.read("nextChallengeAt", null)) ?? Number.POSITIVE_INFINITY) - clock.now();
    if (wait > 0 && dispatcher.stopping && looks === this.#looks) void this.rest();
    if (wait > 0) return Math.min(wait, IDLE_INTERVAL);
    const limit = AT_ONCE - this.#challenging;
    const { result } = await store.write("takeChallenges", { limit, until: clock.now() + TAKEN_FOR });
    this.#challenging += result.length;
    for (const due of result) this.#track(this.#challenge(due).finally(() => this.#challenging--));
    return SECOND;
  }

  async #challenge({ appKey, tries, ...proof }: DueChallenge): Promise<unknown> {
    const { store, clock, revisions, routes, random } = this.core;
    const postpone = (wait: number): Promise<unknown> =>
      store.write("updateProof", { ...proof, dueAt: clock.now() + Math.ceil(wait) });
    await revisions.refresh();
    const route = await routes.endpoint(appKey, proof.endpointKey);
    if (route?.record.url !== proof.url || !route.record.unverified || route.record.disabledReason !== null) {
      return store.write("endProof", proof);
    }
    const wait = await trySpend(this.core, "challenges", route.record);
    // Spread out, because many endpoints that were made together wait for the same allowance.
    if (wait > 0) return postpone(wait + random.fraction() * MINUTE);
    const result = await this.#unlessStopped(() => sendChallenge(this.core, route));
    if (!result) return postpone(0);
    if (result.passed) return markProved(this.core, route);
    const now = clock.now();
    const next = WAITS[tries];
    const dueAt = next === undefined ? null : now + next;
    return store.write("updateProof", { ...proof, tries: tries + 1, dueAt, challengedAt: now, detail: result.detail });
  }

  /** A shutdown does not wait for a URL that hangs. */
  async #unlessStopped(send: () => Promise<ChallengeResult>): Promise<ChallengeResult | undefined> {
    if (this.#stopped) return undefined;
    return new Promise((resolve, reject) => {
      this.#waits.add(resolve);
      send()
        .then(resolve, reject)
        .finally(() => this.#waits.delete(resolve));
    });
  }
}

/** Makes a delivering process the one that retries, so that a process which only accepts keeps no timer. */
export class ChallengeRetries implements Background {
  constructor(private readonly core: Core) {}

  start(): void {
    this.core.one(Challenger).look();
  }

  stop(): Promise<void> {
    return this.core.one(Challenger).rest();
  }
}

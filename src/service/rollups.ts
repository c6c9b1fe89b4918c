import { withDeadline } from "../model/deadline.ts";
import type { AttemptEvent } from "../model/events.ts";
import { Loop } from "../model/loop.ts";
import { ALERTS_APP, OUTCOME, type Outcome } from "../model/records.ts";
import { DAY, MINUTE, SECOND } from "../model/units.ts";
import type { Measures } from "../store/schema/rollups.ts";
import { Backlog, INSTALLATION } from "./backlog.ts";
import type { Background, Core } from "./core.ts";
import { KEPT_FOR, rowsOf, SPANS, startOf, Tallies } from "./tallies.ts";

const FLUSH_EVERY = 3 * SECOND;
/** With more subjects than this, each waits its turn and is written less often, but at least once a step. */
const TALLIES_PER_WRITE = 200;
const SAMPLE_EVERY = 25 * SECOND;
const PAUSE = 50;
const CLOSING_PATIENCE = 3 * SECOND;
const EXPIRED_PER_WRITE = 2000;

function countOutcome(tally: Measures, outcome: Outcome | null, count: number): void {
  if (outcome === OUTCOME.succeeded) tally.delivered += count;
  else if (outcome === OUTCOME.dead) tally.dead += count;
}

function countAttempt(tally: Measures, { endpoint, attempt, delayMs }: AttemptEvent): void {
  if (attempt.cause !== null) tally.failed++;
  countOutcome(tally, attempt.outcome, 1);
  // A consumer's acknowledgement has no duration.
  if (endpoint.kind === "pull") return;
  tally.attempts++;
  tally.durationMs += attempt.durationMs;
  tally.delayMs += Math.round(delayMs);
  if (attempt.durationMs > tally.longestMs) tally.longestMs = attempt.durationMs;
}

/** Counts what this process does, for the overview, and adds it to what the other nodes have stored. */
export class Rollups implements Background {
  readonly #installation = new Tallies(SPANS.installation);
  readonly #subjects = new Tallies(SPANS.subject);
  readonly #flushing: Loop;
  readonly #sampling: Loop;
  readonly #expiring: Loop;
  /** With nothing to store, the loop sleeps. The next event wakes it, and it first gathers for a while. */
  #resting = false;
  #woken = false;

  constructor(private readonly core: Core) {
    const loop = (step: () => Promise<number>): Loop =>
      new Loop(core.clock, step, (error) => core.log.warn({ err: error }, "could not update the overview"));
    this.#flushing = loop(() => this.#flushSome());
    this.#sampling = loop(() => this.#sampleBacklog());
    this.#expiring = loop(() => this.#expire());
  }

  start(): void {
    const { events, clock } = this.core;
    events.on("accepted", (app, _message, endpoints) => {
      const now = clock.now();
      this.#whole(app.key, now).accepted++;
      if (app.key !== ALERTS_APP.key) this.#subjects.of(app.key, 0, now).accepted++;
      for (const { record } of endpoints) this.#subjects.of(app.key, record.key, now).accepted++;
    });
    events.on("attempted", (event) => this.#count(event.app.key, event.endpoint.key, countAttempt, event));
    events.on("ended", ({ appKey, endpointKey, outcome, count }) =>
      this.#count(appKey, endpointKey, (tally) => countOutcome(tally, outcome, count), undefined),
    );
    events.on("incident", (kind, app) => {
      if (app && (kind === "signature_failure" || kind === "stale_timestamp"))
        this.#count(app.key, 0, (tally) => tally.rejected++, undefined);
    });
    this.#flushing.start(FLUSH_EVERY);
    this.#sampling.start(SAMPLE_EVERY);
    this.#expiring.start(MINUTE);
  }

  async stop(): Promise<void> {
    const { clock, log } = this.core;
    this.core.one(Backlog).close();
    const stopped = Promise.all([this.#flushing, this.#sampling, this.#expiring].map((loop) => loop.stop()));
    const flushed = stopped.then(() => this.flush());
    await withDeadline(clock, CLOSING_PATIENCE, flushed).catch((error: unknown) =>
      log.warn({ err: error }, "the overview will lack the latest counts"),
    );
  }

  /** Stores everything that has been counted. */
  async flush(): Promise<void> {
    while (this.#installation.size + this.#subjects.size > 0) await this.#write();
  }

  /** The tally that an application's events add up in. Alerts are no part of the installation's traffic. */
  #whole(appKey: number, now: number): Measures {
    if (this.#resting) {
      this.#resting = false;
      this.#woken = true;
      this.#flushing.wake();
    }
    return appKey === ALERTS_APP.key ? this.#subjects.of(appKey, 0, now) : this.#installation.of(0, 0, now);
  }

  #count<Event>(appKey: number, endpointKey: number, add: (tally: Measures, event: Event) => void, event: Event): void {
    const now = this.core.clock.now();
    add(this.#whole(appKey, now), event);
    if (appKey !== ALERTS_APP.key) add(this.#subjects.of(appKey, 0, now), event);
    if (endpointKey !== 0) add(this.#subjects.of(appKey, endpointKey, now), event);
  }

  async #flushSome(): Promise<number> {
    if (this.#woken) {
      this.#woken = false;
      return FLUSH_EVERY;
    }
    this.#resting = this.#installation.size + this.#subjects.size === 0;
    if (this.#resting) return DAY;
    await this.#write();
    return this.#subjects.overdue ? PAUSE : FLUSH_EVERY;
  }

  async #write(): Promise<void> {
    const whole = this.#installation.take(TALLIES_PER_WRITE);
    const parts = this.#subjects.take(TALLIES_PER_WRITE);
    try {
      await this.core.store.write("addRollups", rowsOf([...whole, ...parts]));
    } catch (error) {
      this.#installation.putBack(whole);
      this.#subjects.putBack(parts);
      throw error;
    }
  }

  async #sampleBacklog(): Promise<number> {
    const { clock, store } = this.core;
    const span = SPANS.installation;
    const [minute] = await store.read("readRollups", { ...INSTALLATION, span, starts: [startOf(clock.now(), span)] });
    // Whichever process comes first in a minute does it for all.
    if (minute?.backlog) return SAMPLE_EVERY;
    const { shares } = await this.core.one(Backlog).census();
    const now = clock.now();
    // Every census starts from nothing, and the tallies keep the largest.
    const sizes = new Map<Measures, number>();
    for (const { appKey, endpointKey, size, owedSince } of shares.values()) {
      if (appKey === null) continue;
      const add = (tally: Measures): void => {
        const sum = (sizes.get(tally) ?? 0) + size;
        sizes.set(tally, sum);
        tally.backlog = Math.max(tally.backlog, sum);
        tally.backlogAgeMs = Math.max(tally.backlogAgeMs, Math.round(now - owedSince));
      };
      this.#count(appKey, endpointKey, add, undefined);
    }
    return SAMPLE_EVERY;
  }

  async #expire(): Promise<number> {
    const { store, clock } = this.core;
    for (const [span, keptFor] of KEPT_FOR) {
      const start = await store.read("oldestRollup", span);
      if (start === undefined || start >= clock.now() - keptFor) continue;
      await store.write("expireRollups", { span, start, limit: EXPIRED_PER_WRITE });
      return PAUSE;
    }
    return 5 * MINUTE;
  }
}

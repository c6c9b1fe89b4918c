import type { Clock, Timer } from "../model/clock.ts";
import { unavailable } from "../model/errors.ts";
import type { Events } from "../model/events.ts";
import type { KeySource } from "../model/ids.ts";
import { LIMITS } from "../model/limits.ts";
import { SCOPES } from "../model/scopes.ts";
import { MIB } from "../model/units.ts";
import type { Ahead, CommitOutcome } from "../store/commit.ts";
import type { Store } from "../store/store.ts";
import type { Log } from "../telemetry/log.ts";
import { Alarm } from "./alarm.ts";
import { type Acceptance, commitOf, orderKeyOf, type RoutedMessage, type Settlement } from "./commit-rows.ts";
import type { EndpointRoute } from "./endpoint-route.ts";
import { freshJob, type Job } from "./job.ts";

export type Verdict =
  | { kind: "committed" | "stale" | "relayed" | "overtaking" | "collision" }
  | { kind: "taken"; claims: Map<string, string> };

/** Where a committed delivery goes: straight into its lane if a place was kept for it, else to the backlog. */
export interface Handover<Place> {
  readonly owner: number;
  reserve(endpoint: EndpointRoute, routed: RoutedMessage): Place | undefined;
  fill(place: Place, job: Job, ahead: Ahead): void;
  cancel(place: Place, routed: RoutedMessage): void;
  noteBacklog(endpoint: EndpointRoute, routed: RoutedMessage): void;
  /** The database may hold deliveries in this owner's name that no lane has. */
  lose(owner: number): void;
}

interface Waiting {
  acceptance: Acceptance;
  bytes: number;
  resolve(verdict: Verdict): void;
  reject(error: unknown): void;
}

export interface CommitterParts {
  store: Store;
  clock: Clock;
  keys: KeySource;
  events: Events;
  log: Log;
  maxWaiting: number;
}

const ROWS_PER_COMMIT = 8192;
/** Beyond what keeps up with the new rows. A request that just misses a commit waits for all of it. */
const RESULTS_PER_COMMIT = 256;
/** Results are let through faster than new rows can make them, retries and replays included. */
const RESULTS_PER_ROW = 8;
const BYTES_PER_COMMIT = 16 * MIB;
const UNWRITTEN_ANSWER_BYTES = 64 * MIB;
const SHORT_ANSWER = 256;
/** Results get a commit of their own after this long without one. */
const RESULT_PATIENCE = 10;
/** Under load they let commits pass for this long: written together, they share index pages. */
const RESULT_GATHERING = 50;
/** So many requests in one commit mean that more are coming. Their deliveries then start while the next is flushed. */
const CROWD = 8;
const HANDING_PATIENCE = 20;
const GATHER_TURNS = 4;
const POURING_PER_MS = 1;
const RETRY_PAUSE = 250;
const COMMITTED: Verdict = { kind: "committed" };

/**
 * Group commit. Whatever arrives while one commit is being flushed shares the next, and an idle process commits at
 * once. Each request has its own verdict: one that is refused is answered, and its neighbours go again without it.
 */
export class Committer<Place = unknown> {
  #waiting: Waiting[] = [];
  #settlements: Settlement[] = [];
  #waitingBytes = 0;
  #answerBytes = 0;
  #firstSettledAt = 0;
  #busy = false;
  #hurry = false;
  #justAnswered = false;
  #abandoned = false;
  #timer: Timer | undefined;
  readonly #handing: Array<[Place, Job]> = [];
  readonly #handingAlarm: Alarm;
  #whenSettled: Array<Pick<Waiting, "reject"> & { resolve(): void }> = [];

  constructor(
    private readonly parts: CommitterParts,
    private readonly handover: Handover<Place>,
  ) {
    this.#handingAlarm = new Alarm(parts.clock, () => this.#handOver());
  }

  accept(acceptance: Acceptance): Promise<Verdict> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length >= this.parts.maxWaiting || this.#waitingBytes > LIMITS.uncommittedBytes) {
        this.parts.events.emit("incident", "load_shed", acceptance.app.record);
        throw unavailable("Too many requests are waiting for the database");
      }
      let bytes = 0;
      for (const { message } of acceptance.messages) bytes += message.payload.length;
      this.#waitingBytes += bytes;
      this.#waiting.push({ acceptance, bytes, resolve, reject });
      this.#next();
    });
  }

  /** `urgent` when something waits for this result's commit. */
  settle(settlement: Settlement, urgent: boolean): void {
    const { attempt } = settlement;
    // Only a database that has stalled lets this many wait.
    if (attempt?.response && this.#answerBytes > UNWRITTEN_ANSWER_BYTES)
      attempt.response = Uint8Array.from(attempt.response.subarray(0, SHORT_ANSWER));
    this.#answerBytes += attempt?.response?.length ?? 0;
    if (this.#settlements.push(settlement) === 1) this.#firstSettledAt = this.parts.clock.elapsed();
    this.#hurry ||= urgent;
    this.#next();
  }

  /** Resolves when no result is left to write, and rejects when a commit fails first. */
  settled(): Promise<void> {
    this.#handOver();
    if (!this.#busy && this.#settlements.length === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#whenSettled.push({ resolve, reject });
      this.#hurry = true;
      this.#next();
    });
  }

  /** Gives up on results that could not be written. Their deliveries are still pending, and will be sent again. */
  abandon(): void {
    this.#abandoned = true;
    this.#settlements = [];
    this.#timer?.cancel();
  }

  #next(patience = RESULT_PATIENCE): void {
    if (this.#busy) return;
    if (this.#waiting.length > 0 || (this.#hurry && this.#settlements.length > 0)) {
      this.#busy = true;
      this.#gather(this.#justAnswered ? -1 : this.#waiting.length, GATHER_TURNS);
      this.#justAnswered = false;
    } else if (this.#settlements.length > 0) {
      this.#timer ??= this.parts.clock.after(patience, () => {
        this.#timer = undefined;
        this.#hurry = true;
        this.#next();
      });
    }
  }

  /** Lets the event loop turn for as long as requests pour in: a commit costs much the same for any number. */
  #gather(seen: number, turns: number): void {
    const { clock } = this.parts;
    const since = clock.elapsed();
    clock.soon(() => {
      const pouring = this.#waiting.length - seen > (clock.elapsed() - since) * POURING_PER_MS;
      if (pouring && turns > 0) this.#gather(this.#waiting.length, turns - 1);
      else void this.#flush();
    });
  }

  async #flush(): Promise<void> {
    this.#timer?.cancel();
    this.#timer = undefined;
    const { batch, rows } = this.#takeBatch();
    const due = this.#hurry || this.parts.clock.elapsed() - this.#firstSettledAt >= RESULT_GATHERING;
    const settlements = due ? this.#settlements.splice(0, RESULTS_PER_COMMIT + RESULTS_PER_ROW * rows) : [];
    this.#hurry = due && this.#settlements.length > 0;
    const places: Array<Place | undefined> = [];
    const { owner } = this.handover;
    const acceptances = batch.map(({ acceptance }) => acceptance);
    const commit = commitOf({ now: this.parts.clock.now(), owner, acceptances, settlements }, (endpoint, routed) => {
      const place = this.handover.reserve(endpoint, routed);
      places.push(place);
      return place !== undefined;
    });
    let outcome: CommitOutcome;
    try {
      const writing = this.parts.store.commit(commit);
      if (this.#handing.length > 0) this.parts.clock.soon(() => this.#handOver());
      outcome = await writing;
      if (outcome.kind === "collision") this.parts.keys.slot = (await this.parts.store.write("takeSlot", null)).result;
    } catch (error) {
      this.parts.log.warn({ err: error }, "commit failed");
      this.#undo(batch, settlements, places);
      for (const { reject } of [...batch, ...this.#takeRelayed(), ...this.#whenSettled.splice(0)]) reject(error);
      this.#hurry = false;
      this.#busy = false;
      // It may have landed, or still land: with deliveries that no lane has, or returning some that were claimed again.
      if (places.some(Boolean) || settlements.some(({ outcome }) => outcome === null)) this.handover.lose(owner);
      return this.#next(RETRY_PAUSE);
    }
    this.#busy = false;
    if (outcome.kind === "committed") {
      if (!outcome.ownerAlive) this.handover.lose(owner);
      this.#complete(batch, places, owner, outcome.ahead);
      this.#justAnswered = batch.length > 1;
      const voided = new Set(outcome.voided);
      for (const { attempt, committed } of settlements) {
        this.#answerBytes -= attempt?.response?.length ?? 0;
        if (attempt && voided.size > 0 && voided.has(`${attempt.key}`)) attempt.outcome = null;
        committed();
      }
    } else {
      this.#undo(batch, settlements, places);
      this.#refuse(batch, outcome);
    }
    if (this.#whenSettled.length > 0) this.#hurry = true;
    if (this.#settlements.length === 0) for (const { resolve } of this.#whenSettled.splice(0)) resolve();
    this.#next();
  }

  /** Two requests with one claim never share a commit: the second waits, and then finds it taken. */
  #takeBatch(): { batch: Waiting[]; rows: number } {
    const batch: Waiting[] = [];
    const later: Waiting[] = [];
    const names = new Set<string>();
    let rows = 0;
    let bytes = 0;
    for (const waiting of this.#waiting) {
      const { claims, messages } = waiting.acceptance;
      if (rows >= ROWS_PER_COMMIT || bytes >= BYTES_PER_COMMIT || claims.some(({ name }) => names.has(name))) {
        later.push(waiting);
        continue;
      }
      for (const { name } of claims) names.add(name);
      for (const { endpoints } of messages) rows += Math.max(1, endpoints.length);
      bytes += waiting.bytes;
      batch.push(waiting);
    }
    this.#waiting = later;
    this.#waitingBytes -= bytes;
    return { batch, rows };
  }

  #complete(batch: Waiting[], places: Array<Place | undefined>, owner: number, ahead: Ahead[]): void {
    let index = 0;
    let ordered = 0;
    for (const { acceptance, resolve } of batch) {
      for (const routed of acceptance.messages) {
        this.parts.events.emit("accepted", acceptance.app.record, routed.message, routed.endpoints);
        for (const endpoint of routed.endpoints) {
          const place = places[index++];
          if (!place) {
            this.handover.noteBacklog(endpoint, routed);
            continue;
          }
          const job = freshJob(routed, owner, orderKeyOf(endpoint, routed.message));
          if (job.orderKey === null) this.#handing.push([place, job]);
          else this.handover.fill(place, job, ahead[ordered++] as Ahead);
        }
      }
      resolve(COMMITTED);
    }
    if (batch.length < CROWD || this.#whenSettled.length > 0) this.#handOver();
    else this.#handingAlarm.within(HANDING_PATIENCE);
  }

  #handOver(): void {
    this.#handingAlarm.cancel();
    for (const [place, job] of this.#handing.splice(0)) this.handover.fill(place, job, null);
  }

  #undo(batch: Waiting[], settlements: Settlement[], places: Array<Place | undefined>): void {
    const deliveries = batch.flatMap(({ acceptance }) =>
      acceptance.messages.flatMap((routed) => routed.endpoints.map(() => routed)),
    );
    deliveries.forEach((routed, index) => {
      const place = places[index];
      if (place) this.handover.cancel(place, routed);
    });
    if (!this.#abandoned) this.#settlements = settlements.concat(this.#settlements);
    this.#hurry = true;
  }

  #refuse(batch: Waiting[], outcome: Exclude<CommitOutcome, { kind: "committed" }>): void {
    const taken = new Map(outcome.kind === "taken" ? outcome.claims : []);
    const verdict: Verdict = outcome.kind === "taken" ? { kind: "taken", claims: taken } : { kind: outcome.kind };
    const concerns = ({ app, revision, claims, outboxPosition, needsEmptyOutbox }: Acceptance): boolean => {
      if (outcome.kind === "taken") return claims.some(({ name }) => taken.has(name));
      if (outcome.kind === "relayed") return outboxPosition !== undefined;
      if (outcome.kind === "overtaking") return needsEmptyOutbox;
      if (outcome.kind === "collision") return true;
      return revision !== undefined && outcome.scopes.some((scope) => [SCOPES.catalog, app.record.key].includes(scope));
    };
    const again: Waiting[] = [];
    for (const waiting of batch) {
      if (concerns(waiting.acceptance)) waiting.resolve(verdict);
      else again.push(waiting);
    }
    for (const { bytes } of again) this.#waitingBytes += bytes;
    this.#waiting = again.concat(this.#waiting);
    if (outcome.kind === "collision" || outcome.kind === "relayed") {
      for (const { resolve } of this.#takeRelayed()) resolve(verdict);
    }
  }

  /** When a commit does not go through, the outbox rows that wait behind it must not overtake those that were in it. */
  #takeRelayed(): Waiting[] {
    const isRelayed = ({ acceptance }: Waiting): boolean => acceptance.outboxPosition !== undefined;
    const relayed = this.#waiting.filter(isRelayed);
    this.#waiting = this.#waiting.filter((waiting) => !isRelayed(waiting));
    for (const { bytes } of relayed) this.#waitingBytes -= bytes;
    return relayed;
  }
}

import type { AttemptEvent } from "../model/events.ts";
import { OUTCOME, type WholeMessage } from "../model/records.ts";
import { SECOND } from "../model/units.ts";
import type { Ahead } from "../store/commit.ts";
import { traceAttempt } from "../telemetry/tracing.ts";
import { Alarm } from "./alarm.ts";
import type { Capacity, Usage } from "./capacity.ts";
import type { Committer } from "./committer.ts";
import { type Attempt, conclude } from "./conclusion.ts";
import { changeEndpoint } from "./endpoint-changes.ts";
import type { EndpointRoute } from "./endpoint-route.ts";
import { Feed } from "./feed.ts";
import type { Health } from "./health.ts";
import { Holding } from "./holding.ts";
import type { AttemptResult, Carrier, Job } from "./job.ts";
import type { Membership } from "./membership.ts";
import type { DeliveryParts } from "./parts.ts";
import type { Ramp, Rider } from "./ramp.ts";
import { probeInterval } from "./retry.ts";
import { Window } from "./window.ts";

/** What all lanes share. */
export interface LaneHost {
  readonly parts: DeliveryParts;
  readonly capacity: Capacity;
  readonly ramp: Ramp;
  readonly membership: Membership;
  readonly committer: Pick<Committer, "settle">;
  readonly health: Health;
  readonly stopping: boolean;
  waitForCapacity(lane: Lane): void;
  waitToClaim(lane: Lane): void;
  /** A request of this application has ended. */
  released(appKey: number): void;
  /** There was backlog to claim, so more may follow. */
  noteActivity(): void;
}

/** How far a rate-limited lane may catch up after a late timer. */
const RATE_SLACK = 25;
/** A lane that is succeeding holds this many windows' worth of fresh messages. */
const WINDOWS_AHEAD = 16;
const MOST_CLAIMED = 512;
const SHORTEST_RUN = 6;

/**
 * Everything this node does for one endpoint. Jobs come fresh from a commit, or claimed from the backlog, and the two
 * take turns. `pump` is called after any change, and starts whatever the window, the rules and the shared capacity allow.
 */
export class Lane implements Rider {
  readonly appKey: number;
  readonly surge: Rider["surge"];
  private inFlight = 0;
  /** Something happened since the dispatcher last looked for idle lanes. */
  private used = true;
  readonly #usage: Usage;
  readonly #feed: Feed;
  readonly #holding: Holding;
  readonly #alarm: Alarm;
  #window: Window;
  #gone = false;
  #reloading = false;
  /** No attempt starts before this, on the `elapsed` clock: the rate limit, or the next probe. */
  #notBefore = 0;

  constructor(
    private route: EndpointRoute,
    private readonly carrier: Carrier,
    private readonly host: LaneHost,
  ) {
    this.appKey = route.record.appKey;
    this.#usage = host.capacity.enter(this.appKey);
    this.surge = this.#usage.surge;
    this.#window = new Window(route.record.breakerOpen === 1);
    this.#feed = new Feed(host);
    this.#alarm = new Alarm(host.parts.clock, () => this.pump());
    this.#holding = new Holding(host.capacity, this.#usage);
  }

  /** Keeps a place for a message whose commit is about to be written, if there is room. */
  reserve(route: EndpointRoute, message: WholeMessage): boolean {
    if (this.route.app.stale && !route.app.stale) this.#adopt(route);
    const { size, proven } = this.#window;
    const most = proven ? Math.min(size, this.#ruleLimit) * WINDOWS_AHEAD : size;
    const inTurn = route.record.ordered ? this.#feed.caughtUp : !this.route.record.ordered;
    return inTurn && this.#takesMore && this.#holding.reserve(message, Math.min(most, this.route.rate ?? most));
  }

  cancel(message: WholeMessage): void {
    this.#holding.cancel(message);
  }

  fill(job: Job, ahead: Ahead): void {
    this.#giveBack(this.#holding.fill(job, ahead));
    this.pump();
  }

  /** A delivery went to the backlog. One behind a resource's job in play is claimed when that line runs out. */
  noteBacklog(dueAt: number, orderKey: string | null = null): void {
    if (orderKey !== null && this.#holding.isPlaying(orderKey)) this.#feed.behind = true;
    else this.#feed.note(dueAt);
    this.pump();
  }

  /** A scan saw backlog. */
  hint(dueAt: number, seenAt: number): void {
    if (this.route.record.ordered && this.#feed.knows(seenAt, this.#holding.isPlaying())) this.pump();
    else this.noteBacklog(dueAt);
  }

  pump(): void {
    const { membership, stopping } = this.host;
    this.used = true;
    if (stopping || this.#gone) return this.#giveBackAll();
    if (this.route.app.stale) return void this.#reload();
    if (!this.route.active) return this.#giveBackAll();
    if (this.#holding.bytes > 0 && !this.#feed.mayServe(this.route)) this.#giveBackAll();
    if (this.#holding.fresh > 0 && (this.route.record.ordered || !this.#takesMore))
      this.#giveBack(this.#holding.takeFresh());
    if (!membership.maySend) return;
    while (this.#startNext());
    if (this.#wanted() === 0) return;
    const wait = this.#feed.wait();
    if (wait === 0) this.host.waitToClaim(this);
    else this.#pumpAfter(wait);
  }

  /** The dispatcher calls this when it is the lane's turn at the database. */
  async claim(): Promise<void> {
    const limit = this.#wanted();
    const bytes = this.#holding.room;
    if (limit === 0 || !this.host.membership.maySend || this.host.stopping) return;
    if (bytes <= 0) return this.#pumpAfter(SECOND / 10);
    // A failure gives the rest of a run back, so a run is only as long as the successes so far promise.
    const run = Math.max(SHORTEST_RUN, 4 * this.#window.streak);
    const largest = Math.max(bytes, this.host.capacity.largestPayload);
    for (const job of await this.#feed.claim(this.route, { limit, bytes, largest, run })) this.#holding.addClaimed(job);
    this.pump();
  }

  /** Ends the lane if it holds nothing and has had no use since the last call. */
  retireIfIdle(): boolean {
    const idle =
      !this.used && this.#holding.bytes === 0 && !this.#feed.busy && this.#notBefore <= this.host.parts.clock.elapsed();
    this.used = false;
    if (idle) this.close();
    return idle;
  }

  close(): void {
    this.#gone = true;
    this.#alarm.cancel();
    this.host.capacity.leave(this.appKey, this.#usage);
  }

  get #ruleLimit(): number {
    return Math.min(this.route.config.maxConcurrency ?? Number.POSITIVE_INFINITY, this.carrier.concurrency);
  }

  get #takesMore(): boolean {
    return this.route.active && !this.#window.open && this.#feed.mayServe(this.route);
  }

  /** How many deliveries to claim now. */
  #wanted(): number {
    if (this.#feed.busy || !this.route.active || this.#gone) return 0;
    const { size, proven, open } = this.#window;
    if (open) return this.inFlight === 0 && this.#holding.claimed === 0 && this.#isTime() ? 1 : 0;
    const limit = Math.min(size, this.#ruleLimit);
    const target = Math.min(proven ? limit * 4 : limit, this.route.rate ?? MOST_CLAIMED, MOST_CLAIMED);
    // Until it succeeds, a lane has no use for more than it already holds.
    const held = this.#holding.claimed + (proven ? 0 : this.#holding.fresh);
    return held * 2 <= target ? target - held : 0;
  }

  #isTime(): boolean {
    const wait = this.#notBefore - this.host.parts.clock.elapsed();
    if (wait > 0) this.#pumpAfter(wait);
    return wait <= 0;
  }

  #startNext(): boolean {
    const { capacity, membership } = this.host;
    const job = this.#holding.peek();
    if (!job) return false;
    if (job.owner !== membership.owner) {
      this.#holding.take();
      this.#holding.release(job, true);
      return true;
    }
    if (this.inFlight >= Math.min(this.#window.size || 1, this.#ruleLimit)) return false;
    if (this.#notBefore > 0 && !this.#isTime()) return false;
    if (!capacity.admits(this.#usage, this.inFlight, this.#window.proven)) {
      this.host.waitForCapacity(this);
      return false;
    }
    const wave = this.host.ramp.begin(this, this.#window.proven || (this.inFlight === 0 && !this.#window.failing));
    if (wave === undefined) return false;
    this.#holding.take();
    this.#start(job, wave);
    return true;
  }

  #start(job: Job, wave: number): void {
    const { clock, keys, log } = this.host.parts;
    const { route } = this;
    const { round } = this.#window;
    const key = keys.next();
    const startedAt = clock.elapsed();
    this.#notBefore = route.rate ? Math.max(this.#notBefore, startedAt - RATE_SLACK) + SECOND / route.rate : 0;
    this.host.capacity.countRequest(this.#usage, this.inFlight++, 1);
    const span =
      job.details.trace === undefined ? undefined : traceAttempt(job.details.trace, job.message, route.record);
    const done = (result: AttemptResult): void => {
      span?.end(result);
      this.host.ramp.end(this, wave);
      this.#finish({ job, route, key, durationMs: clock.elapsed() - startedAt, result }, round);
    };
    try {
      this.carrier.transport(job, route, span?.traceparent, done);
    } catch (error) {
      log.error({ err: error, endpointId: route.record.id, messageId: job.message.id }, "could not start an attempt");
      clock.soon(() => done({ status: 0, cause: "connection", body: Buffer.from("The request could not be made") }));
    }
  }

  #finish(attempt: Attempt, round: number): void {
    const { job, route, result } = attempt;
    const { parts, health } = this.host;
    if (result.postponeMs !== undefined) return this.#end(job, Math.ceil(parts.clock.now() + result.postponeMs));
    // What a former URL answered says nothing of the present one.
    if (route.record.restarts === this.route.record.restarts) {
      this.#window.record(result, job.message.key, round);
      health.note(this.route, result.cause !== undefined, this.#window.open);
      if (this.#window.open) this.#trip();
      else if (!route.rate) this.#notBefore = 0;
    }
    this.#conclude(job, route, conclude(parts, attempt));
  }

  #trip(): void {
    const { waits, rate } = this.route;
    const pause = Math.max(probeInterval(waits), rate ? SECOND / rate : 0);
    this.#notBefore = this.host.parts.clock.elapsed() + pause;
    this.#giveBackAll();
    this.#feed.expireHeld = true;
  }

  #conclude(job: Job, route: EndpointRoute, event: AttemptEvent): void {
    const { parts } = this.host;
    const { config, record } = this.route;
    // The URL was changed during the attempt, and the new one gets a whole schedule.
    if (event.attempt.cause !== null && route.record.url !== record.url) {
      job.failures = -1;
      return this.#retry(job, 0, event);
    }
    if (event.attempt.outcome !== OUTCOME.dead || !config.pauseOnDeadLetter)
      return this.#end(job, event.retryAt ?? 0, event);
    // The pause is written first, so that no node can take the next in line. Without it, this one stays first.
    changeEndpoint(parts, route.app.record, { key: route.record.key, fields: { paused: 1 } }).then(
      () => this.#end(job, 0, event),
      () => this.#retry(job, SECOND, event),
    );
  }

  /** Whatever the schedule says. */
  #retry(job: Job, wait: number, event: AttemptEvent): void {
    event.attempt.outcome = null;
    event.retryAt = Math.floor(this.host.parts.clock.now()) + wait;
    this.#end(job, event.retryAt, event);
  }

  /** An attempt counts as in flight until the committer has its result, so that a shutdown waits for that. */
  #end(job: Job, dueAt: number, event?: AttemptEvent): void {
    this.#settle(job, dueAt, event);
    this.host.capacity.countRequest(this.#usage, --this.inFlight, -1);
    this.host.released(this.appKey);
    this.pump();
  }

  /** Hands the delivery's fate to the next commit. Without `event`, nothing was tried. */
  #settle(job: Job, dueAt: number, event?: AttemptEvent): void {
    const { route } = this;
    const outcome = event?.attempt.outcome ?? null;
    const committed = (): void => {
      this.#giveBack(this.#holding.release(job, outcome !== null));
      if (event) this.host.parts.events.emit("attempted", event);
      if (event?.attempt.cause) this.host.health.judge(this.route, event);
      if (outcome === null) this.noteBacklog(dueAt);
      else if (job.orderKey !== null && !this.#feed.caughtUp) this.noteBacklog(0, job.orderKey);
      else if (job.orderKey !== null) this.pump();
    };
    this.host.committer.settle(
      {
        endpointKey: route.record.key,
        messageKey: job.message.key,
        owner: job.owner,
        since: job.since,
        outcome,
        dueAt,
        failures: event ? job.failures + 1 : job.failures,
        attempt: event?.attempt,
        committed,
      },
      route.record.ordered === 1,
    );
  }

  #giveBack(jobs: Job[]): void {
    if (jobs.length > 0) this.#feed.behind = true;
    for (const job of jobs) this.#settle(job, job.dueAt);
  }

  #giveBackAll(): void {
    this.#giveBack(this.#holding.takeAll());
  }

  async #reload(): Promise<void> {
    if (this.#reloading) return;
    this.#reloading = true;
    const route = await this.host.parts.routes.endpoint(this.appKey, this.route.record.key).catch(() => null);
    this.#reloading = false;
    if (route === null) return this.#pumpAfter(SECOND);
    if (route) this.#adopt(route);
    else this.#gone = true;
    this.pump();
  }

  #adopt(route: EndpointRoute): void {
    const before = this.route;
    this.route = route;
    if (route.record.restarts > before.record.restarts) {
      this.#window = new Window();
      this.#feed.expireHeld = false;
      if (!route.rate) this.#notBefore = 0;
      else this.#notBefore = Math.min(this.#notBefore, this.host.parts.clock.elapsed() + SECOND / route.rate);
      this.#feed.note(0);
      // Deliveries were revived or cancelled, so what is lined up here is read again.
      this.#giveBackAll();
    } else if (this.host.health.isUnsaved(route.record.key)) {
      Object.assign(route.record, { failingSince: before.record.failingSince, breakerOpen: before.record.breakerOpen });
    }
  }

  #pumpAfter(ms: number): void {
    if (!this.#gone && !this.host.stopping) this.#alarm.within(ms);
  }
}

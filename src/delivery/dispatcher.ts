import { Loop } from "../model/loop.ts";
import type { EndpointKind } from "../model/records.ts";
import { SECOND } from "../model/units.ts";
import type { Ahead } from "../store/commit.ts";
import type { WaitingEndpoint } from "../store/operations/pulse.ts";
import { Capacity } from "./capacity.ts";
import { orderKeyOf, type RoutedMessage } from "./commit-rows.ts";
import { Committer, type Handover } from "./committer.ts";
import { announceEnded } from "./endpoint-changes.ts";
import type { EndpointRoute } from "./endpoint-route.ts";
import { Health } from "./health.ts";
import { httpTransport } from "./http-transport.ts";
import type { Carrier, Job } from "./job.ts";
import { Lane, type LaneHost } from "./lane.ts";
import { Membership } from "./membership.ts";
import { Pace } from "./pace.ts";
import type { DeliveryParts } from "./parts.ts";
import { Ramp } from "./ramp.ts";
import { Turns } from "./turns.ts";

/** So few that a commit never queues behind more than a moment of backlog reading. */
const CLAIMS_AT_ONCE = 4;
/** A backlog that is due within this time gets a lane, whose timer then keeps the appointment. */
const HORIZON = 2 * SECOND;
/** With many endpoints waiting, or on a busy machine, scans take a small share of the time instead of a fixed interval. */
const PAUSE_PER_SCAN_TIME = 9;
const UPKEEP_INTERVAL = SECOND;
const UPKEEPS_PER_IDLE_CHECK = 10;

/**
 * Runs this node's lanes. A committed delivery is handed over in memory when its lane has room; everything else
 * (retries, overflow, other nodes' leavings) is backlog, which a scan of the queue finds and lanes claim in turns.
 */
export class Dispatcher implements LaneHost, Handover<Lane> {
  readonly capacity = new Capacity();
  readonly ramp: Ramp;
  readonly membership: Membership;
  readonly committer: Committer<Lane>;
  readonly health: Health;
  /** True until `start`, and again from `stop` on. */
  stopping = true;
  readonly #lanes = new Map<number, Lane>();
  readonly #handlers = new Map<number, Carrier>();
  readonly #http: Carrier;
  readonly #forCapacity = new Turns<Lane>();
  readonly #forClaim = new Turns<Lane>();
  readonly #claims = new Set<Promise<void>>();
  readonly #pace: Pace;
  readonly #scanner: Loop;
  readonly #upkeep: Loop;
  #scannedTo = 0;
  #upkeeps = 0;
  #whenQuiet: (() => void) | undefined;

  constructor(readonly parts: DeliveryParts) {
    const { store, clock, log, settings } = parts;
    const onError = (error: unknown): void => log.warn({ err: error }, "could not look for work");
    this.committer = new Committer({ ...parts, maxWaiting: settings.maxUncommitted }, this);
    this.membership = new Membership(store, clock, log, {
      beforeRejoin: () => this.committer.settled(),
      onNews: () => {
        for (const lane of this.#lanes.values()) lane.pump();
        this.wake();
      },
    });
    this.health = new Health(parts);
    this.#http = { transport: httpTransport(parts.client, clock), concurrency: Number.POSITIVE_INFINITY };
    this.ramp = new Ramp(clock);
    this.#pace = new Pace(clock);
    this.#scanner = new Loop(clock, () => this.#scan(), onError);
    this.#upkeep = new Loop(clock, () => this.#keepUp(), onError);
  }

  async start(): Promise<void> {
    await this.membership.start();
    this.stopping = false;
    this.#pace.noteActivity();
    this.#scanner.start();
    this.#upkeep.start(UPKEEP_INTERVAL);
  }

  /** Returns at once what has not begun, finishes what is in flight, and leaves. */
  async stop(): Promise<void> {
    this.stopping = true;
    this.ramp.stop();
    for (const lane of this.#lanes.values()) lane.pump();
    await Promise.all([this.#scanner.stop(), this.#upkeep.stop(), ...this.#claims]);
    if (this.capacity.total.activeLanes > 0) {
      await new Promise<void>((resolve) => {
        this.#whenQuiet = resolve;
      });
    }
    for (const lane of this.#lanes.values()) lane.close();
    this.#lanes.clear();
    const warn = (error: unknown): void => this.parts.log.warn({ err: error }, "stopped without the database");
    await this.committer
      .settled()
      .then(() => this.health.save())
      .catch(warn);
    await this.membership.stop().catch(warn);
    this.committer.abandon();
  }

  /** Looks for backlog now. For whoever has just made some. */
  wake(): void {
    this.#scanner.wake();
  }

  /** Makes this node one of those that serve a handler endpoint. */
  serve(endpointKey: number, carrier: Carrier): void {
    this.#handlers.set(endpointKey, carrier);
    this.wake();
  }

  get owner(): number {
    return this.membership.owner;
  }

  lose(owner: number): void {
    this.membership.lose(owner);
  }

  reserve(endpoint: EndpointRoute, { message, details }: RoutedMessage): Lane | undefined {
    if (details.deliverAt !== undefined || this.owner === 0) return undefined;
    const lane = this.#laneOf(endpoint);
    return lane?.reserve(endpoint, message) ? lane : undefined;
  }

  fill(lane: Lane, job: Job, ahead: Ahead): void {
    lane.fill(job, ahead);
  }

  cancel(lane: Lane, { message }: RoutedMessage): void {
    lane.cancel(message);
  }

  noteBacklog(endpoint: EndpointRoute, { message, details }: RoutedMessage): void {
    this.#laneOf(endpoint)?.noteBacklog(details.deliverAt ?? 0, orderKeyOf(endpoint, message));
  }

  noteActivity(): void {
    this.#pace.noteActivity();
  }

  waitForCapacity(lane: Lane): void {
    this.#forCapacity.add(lane);
  }

  released(appKey: number): void {
    if (this.capacity.total.activeLanes === 0) this.#whenQuiet?.();
    if (this.#forCapacity.empty) return;
    this.#forCapacity.next(appKey)?.pump();
    this.#forCapacity.next()?.pump();
  }

  waitToClaim(lane: Lane): void {
    this.#forClaim.add(lane);
    this.#claimNext();
  }

  #claimNext(): void {
    const lane = this.#claims.size < CLAIMS_AT_ONCE ? this.#forClaim.next() : undefined;
    if (!lane) return;
    const claim = lane.claim().finally(() => {
      this.#claims.delete(claim);
      this.#claimNext();
    });
    this.#claims.add(claim);
  }

  #carrierOf({ key, kind }: { key: number; kind: EndpointKind }): Carrier | undefined {
    return kind === "http" ? this.#http : this.#handlers.get(key);
  }

  #laneOf(route: EndpointRoute): Lane | undefined {
    if (this.stopping) return undefined;
    const known = this.#lanes.get(route.record.key);
    if (known) return known;
    const carrier = this.#carrierOf(route.record);
    if (!carrier) return undefined;
    const lane = new Lane(route, carrier, this);
    this.#lanes.set(route.record.key, lane);
    return lane;
  }

  async #scan(): Promise<number> {
    const { store, clock, revisions } = this.parts;
    const askedAt = clock.elapsed();
    const pulse = await store.read("pulse", { revision: revisions.current, owner: this.owner, after: this.#scannedTo });
    const took = clock.elapsed() - askedAt;
    revisions.apply(pulse.changes, askedAt);
    this.#scannedTo = pulse.after;
    if (pulse.outbox) this.parts.events.emit("outbox");
    const due = pulse.waiting.filter(
      (waiting) =>
        !waiting.closed && !waiting.held && waiting.dueAt < clock.now() + HORIZON && this.#carrierOf(waiting),
    );
    await Promise.all(due.map((waiting) => this.#attend(waiting, askedAt)));
    const closed = pulse.waiting.filter((waiting) => waiting.closed).slice(0, 20);
    for (const endpoint of closed) {
      const { result } = await store.write("closeDeliveries", {
        endpointKey: endpoint.key,
        key: this.parts.keys.next(),
      });
      announceEnded(this.parts, endpoint, result);
      this.#pace.noteActivity();
    }
    return Math.max(this.#pace.interval, Math.min(HORIZON / 4, took * PAUSE_PER_SCAN_TIME));
  }

  async #attend({ key, appKey, dueAt }: WaitingEndpoint, seenAt: number): Promise<void> {
    const known = this.#lanes.get(key);
    if (known) return known.hint(dueAt, seenAt);
    const route = await this.parts.routes.endpoint(appKey, key);
    if (route) this.#laneOf(route)?.hint(dueAt, seenAt);
  }

  async #keepUp(): Promise<number> {
    for (const lane of this.#forCapacity.drain()) lane.pump();
    if (++this.#upkeeps % UPKEEPS_PER_IDLE_CHECK === 0) {
      for (const [key, lane] of this.#lanes) if (lane.retireIfIdle()) this.#lanes.delete(key);
    }
    await this.health.save();
    return UPKEEP_INTERVAL;
  }
}

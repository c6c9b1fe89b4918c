import { LIMITS } from "../model/limits.ts";
import { detailsOf, OUTCOME } from "../model/records.ts";
import { SECOND } from "../model/units.ts";
import type { ClaimSize } from "../store/operations/candidates.ts";
import { announceEnded } from "./endpoint-changes.ts";
import type { EndpointRoute } from "./endpoint-route.ts";
import type { Health } from "./health.ts";
import type { Job } from "./job.ts";
import type { Membership } from "./membership.ts";
import type { DeliveryParts } from "./parts.ts";
import { Tidying } from "./tidying.ts";

const NEVER = Number.POSITIVE_INFINITY;
const DOUBTFUL_CLAIM_INTERVAL = 500;

/** One lane's view of its backlog in the database: when something is due there, and the claiming of it. */
export class Feed {
  busy = false;
  /** The breaker is open, so deliveries whose schedule has run out are to become dead letters. */
  expireHeld = false;
  /** Whether an ordered endpoint may have backlog, due or not. New deliveries then go behind it. */
  behind = true;
  #claimedAt = 0;
  /** The last claim found nothing. */
  #cameEmpty = false;
  #dueAt = NEVER;
  #restUntil = 0;
  #lease = { owner: 0, version: 0 };
  readonly #tidying = new Tidying();
  /** Where the walk over an ordered endpoint's resources stands. */
  #after: string | null = null;
  #foundOnWalk = false;
  #retryFirst = false;

  constructor(
    private readonly host: { parts: DeliveryParts; membership: Membership; health: Health; noteActivity(): void },
  ) {}

  /** Whether an ordered endpoint's backlog is probably no news: claimed since it was seen, or waiting its turn. */
  knows(seenAt: number, playing: boolean): boolean {
    if (this.busy || seenAt < this.#claimedAt) return true;
    return this.behind && (playing || this.#cameEmpty) && seenAt - this.#claimedAt < DOUBTFUL_CLAIM_INTERVAL;
  }

  /** Whether this node may send to it. Any edit may have freed the lease, so one holds for one version. */
  mayServe({ exclusive, record }: EndpointRoute): boolean {
    return !exclusive || (this.#lease.version === record.version && this.#lease.owner === this.host.membership.owner);
  }

  /** An ordered endpoint takes deliveries straight from their commit while nothing can stand before them unseen. */
  get caughtUp(): boolean {
    return !this.behind && !this.busy && this.#tidying.done;
  }

  note(dueAt: number): void {
    if (dueAt !== NEVER) this.behind = true;
    this.#dueAt = Math.min(this.#dueAt, dueAt);
  }

  /** Milliseconds until a claim is worth making. */
  wait(): number {
    if (this.#dueAt === NEVER && !this.expireHeld) return NEVER;
    const { clock } = this.host.parts;
    return Math.max(0, this.expireHeld ? 0 : this.#dueAt - clock.now(), this.#restUntil - clock.elapsed());
  }

  /** Never rejects. */
  async claim(route: EndpointRoute, size: ClaimSize): Promise<Job[]> {
    const { parts, membership } = this.host;
    const { owner } = membership;
    this.busy = true;
    this.#dueAt = NEVER;
    this.behind = false;
    try {
      if (!this.expireHeld || (await this.#expire(route))) return await this.#claim(route, owner, size);
      this.note(0);
    } catch (error) {
      parts.log.warn({ err: error, endpointId: route.record.id }, "could not read the backlog");
      this.#rest();
    } finally {
      this.busy = false;
    }
    return [];
  }

  async #claim(route: EndpointRoute, owner: number, size: ClaimSize): Promise<Job[]> {
    const { parts, membership, health } = this.host;
    const { record, exclusive } = route;
    // A probe that fails costs a fresh delivery its shortest wait, and a retry a long one.
    const retryFirst = this.#retryFirst && record.breakerOpen === 0;
    const request = { endpointKey: record.key, version: record.version, owner, exclusive, retryFirst, ...size };
    const tidyFrom = this.#tidying.next(record, parts.clock.elapsed());
    const { result } = await parts.store
      .write("claimDeliveries", { ...request, after: this.#after, tidyFrom, key: parts.keys.next() })
      .catch((error: unknown) => {
        membership.lose(owner);
        throw error;
      });
    if (result.kind !== "claimed") {
      if (result.kind === "lost") membership.lose(owner);
      if (result.kind === "tidying") this.#tidying.advance(result.to);
      this.behind = true;
      if (result.kind === "elsewhere") this.#restUntil = parts.clock.elapsed() + SECOND;
      else this.note(0);
      if (result.kind === "stale") await parts.revisions.refresh();
      if (result.kind === "no room" || (result.kind === "stale" && !route.app.stale)) this.#rest();
      return [];
    }
    const { deliveries, nextDueAt, after, failingSince } = result;
    this.behind ||= result.behind;
    this.#claimedAt = parts.clock.elapsed();
    this.#retryFirst = !retryFirst;
    if (tidyFrom !== null) this.#tidying.endWalk(this.#claimedAt);
    if (exclusive) this.#lease = { owner, version: record.version };
    this.#cameEmpty = deliveries.length === 0;
    if (!this.#cameEmpty) this.host.noteActivity();
    if (!health.isUnsaved(record.key)) record.failingSince = failingSince;
    this.note(nextDueAt ?? NEVER);
    this.#walk(after, !this.#cameEmpty);
    return deliveries.map(({ message, since, failures, manual, orderKey, dueAt }) => ({
      message,
      details: detailsOf(message),
      owner,
      since,
      failures,
      manual,
      orderKey: record.ordered ? orderKey : null,
      dueAt,
    }));
  }

  /** A walk that took several claims may have passed a resource that has since moved on, so it goes round again. */
  #walk(after: string | null, found: boolean): void {
    this.#foundOnWalk ||= found;
    if (after !== null || (this.#after !== null && this.#foundOnWalk)) this.note(0);
    if (after === null) this.#foundOnWalk = false;
    this.#after = after;
  }

  /** True when nothing is left to expire. What waits its turn on an ordered endpoint never does. */
  async #expire({ record, waits }: EndpointRoute): Promise<boolean> {
    const { parts } = this.host;
    const owedBefore = Math.floor(parts.clock.now()) - waits.reduce((sum, wait) => sum + wait, 0);
    let count = 0;
    if (!record.ordered && record.failingSince !== null && record.failingSince <= owedBefore) {
      const ending = {
        endpointKey: record.key,
        key: parts.keys.next(),
        outcome: OUTCOME.dead,
        cause: "expired",
      } as const;
      const { result } = await parts.store.write("endBacklog", { ...ending, owedBefore });
      announceEnded(parts, record, result);
      count = result.count;
    }
    this.expireHeld = count === LIMITS.endingsPerWrite;
    return !this.expireHeld;
  }

  #rest(): void {
    this.note(0);
    this.#restUntil = this.host.parts.clock.elapsed() + SECOND;
  }
}

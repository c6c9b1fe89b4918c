import type { BacklogOut } from "../model/schemas/insight.ts";
import { SECOND } from "../model/units.ts";
import type { BacklogShare } from "../store/operations/rollups.ts";
import type { Subject } from "../store/schema/rollups.ts";
import type { Core } from "./core.ts";

export const INSTALLATION: Subject = { appKey: 0, endpointKey: 0 };

/** A slice is short enough that the queries beside it hardly notice. */
const SLICE = 10_000;
const CENSUS_SLICES = 100;
const FRESH_FOR = 5 * SECOND;
/** A census rests for this many times as long as it took. */
const REST = 50;

export interface Census extends BacklogOut {
  /** By endpoint. */
  shares: Map<number, BacklogShare>;
}

/** Measures the pending deliveries, at a bounded cost however many there are. */
export class Backlog {
  #census: Promise<Census> | undefined;
  #freshUntil = 0;
  #closed = false;

  constructor(private readonly core: Core) {}

  /** The whole installation, up to a million deliveries. */
  census(): Promise<Census> {
    const { clock } = this.core;
    const startedAt = clock.elapsed();
    if (this.#census && startedAt < this.#freshUntil) return this.#census;
    this.#freshUntil = Number.POSITIVE_INFINITY;
    this.#census = this.measure(INSTALLATION, CENSUS_SLICES);
    this.#census.then(
      () => {
        this.#freshUntil = clock.elapsed() + Math.max(FRESH_FOR, Math.min(clock.elapsed() - startedAt, SECOND) * REST);
      },
      () => {
        this.#freshUntil = 0;
      },
    );
    return this.#census;
  }

  async measure(subject: Subject, slices = 1): Promise<Census> {
    const { store, clock } = this.core;
    const census: Census = { size: 0, ageMs: 0, capped: true, shares: new Map() };
    let after: BacklogShare | undefined;
    for (let slice = 1; slice <= slices && census.capped && !this.#closed; slice++) {
      const shares = await store.read("sliceBacklog", { ...subject, after, limit: SLICE });
      for (const share of shares) {
        const { size = 0, owedSince = share.owedSince } = census.shares.get(share.endpointKey) ?? {};
        const whole = { ...share, size: size + share.size, owedSince: Math.min(owedSince, share.owedSince) };
        census.shares.set(share.endpointKey, whole);
        census.size += share.size;
        census.ageMs = Math.max(census.ageMs, Math.round(clock.now() - share.owedSince));
      }
      after = shares.at(-1);
      census.capped = census.size === slice * SLICE;
    }
    return census;
  }

  /** Cuts short a census that is under way. */
  close(): void {
    this.#closed = true;
  }
}

import { DAY, HOUR, MINUTE } from "../model/units.ts";
import { type Measures, PEAKS, type RollupRecord, SUMS, type Subject } from "../store/schema/rollups.ts";

/** Applications and endpoints have coarser short steps than the installation, because there can be so many of them. */
export const SPANS = { installation: MINUTE, subject: 5 * MINUTE, long: HOUR } as const;

export const KEPT_FOR = new Map([
  [SPANS.installation, 7 * HOUR],
  [SPANS.subject, 7 * HOUR],
  [SPANS.long, 31 * DAY],
]);

export function startOf(time: number, span: number): number {
  return Math.floor(time / span) * span;
}

export function emptyRollup({ appKey, endpointKey }: Subject, span: number, start: number): RollupRecord {
  return {
    span,
    start,
    appKey,
    endpointKey,
    accepted: 0,
    delivered: 0,
    failed: 0,
    dead: 0,
    rejected: 0,
    attempts: 0,
    durationMs: 0,
    delayMs: 0,
    longestMs: 0,
    backlog: 0,
    backlogAgeMs: 0,
  };
}

export function merge(into: Measures, from: Measures): void {
  for (const name of SUMS) into[name] += from[name];
  for (const name of PEAKS) into[name] = Math.max(into[name], from[name]);
}

/** The rows that tallies add to: each one's own, and that of its hour. */
export function rowsOf(tallies: RollupRecord[]): RollupRecord[] {
  const rows = new Map<string, RollupRecord>();
  for (const tally of tallies) {
    for (const span of [tally.span, SPANS.long]) {
      const start = startOf(tally.start, span);
      const name = `${span} ${start} ${tally.appKey} ${tally.endpointKey}`;
      const row = rows.get(name) ?? emptyRollup(tally, span, start);
      merge(row, tally);
      rows.set(name, row);
    }
  }
  return [...rows.values()];
}

/** Counts that are not yet stored, a tally for each subject and step. */
export class Tallies {
  /** Of the present step, by application key or by minus the endpoint's. */
  #open = new Map<number, RollupRecord>();
  #start = 0;
  /** Those of steps that are over. */
  #closed: RollupRecord[] = [];

  constructor(private readonly span: number) {}

  get size(): number {
    return this.#open.size + this.#closed.length;
  }

  get overdue(): boolean {
    return this.#closed.length > 0;
  }

  of(appKey: number, endpointKey: number, now: number): RollupRecord {
    if (now < this.#start || now >= this.#start + this.span) {
      this.#closed = [...this.#open.values(), ...this.#closed];
      this.#open = new Map();
      this.#start = startOf(now, this.span);
    }
    const name = endpointKey === 0 ? appKey : -endpointKey;
    let tally = this.#open.get(name);
    if (!tally) {
      tally = emptyRollup({ appKey, endpointKey }, this.span, this.#start);
      this.#open.set(name, tally);
    }
    return tally;
  }

  /** Removes those that have waited longest. */
  take(limit: number): RollupRecord[] {
    const taken = this.#closed.splice(-limit);
    for (const [name, tally] of this.#open) {
      if (taken.length === limit) break;
      taken.push(tally);
      this.#open.delete(name);
    }
    return taken;
  }

  putBack(tallies: RollupRecord[]): void {
    this.#closed.push(...tallies);
  }
}

import type { Timer } from "../../model/clock.ts";
import type { HookwrightError } from "../../model/errors.ts";
import type { Incident } from "../../model/events.ts";
import type { RequestHeaders } from "../../model/http.ts";
import type { ApplicationRecord } from "../../model/records.ts";
import { SECOND } from "../../model/units.ts";
import type { Tally } from "../../store/operations/sources.ts";
import type { Core } from "../core.ts";

/** Counted beside the rejections' reasons. */
export const DUPLICATE = "duplicate";
export const GAP = "gap";

const INCIDENTS: Record<string, Incident | undefined> = {
  [DUPLICATE]: "duplicate",
  [GAP]: "reconciliation_gap",
  missing_header: "signature_failure",
  malformed_header: "signature_failure",
  no_matching_signature: "signature_failure",
  wrong_verify_token: "signature_failure",
  wrong_token: "signature_failure",
  stale_timestamp: "stale_timestamp",
  future_timestamp: "stale_timestamp",
  malformed_body: "invalid_schema",
  invalid_schema: "invalid_schema",
};

/** For each reason and flush, so that a flood of one kind cannot hide another. */
const SAMPLED = 10;

/** A stranger's text, fit to be stored. */
export function printable(text: string, maxLength: number): string {
  return text
    .slice(0, maxLength)
    .toWellFormed()
    .replace(/\p{Cc}/gu, " ");
}

/** What happens at the sources' doors. It is counted in memory and written once a second, whatever strangers send. */
export class SourceCounts {
  #tallies = new Map<number, Tally>();
  #timer: Timer | undefined;
  #flushing: Promise<void> = Promise.resolve();
  #stopped = false;

  constructor(private readonly core: Core) {}

  /** Returns how many of this name wait to be written. */
  count(source: ApplicationRecord, name: string, times = 1): number {
    const appKey = source.key;
    const tally = this.#tallies.get(appKey) ?? { appKey, counts: [], sample: [] };
    this.#tallies.set(appKey, tally);
    let row = tally.counts.find((count) => count.name === name);
    if (!row) {
      row = { appKey, name, count: 0, lastAt: 0 };
      tally.counts.push(row);
    }
    row.count += times;
    row.lastAt = Math.floor(this.core.clock.now());
    const incident = INCIDENTS[name];
    for (let index = 0; incident && index < times; index++) this.core.events.emit("incident", incident, source);
    this.#flushSoon();
    return row.count;
  }

  reject(source: ApplicationRecord, { code, message, status }: HookwrightError, headers: RequestHeaders): void {
    if (this.count(source, code) > SAMPLED) return;
    const bytes = Number(headers["content-length"]);
    const userAgent = headers["user-agent"];
    this.#tallies.get(source.key)?.sample.push({
      appKey: source.key,
      key: this.core.keys.next(),
      reason: code,
      detail: printable(message, 400),
      status,
      bytes: Number.isSafeInteger(bytes) ? bytes : null,
      userAgent: userAgent ? printable(String(userAgent), 120) : null,
    });
  }

  /** Never rejects: what the database does not take is dropped, as the metrics have it already. */
  flush(): Promise<void> {
    this.#timer?.cancel();
    this.#timer = undefined;
    this.#flushing = this.#flushing
      .then(() => this.#write())
      .catch((error: unknown) => this.core.log.warn({ err: error }, "could not save a source's counts"));
    return this.#flushing;
  }

  stop(): Promise<void> {
    this.#stopped = true;
    return this.flush();
  }

  #flushSoon(): void {
    if (!this.#stopped) this.#timer ??= this.core.clock.after(SECOND, () => void this.flush());
  }

  async #write(): Promise<void> {
    const tallies = this.#tallies;
    this.#tallies = new Map();
    for (const tally of tallies.values()) await this.core.store.write("saveTally", tally);
  }
}

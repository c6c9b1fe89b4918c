import type { AttemptEvent } from "../model/events.ts";
import { timeOfKey } from "../model/ids.ts";
import { type DisabledReason, OUTCOME } from "../model/records.ts";
import { DAY, HOUR } from "../model/units.ts";
import type { EndpointHealth } from "../store/operations/endpoints.ts";
import { changeEndpoint } from "./endpoint-changes.ts";
import type { EndpointRoute } from "./endpoint-route.ts";
import type { DeliveryParts } from "./parts.ts";

const DISABLE_AFTER = 5 * DAY;
const GONE = 410;
/** Each costs a statement, and commits wait for the write. */
const REPORTS_PER_WRITE = 25;

/** Remembers how endpoints are doing, and disables those that are past hope. */
export class Health {
  readonly #unsaved = new Map<number, EndpointHealth>();
  readonly #judging = new Set<number>();

  constructor(private readonly parts: DeliveryParts) {}

  /** Keeps the cached record up to date at once, and the stored one at the next `save`. */
  note({ record, app }: EndpointRoute, failing: boolean, open: boolean): void {
    const failingSince = failing ? (record.failingSince ?? this.parts.clock.now()) : null;
    const breakerOpen = open ? 1 : 0;
    if (failingSince === record.failingSince && breakerOpen === record.breakerOpen) return;
    const flipped = breakerOpen !== record.breakerOpen;
    Object.assign(record, { failingSince, breakerOpen });
    // A success must clear the stored time even when a new failure follows before the next save.
    const recovered = !failing || this.#unsaved.get(record.key)?.recovered === true;
    this.#unsaved.set(record.key, { key: record.key, restarts: record.restarts, failingSince, breakerOpen, recovered });
    if (flipped) this.parts.events.emit("breaker", { app: app.record, endpoint: record, open });
  }

  isUnsaved(key: number): boolean {
    return this.#unsaved.has(key);
  }

  async save(): Promise<void> {
    const reports = [...this.#unsaved.values()];
    for (let from = 0; from < reports.length; from += REPORTS_PER_WRITE) {
      const slice = reports.slice(from, from + REPORTS_PER_WRITE);
      await this.parts.store.write("saveHealth", slice);
      for (const report of slice) if (this.#unsaved.get(report.key) === report) this.#unsaved.delete(report.key);
    }
  }

  /** After a failed attempt has been committed. */
  judge(route: EndpointRoute, { attempt, message }: AttemptEvent): void {
    const { key, kind, failingSince, breakerOpen, disabledReason } = route.record;
    if (kind !== "http" || disabledReason !== null || this.#judging.has(key)) return;
    const now = this.parts.clock.now();
    const dead = attempt.outcome === OUTCOME.dead;
    // After days of quiet, one new failure says little: it must have lasted.
    const lasting = dead || breakerOpen === 1 || now - timeOfKey(message.key) > HOUR;
    const hopeless = lasting && failingSince !== null && now - failingSince >= DISABLE_AFTER;
    const reason = dead && attempt.statusCode === GONE ? "gone" : hopeless ? "failing" : undefined;
    if (!reason) return;
    this.#judging.add(key);
    this.#disable(route, reason)
      .catch((error: unknown) => this.parts.log.warn({ err: error, endpointId: route.record.id }, "could not disable"))
      .finally(() => this.#judging.delete(key));
  }

  async #disable(route: EndpointRoute, disabledReason: DisabledReason): Promise<void> {
    const { key, version } = route.record;
    const since = this.parts.clock.now() - DISABLE_AFTER;
    if (disabledReason === "failing" && (await this.parts.store.read("succeededSince", { endpointKey: key, since }))) {
      return this.note(route, false, route.record.breakerOpen === 1);
    }
    await this.save();
    await changeEndpoint(this.parts, route.app.record, { key, version, fields: { disabledReason } });
  }
}

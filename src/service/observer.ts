import { withDeadline } from "../model/deadline.ts";
import type { EndedAt } from "../model/events.ts";
import { OUTCOME } from "../model/records.ts";
import { SECOND } from "../model/units.ts";
import { logEvents } from "../telemetry/event-log.ts";
import { type Gauges, Metrics } from "../telemetry/metrics.ts";
import { Backlog } from "./backlog.ts";
import type { Background, Core } from "./core.ts";

/** Under the second that orchestrators give a probe by default. */
const DATABASE_PATIENCE = 800;
const GAUGE_PATIENCE = 2 * SECOND;
const GAUGES_FRESH_FOR = 5 * SECOND;
const MOST_DEAD_LETTERS = 100_000;

/** Turns what the engine announces into metrics and log lines. */
export class Observer implements Background {
  readonly #metrics = new Metrics();
  #gauges: Gauges | undefined;
  #reading: Promise<void> | undefined;
  #freshUntil = 0;

  constructor(private readonly core: Core) {}

  start(): void {
    const { events, log } = this.core;
    this.#metrics.listen(events);
    logEvents(events, log);
    events.on("ended", (ended) => void this.#logEnded(ended));
  }

  stop(): void {}

  /** Rejects, promptly, unless the database answers. However many ask, they share one query. */
  checkDatabase(): Promise<void> {
    return withDeadline(this.core.clock, DATABASE_PATIENCE, this.core.revisions.refresh());
  }

  /** Answers even while the database does not. */
  async metrics(): Promise<string> {
    const up = await this.checkDatabase().then(
      () => true,
      () => false,
    );
    // A reading that takes longer serves the next scrape.
    if (up) await withDeadline(this.core.clock, GAUGE_PATIENCE, this.#refreshGauges()).catch(() => {});
    return this.#metrics.text(up, up ? this.#gauges : undefined);
  }

  async #refreshGauges(): Promise<void> {
    if (this.core.clock.elapsed() < this.#freshUntil) return;
    this.#reading ??= this.#readGauges()
      .catch((error: unknown) => {
        this.#gauges = undefined;
        this.core.log.warn({ err: error }, "could not measure the backlog");
      })
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
  }

  async #readGauges(): Promise<void> {
    const { store, clock } = this.core;
    const { size, ageMs } = await this.core.one(Backlog).census();
    const deadLetters = await store.read("gaugeDeadLetters", MOST_DEAD_LETTERS);
    const openBreakers = await store.read("gaugeOpenBreakers", null);
    this.#gauges = { backlog: size, backlogAgeMs: ageMs, deadLetters, openBreakers };
    this.#freshUntil = clock.elapsed() + GAUGES_FRESH_FOR;
  }

  async #logEnded({ appKey, endpointKey, outcome, cause, count }: EndedAt): Promise<void> {
    const { routes, log } = this.core;
    if (outcome === OUTCOME.succeeded) return;
    const [level, message] =
      outcome === OUTCOME.dead ? (["warn", "dead letters"] as const) : (["info", "deliveries cancelled"] as const);
    if (!log.isLevelEnabled(level)) return;
    // The line is worth having even when the ids cannot be read.
    const app = await routes.byKey(appKey).catch(() => undefined);
    const endpoint = app?.endpoints.find(({ record }) => record.key === endpointKey);
    log[level]({ appId: app?.record.id, endpointId: endpoint?.record.id, cause, count }, message);
  }
}

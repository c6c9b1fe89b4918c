import type { AttemptEvent, Events, Incident } from "../model/events.ts";
import { FAILURE_CAUSES, type FailureCause } from "../model/failure.ts";
import { APPLICATION_KINDS, ENDPOINT_KINDS, OUTCOME, type Outcome } from "../model/records.ts";
import { SECOND } from "../model/units.ts";
import { VERSION } from "../model/version.ts";
import { each, exposition, type Family, family, Histogram } from "./instruments.ts";

/** What the database holds, and so the same on every node. */
export interface Gauges {
  backlog: number;
  backlogAgeMs: number;
  deadLetters: number;
  openBreakers: number;
}

const zero = (): number => 0;

const INCIDENTS: Record<Incident, [name: string, help: string]> = {
  duplicate: ["duplicates_total", "Repeats of an event or a request that made no second message"],
  signature_failure: ["signature_failures_total", "Requests that a source refused for their signature"],
  stale_timestamp: ["stale_timestamps_total", "Requests that a source refused for their timestamp"],
  invalid_schema: ["invalid_schemas_total", "Payloads that broke their schema"],
  order_conflict: ["order_conflicts_total", "Events that came after a newer version of their resource"],
  reconciliation_gap: ["reconciliation_gaps_total", "Events that reconciliation found to be missing"],
  outbox_rejection: ["outbox_rejections_total", "Messages from transactions that were refused after the commit"],
  load_shed: ["requests_shed_total", "Requests refused because too many waited for a commit"],
};

/** Counts what one process does. Every label has a short, closed list of values. */
export class Metrics {
  readonly #accepted = each(APPLICATION_KINDS, zero);
  readonly #created = each(APPLICATION_KINDS, zero);
  readonly #attempts = each(ENDPOINT_KINDS, () => each(["success", ...FAILURE_CAUSES], zero));
  readonly #unsuccessful = each(["dead", "cancelled"], () => each(FAILURE_CAUSES, zero));
  readonly #incidents = each(Object.keys(INCIDENTS) as Incident[], zero);
  readonly #acknowledgement = each(APPLICATION_KINDS, () => new Histogram());
  readonly #delay = each(ENDPOINT_KINDS, () => new Histogram());
  readonly #attemptDuration = new Histogram();
  readonly #handlerDuration = new Histogram();
  #succeeded = 0;

  listen(events: Events): void {
    events.on("accepted", ({ kind }, _message, endpoints) => {
      this.#accepted[kind]++;
      this.#created[kind] += endpoints.length;
    });
    events.on("acknowledged", ({ kind }, durationMs) => this.#acknowledgement[kind].observe(durationMs));
    events.on("attempted", (event) => this.#countAttempt(event));
    events.on("ended", ({ outcome, cause, count }) => this.#countEnding(outcome, cause, count));
    events.on("incident", (kind) => this.#incidents[kind]++);
  }

  /** Without `gauges` their series are absent, rather than wrong. */
  text(databaseUp: boolean, gauges: Gauges | undefined): Promise<string> {
    return exposition([
      ...this.#counters(),
      ...this.#histograms(),
      ...(gauges ? storedFamilies(gauges) : []),
      ...processFamilies(databaseUp),
    ]);
  }

  #countAttempt({ endpoint: { kind }, attempt, delayMs }: AttemptEvent): void {
    this.#attempts[kind][attempt.cause ?? "success"]++;
    this.#delay[kind].observe(delayMs);
    if (kind === "http") this.#attemptDuration.observe(attempt.durationMs);
    else if (kind === "handler") this.#handlerDuration.observe(attempt.durationMs);
    if (attempt.outcome !== null) this.#countEnding(attempt.outcome, attempt.cause, 1);
  }

  #countEnding(outcome: Outcome, cause: FailureCause | null, count: number): void {
    if (outcome === OUTCOME.succeeded || cause === null) this.#succeeded += count;
    else this.#unsuccessful[outcome === OUTCOME.dead ? "dead" : "cancelled"][cause] += count;
  }

  #counters(): Family[] {
    const endings = { succeeded: { none: this.#succeeded }, ...this.#unsuccessful };
    return [
      family("counter", "messages_accepted_total", "Messages committed", this.#accepted, ["kind"]),
      family("counter", "deliveries_created_total", "Deliveries that accepted messages owe", this.#created, ["kind"]),
      family("counter", "deliveries_ended_total", "Deliveries that left the queue", endings, ["outcome", "cause"]),
      family("counter", "attempts_total", "Attempts, by success or cause", this.#attempts, ["endpoint_kind", "result"]),
      ...Object.entries(INCIDENTS).map(([kind, [name, help]]) =>
        family("counter", name, help, this.#incidents[kind as Incident]),
      ),
    ];
  }

  #histograms(): Family[] {
    return [
      family("histogram", "acknowledgement_seconds", "From routing to the commit", this.#acknowledgement, ["kind"]),
      family("histogram", "queue_delay_seconds", "From due until attempted", this.#delay, ["endpoint_kind"]),
      family("histogram", "attempt_duration_seconds", "HTTP attempts, DNS to last byte", this.#attemptDuration),
      family("histogram", "handler_duration_seconds", "Runs of handlers", this.#handlerDuration),
    ];
  }
}

function storedFamilies({ backlog, backlogAgeMs, deadLetters, openBreakers }: Gauges): Family[] {
  return [
    family("gauge", "backlog_deliveries", "Pending deliveries", backlog),
    family("gauge", "backlog_age_seconds", "How long the oldest pending delivery has been owed", backlogAgeMs / SECOND),
    family("gauge", "dead_letters", "Dead letters that are stored", deadLetters),
    family("gauge", "open_breakers", "Endpoints whose breaker is open", openBreakers),
  ];
}

function processFamilies(databaseUp: boolean): Family[] {
  const { user, system } = process.cpuUsage();
  return [
    family("gauge", "database_up", "Whether the database answers this node", Number(databaseUp)),
    family("gauge", "build_info", "The running release", { [VERSION]: 1 }, ["version"]),
    family("gauge", "process_resident_memory_bytes", "Resident memory", process.memoryUsage.rss()),
    family("counter", "process_cpu_seconds_total", "Processor time", (user + system) / 1e6),
  ];
}

import { formatDate } from "../model/dates.ts";
import type { AttemptEvent, Events, Incident } from "../model/events.ts";
import { attemptId } from "../model/ids.ts";
import { type ApplicationRecord, detailsOf, type MessageRecord, OUTCOME } from "../model/records.ts";
import type { Log } from "./log.ts";
import { traceIdOf } from "./tracing.ts";

/** Whoever rejects an outbox row logs it, with its id. */
const INCIDENT_LINES: Partial<Record<Incident, [level: "debug" | "info" | "warn", message: string]>> = {
  duplicate: ["debug", "duplicate ignored"],
  signature_failure: ["warn", "signature refused"],
  stale_timestamp: ["warn", "stale timestamp refused"],
  invalid_schema: ["warn", "payload breaks its schema"],
  order_conflict: ["info", "event arrived out of order"],
  reconciliation_gap: ["warn", "reconciliation found a missing event"],
  load_shed: ["warn", "request shed"],
};

function messageFields(app: ApplicationRecord, message: MessageRecord): object {
  const { schemaVersion, trace } = detailsOf(message);
  return {
    appId: app.id,
    messageId: message.id,
    eventType: message.eventType,
    schemaVersion,
    eventId: message.eventId ?? undefined,
    providerId: message.providerId ?? undefined,
    traceId: trace && traceIdOf(trace),
  };
}

/** Neither the URL nor the answer: either may hold a secret. */
function attemptFields({ app, endpoint, message, attempt, failures, retryAt }: AttemptEvent): object {
  return {
    ...messageFields(app, message),
    endpointId: endpoint.id,
    attemptId: attemptId(attempt),
    attempt: failures + 1,
    status: attempt.statusCode || undefined,
    cause: attempt.cause ?? undefined,
    durationMs: attempt.durationMs,
    retryAt: formatDate(retryAt) ?? undefined,
  };
}

/** Writes what the engine announces to the log. */
export function logEvents(events: Events, log: Log): void {
  const verbose = log.isLevelEnabled("debug");
  if (verbose) {
    events.on("accepted", (app, message, endpoints) =>
      log.debug({ ...messageFields(app, message), deliveries: endpoints.length }, "message accepted"),
    );
  }
  if (!log.isLevelEnabled("warn")) return;
  events.on("attempted", (event) => {
    const { cause, outcome } = event.attempt;
    if (cause !== null) log.warn(attemptFields(event), outcome === OUTCOME.dead ? "dead letter" : "attempt failed");
    else if (verbose) log.debug(attemptFields(event), "attempt succeeded");
  });
  events.on("breaker", ({ app, endpoint, open }) => {
    const fields = { appId: app.id, endpointId: endpoint.id };
    if (open) log.warn(fields, "breaker opened");
    else log.info(fields, "breaker closed");
  });
  events.on("endpoint", ({ app, endpoint, change }) => {
    const reason = change === "disabled" ? endpoint.disabledReason : undefined;
    const level = reason && reason !== "manual" ? "warn" : "info";
    log[level]({ appId: app.id, endpointId: endpoint.id, reason }, `endpoint ${change}`);
  });
  events.on("incident", (kind, app) => {
    const line = INCIDENT_LINES[kind];
    if (line) log[line[0]]({ appId: app?.id }, line[1]);
  });
}

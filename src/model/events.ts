import type { EventEmitter } from "node:events";
import type { FailureCause } from "./failure.ts";
import type { ApplicationRecord, AttemptRecord, EndpointRecord, MessageRecord, Outcome } from "./records.ts";

export interface AttemptEvent {
  app: ApplicationRecord;
  endpoint: EndpointRecord;
  message: MessageRecord;
  attempt: AttemptRecord;
  /** Failed attempts of this delivery before this one. */
  failures: number;
  /** When the next attempt is due, if there will be one. */
  retryAt: number | undefined;
  /** How long the delivery waited after it was due. */
  delayMs: number;
}

/** Deliveries to one endpoint that ended without an attempt. */
export interface EndedAt {
  appKey: number;
  endpointKey: number;
  outcome: Outcome;
  cause: FailureCause;
  count: number;
}

export interface EndpointEvent {
  app: ApplicationRecord;
  endpoint: EndpointRecord;
}

export type EndpointChange = "created" | "updated" | "deleted" | "enabled" | "disabled" | "paused" | "resumed";

export type Incident =
  | "duplicate"
  | "signature_failure"
  | "stale_timestamp"
  | "invalid_schema"
  | "order_conflict"
  | "reconciliation_gap"
  | "outbox_rejection"
  | "load_shed";

/** What the engine announces, each after its commit. Metrics, logs, alerts and tests all listen here. */
export interface EngineEvents {
  accepted: [app: ApplicationRecord, message: MessageRecord, endpoints: ReadonlyArray<{ record: EndpointRecord }>];
  /** A request's messages are on disk, or were found to be. */
  acknowledged: [app: ApplicationRecord, durationMs: number];
  attempted: [AttemptEvent];
  ended: [EndedAt];
  /** A scan has seen rows that wait in the outbox. */
  outbox: [];
  breaker: [EndpointEvent & { open: boolean }];
  endpoint: [EndpointEvent & { change: EndpointChange }];
  incident: [kind: Incident, app: ApplicationRecord | undefined];
}

export type Events = EventEmitter<EngineEvents>;

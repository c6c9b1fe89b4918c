import type { FailureCause } from "./failure.ts";
import type { Key } from "./ids.ts";
import type { SignatureScheme } from "./settings.ts";

/** Both databases keep a boolean as a small integer. */
export type Flag = 0 | 1;

export const APPLICATION_KINDS = ["tenant", "source", "alerts"] as const;
export type ApplicationKind = (typeof APPLICATION_KINDS)[number];
export const ENDPOINT_KINDS = ["http", "handler", "pull"] as const;
export type EndpointKind = (typeof ENDPOINT_KINDS)[number];

/** The built-in application whose messages are the operational alerts. */
export const ALERTS_APP = { key: 1, id: "app_000000000000000000000alerts" } as const;

export interface ApplicationRecord {
  key: number;
  id: string;
  kind: ApplicationKind;
  uid: string | null;
  name: string;
  throttleRate: number | null;
  /** JSON. */
  metadata: string;
  /** A source's settings, as JSON. */
  config: string | null;
  /** A source's secrets, sealed. */
  secrets: string | null;
  createdAt: number;
  updatedAt: number;
  deletedAt: number | null;
}

export interface Backoff {
  first: number;
  factor: number;
  cap: number;
  attempts: number;
}

/** Milliseconds between attempts. */
export type RetrySchedule = number[] | Backoff;

/** What SQL never selects an endpoint by. An absent field takes the server's default. */
export interface EndpointConfig {
  description?: string;
  metadata?: Record<string, string>;
  eventTypes?: string[];
  channels?: string[];
  filter?: unknown;
  signatureSchemes?: SignatureScheme[];
  retrySchedule?: RetrySchedule;
  timeout?: number;
  throttleRate?: number;
  maxConcurrency?: number;
  pauseOnDeadLetter?: boolean;
  customerOwned?: boolean;
}

export interface EndpointSecrets {
  /** Newest first. All but the first have an end. */
  keys: Array<{ secret: string; signingKey: string; expiresAt?: number }>;
  headers: Record<string, string>;
  /** `user:password` from the URL. */
  credentials?: string;
}

export type DisabledReason = "manual" | "failing" | "gone";

export interface EndpointRecord {
  key: number;
  id: string;
  appKey: number;
  uid: string | null;
  kind: EndpointKind;
  /** Without credentials. Empty unless the kind is `http`. */
  url: string;
  /** EndpointConfig, as JSON. */
  config: string;
  /** EndpointSecrets, sealed. */
  secrets: string;
  ordered: Flag;
  paused: Flag;
  /** Deliveries are held until the URL's ownership is proved. */
  unverified: Flag;
  disabledReason: DisabledReason | null;
  /** The first failure with no success after it. */
  failingSince: number | null;
  breakerOpen: Flag;
  /** Counts the requests to probe at once; a lane that sees it grow starts afresh. */
  restarts: number;
  version: number;
  createdAt: number;
  updatedAt: number;
  deletedAt: number | null;
}

export function configOf({ config }: Pick<EndpointRecord, "config">): EndpointConfig {
  return JSON.parse(config);
}

/** Whether the endpoint needs one decision-maker, so that only the node that holds its lease may serve it. */
export function isExclusive(
  { ordered }: Pick<EndpointRecord, "ordered">,
  { throttleRate, maxConcurrency }: EndpointConfig,
  app: Pick<ApplicationRecord, "throttleRate">,
): boolean {
  return Boolean(ordered || throttleRate || maxConcurrency || app.throttleRate);
}

export function closedAs(
  endpoint: Pick<EndpointRecord, "deletedAt" | "disabledReason"> | undefined,
): "deleted" | "disabled" | null {
  if (endpoint?.deletedAt !== null) return "deleted";
  return endpoint.disabledReason === null ? null : "disabled";
}

export interface EventTypeRecord {
  name: string;
  archived: Flag;
  /** Everything else, schemas included, as JSON. */
  definition: string;
  version: number;
  createdAt: number;
  updatedAt: number;
}

/** The fields that few messages have. */
export interface MessageDetails {
  contentType?: string;
  deliverAt?: number;
  schemaVersion?: string;
  occurredAt?: number;
  resourceVersion?: number | string;
  /** W3C `traceparent`. */
  trace?: string;
  /** Emitted by a source's reconciliation, not received. */
  reconciled?: boolean;
  /** A test event, meant for one endpoint only. */
  example?: boolean;
}

/** A message's time is that of its key. */
export interface MessageRecord {
  key: Key;
  appKey: number;
  id: string;
  eventType: string;
  eventId: string | null;
  providerId: string | null;
  /** What the event is about. An ordered endpoint keeps order within one. */
  resourceId: string | null;
  /** See `joinLabels`. */
  channels: string | null;
  tags: string | null;
  /** MessageDetails, as JSON. */
  details: string | null;
  payloadExpiresAt: number | null;
  /** Null once expunged. */
  payload: Uint8Array | null;
}

export type WholeMessage = MessageRecord & { payload: Uint8Array };

export function detailsOf({ details }: Pick<MessageRecord, "details">): MessageDetails {
  return details === null ? {} : JSON.parse(details);
}

/** Whether it can be stored as a message's content type, and sent as a header. */
export function isContentType(text: string): boolean {
  return /^[ -~]{1,256}$/.test(text);
}

/** `,a,b,`: the commas at both ends let either database find a whole label with a substring test. */
export function joinLabels(labels: readonly string[] | null | undefined): string | null {
  return labels?.length ? `,${labels.join(",")},` : null;
}

export function splitLabels(joined: string | null): string[] | null {
  return joined === null ? null : joined.slice(1, -1).split(",");
}

export const OUTCOME = { succeeded: 0, dead: 1, cancelled: 2 } as const;
export type Outcome = (typeof OUTCOME)[keyof typeof OUTCOME];
export type DeliveryState = keyof typeof OUTCOME | "pending";

/** A pending delivery. */
export interface QueueRecord {
  endpointKey: number;
  messageKey: Key;
  /** The node and epoch that holds it in memory, or null for backlog. */
  owner: number | null;
  /** 0 for a fresh message, which goes at once and takes turns with retries and replays. */
  dueAt: number;
  failures: number;
  /** When its schedule began, if later than the message's time. */
  since: number | null;
  manual: Flag;
  /** On an ordered endpoint: the resource's id, or "" without one. */
  orderKey: string | null;
  position: number | bigint | null;
}

/** A line of history: an attempt, the end of a delivery, or both. Its time is that of its key. */
export interface AttemptRecord {
  messageKey: Key;
  endpointKey: number;
  key: Key;
  /** Null when the delivery ended without an attempt. */
  url: string | null;
  statusCode: number;
  durationMs: number;
  /** Null on success. */
  cause: FailureCause | null;
  manual: Flag;
  /** Set on the one line that says how the delivery ended, and cleared when the delivery is revived. */
  outcome: Outcome | null;
  /** Null once expunged. */
  response: Uint8Array | null;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

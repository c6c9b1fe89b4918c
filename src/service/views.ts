import { formatDate } from "../model/dates.ts";
import { attemptId, timeOfKey } from "../model/ids.ts";
import { pathOfApp } from "../model/paths.ts";
import {
  type ApplicationRecord,
  type Backoff,
  configOf,
  detailsOf,
  type EndpointRecord,
  type MessageRecord,
  OUTCOME,
  splitLabels,
  type WholeMessage,
} from "../model/records.ts";
import type { ApplicationOut } from "../model/schemas/applications.ts";
import type { BackoffText, EndpointOut } from "../model/schemas/endpoints.ts";
import type { AppRef } from "../model/schemas/insight.ts";
import {
  type AttemptOut,
  type DeliveryStanding,
  type MessageOut,
  type OutboxRejectionOut,
  STATUS_TEXTS,
} from "../model/schemas/messages.ts";
import { publicUrlOf, type Settings } from "../model/settings.ts";
import { formatDuration } from "../model/units.ts";
import type { ListedAttempt, Standing } from "../store/operations/history.ts";
import type { Presenter } from "./presenter.ts";

export const STATUS = { success: 0, pending: 1, fail: 2, sending: 3, canceled: 4 } as const;

export function applicationView(app: ApplicationRecord): ApplicationOut {
  return {
    id: app.id,
    name: app.name,
    uid: app.uid,
    throttleRate: app.throttleRate,
    rateLimit: app.throttleRate,
    metadata: JSON.parse(app.metadata),
    createdAt: formatDate(app.createdAt),
    updatedAt: formatDate(app.updatedAt),
  };
}

export function appRef({ id, uid, name, kind }: AppRef): AppRef {
  return { id, uid, name, kind };
}

export function boundView(app: ApplicationRecord | undefined): AppRef | null {
  return app ? appRef(app) : null;
}

function backoffView({ first, factor, cap, attempts }: Backoff): BackoffText {
  return { first: formatDuration(first), factor, cap: formatDuration(cap), attempts };
}

export function endpointView(endpoint: EndpointRecord, app: ApplicationRecord, settings: Settings): EndpointOut {
  const config = configOf(endpoint);
  const { retrySchedule: schedule, timeout } = config;
  return {
    id: endpoint.id,
    url:
      endpoint.kind === "pull"
        ? `${publicUrlOf(settings)}${pathOfApp(app.kind, app.id)}/poller/${endpoint.id}`
        : endpoint.url,
    description: config.description ?? "",
    uid: endpoint.uid,
    throttleRate: config.throttleRate ?? null,
    rateLimit: config.throttleRate ?? null,
    disabled: endpoint.disabledReason !== null,
    eventTypes: config.eventTypes ?? null,
    filterTypes: config.eventTypes ?? null,
    channels: config.channels ?? null,
    metadata: config.metadata ?? {},
    version: 1,
    createdAt: formatDate(endpoint.createdAt),
    updatedAt: formatDate(endpoint.updatedAt),
    kind: endpoint.kind,
    signatureSchemes: config.signatureSchemes ?? settings.signatureSchemes,
    retrySchedule: Array.isArray(schedule) ? schedule.map(formatDuration) : schedule ? backoffView(schedule) : null,
    timeout: timeout === undefined ? null : formatDuration(timeout),
    maxConcurrency: config.maxConcurrency ?? null,
    ordered: endpoint.ordered === 1,
    pauseOnDeadLetter: config.pauseOnDeadLetter ?? false,
    filter: (config.filter ?? null) as EndpointOut["filter"],
    customerOwned: config.customerOwned ?? false,
    verified: endpoint.unverified === 0,
    paused: endpoint.paused === 1,
    disabledReason: endpoint.disabledReason,
    breaker: endpoint.breakerOpen ? "open" : "closed",
    failingSince: formatDate(endpoint.failingSince),
  };
}

/** Without a presenter the payload is withheld. */
export function messageView(message: MessageRecord, presenter: Presenter | false): MessageOut {
  const view: MessageOut = {
    id: message.id,
    eventType: message.eventType,
    payload: !presenter ? {} : message.payload ? presenter.payload(message as WholeMessage) : { expired: true },
    timestamp: formatDate(timeOfKey(message.key)),
    eventId: message.eventId,
    channels: splitLabels(message.channels),
    tags: splitLabels(message.tags),
    deliverAt: null,
  };
  if (message.details === null && message.providerId === null && message.resourceId === null) return view;
  const { deliverAt, contentType, schemaVersion, occurredAt, resourceVersion, reconciled, example } =
    detailsOf(message);
  const extras = {
    deliverAt: formatDate(deliverAt),
    providerId: message.providerId ?? undefined,
    contentType,
    schemaVersion,
    occurredAt: formatDate(occurredAt) ?? undefined,
    resource: message.resourceId === null ? undefined : { id: message.resourceId, version: resourceVersion },
    reconciled,
    example,
  };
  return Object.assign(view, Object.fromEntries(Object.entries(extras).filter(([, value]) => value !== undefined)));
}

export function rejectionView(
  row: MessageRecord & { rejection: string | null },
  presenter: Presenter | false,
): OutboxRejectionOut {
  return { ...messageView(row, presenter), reason: row.rejection ?? "" };
}

export function attemptView(
  { attempt, message, endpointId }: ListedAttempt,
  presenter: Presenter | false,
  withMessage: boolean,
): AttemptOut {
  const status = attempt.cause === null ? STATUS.success : STATUS.fail;
  return {
    id: attemptId(attempt),
    msgId: message.id,
    endpointId,
    url: attempt.url ?? "",
    response: !presenter
      ? "{}"
      : attempt.response
        ? presenter.response(attempt.response, message.eventType)
        : "EXPUNGED",
    responseStatusCode: attempt.statusCode,
    responseDurationMs: attempt.durationMs,
    status,
    statusText: STATUS_TEXTS[status],
    triggerType: attempt.manual,
    timestamp: formatDate(timeOfKey(attempt.key)),
    msg: withMessage ? messageView(message, false) : null,
    cause: attempt.cause,
  };
}

/** Older SDKs cannot read the status "canceled", so it shows as success unless `expanded`. `state` is always exact. */
export function standingView(standing: Standing, expanded: boolean, now: number): DeliveryStanding {
  const { dueAt, owner, failures, outcome, cause } = standing;
  const view = (state: DeliveryStanding["state"], status: DeliveryStanding["status"]): DeliveryStanding => ({
    status,
    statusText: STATUS_TEXTS[status],
    nextAttempt: dueAt === null || dueAt < 0 || owner !== null ? null : formatDate(dueAt || now),
    state,
    cause: dueAt === null ? cause : null,
  });
  if (dueAt !== null) return view("pending", owner !== null || failures ? STATUS.sending : STATUS.pending);
  if (outcome === OUTCOME.succeeded) return view("succeeded", STATUS.success);
  if (outcome === OUTCOME.dead) return view("dead", STATUS.fail);
  return view("cancelled", expanded ? STATUS.canceled : STATUS.success);
}

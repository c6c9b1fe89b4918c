import { formatDate } from "../model/dates.ts";
import type { EndpointChange } from "../model/events.ts";
import { attemptId, timeOfKey } from "../model/ids.ts";
import type { ApplicationRecord, AttemptRecord, EndpointRecord, MessageRecord } from "../model/records.ts";
import { DAY, KIB } from "../model/units.ts";
import type { TaskRecord } from "../store/schema/recovery.ts";

export interface Alert {
  type: string;
  data: Record<string, unknown>;
  /** Alerts that agree in this and in type are one alert, whichever nodes raise them within two days. */
  once: string;
  /** Only the subscribers that list the type by name, or only the others. Both unless given. */
  audience?: "named" | "unnamed";
  /** When it happened, if it is of no use to a subscriber that came later. */
  at?: number;
}

export interface Subject {
  app: Pick<ApplicationRecord, "key" | "id" | "uid" | "kind">;
  endpoint: Pick<EndpointRecord, "key" | "id" | "uid">;
}

export type Stage = "failing" | "exhausted" | "recovered";

/** What an alert says of an attempt. It holds no payload and no answer, so it is cheap to keep. */
export interface Sighting extends Subject {
  stage: Stage;
  message: Pick<MessageRecord, "id" | "eventId" | "providerId">;
  attempt: Pick<AttemptRecord, "key" | "messageKey" | "endpointKey" | "statusCode" | "cause">;
  /** When the attempt ended. */
  at: number;
  /** Whether it is news about this message, and not only about its endpoint. */
  ofMessage: boolean;
}

/** A larger result is left to the task's own route. */
const LONGEST_TASK_DATA = 256 * KIB;

export function typeFor({ kind }: Pick<ApplicationRecord, "kind">, type: string): string {
  return kind === "source" ? `ingest.${type}` : type;
}

export function subjectAlert({ app, endpoint }: Subject, type: string, once: string, data: object = {}): Alert {
  const owner = app.kind === "source" ? { sourceId: app.id } : { appId: app.id, appUid: app.uid };
  return {
    type: typeFor(app, type),
    data: { ...owner, endpointId: endpoint.id, endpointUid: endpoint.uid, ...data },
    once: `${endpoint.key} ${once}`,
  };
}

export function changeAlert(app: ApplicationRecord, endpoint: EndpointRecord, change: EndpointChange): Alert {
  const { disabledReason: reason, failingSince, version } = endpoint;
  const why = { failSince: formatDate(failingSince), trigger: reason === "manual" ? "manual" : "automatic", reason };
  const alert = subjectAlert({ app, endpoint }, `endpoint.${change}`, `${version}`, change === "disabled" ? why : {});
  return { ...alert, at: endpoint.updatedAt };
}

export function attemptAlert(sighting: Sighting, once: string, more: object = {}): Alert {
  const { message, attempt, stage } = sighting;
  return subjectAlert(sighting, `message.attempt.${stage}`, once, {
    msgId: message.id,
    msgEventId: message.eventId ?? message.providerId,
    lastAttempt: {
      id: attemptId(attempt),
      responseStatusCode: attempt.statusCode,
      timestamp: formatDate(timeOfKey(attempt.key)),
    },
    cause: attempt.cause,
    ...more,
  });
}

export interface DeadLetterGroup extends Subject {
  count: number;
}

/** Warns, once a day for each endpoint, that retention is going to remove its dead letters. */
export function expiringAlert({ count, ...subject }: DeadLetterGroup, now: number, removeAt: number): Alert {
  const day = `${Math.floor(now / DAY)}`;
  return subjectAlert(subject, "dead_letter.expiring", day, { count, removeAt: formatDate(removeAt) });
}

/** Svix spells a task's result in camelCase on its routes and in snake_case in this event, so both are here. */
export function taskAlert({ id, type, kind, status, data, error }: TaskRecord): Alert {
  const result: object = data.length > LONGEST_TASK_DATA ? {} : JSON.parse(data);
  const respelt = Object.entries(result).map(([name, value]) => [name.replace(/[A-Z]/g, "_$&").toLowerCase(), value]);
  return {
    type: "background_task.finished",
    data: { taskId: id, task: type, kind, status, error, data: { ...result, ...Object.fromEntries(respelt) } },
    once: id,
  };
}

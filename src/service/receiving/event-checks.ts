// A source's optional demands on what it receives. The catalog's schemas are for sending, and do not apply.
import { parseDate } from "../../model/dates.ts";
import { invalid } from "../../model/errors.ts";
import { compilePatterns } from "../../model/patterns.ts";
import type { MessageDetails } from "../../model/records.ts";
import { type InboundEvent, parseEvent } from "../../signing/inbound.ts";
import { isRecord } from "../../signing/payload.ts";
import { storableId } from "../../signing/source.ts";
import { compileSchema } from "../catalog/schema.ts";

/** What an envelope says of its event. */
export interface EventFacts {
  resourceId?: string;
  details?: MessageDetails;
}

/** Throws a 422 that names the offending field. */
export type EventCheck = (event: InboundEvent) => EventFacts;

function shortText(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? storableId(String(value)) : undefined;
}

function envelopeFacts(payload: unknown): EventFacts {
  const at = (field: string): string[] => ["body", "payload", field];
  if (!isRecord(payload)) throw invalid(["body", "payload"], "must be a JSON object");
  if (typeof payload.type !== "string" || payload.type === "") throw invalid(at("type"), "must be a text");
  if (!("data" in payload)) throw invalid(at("data"), "is required");
  const time = payload.occurred_at ?? payload.timestamp;
  const occurredAt = typeof time === "string" ? parseDate(time) : undefined;
  if (occurredAt === undefined) throw invalid(at("occurred_at"), "must be a date, or else `timestamp` must");
  const { id, version } = isRecord(payload.resource) ? payload.resource : ({} as Record<string, unknown>);
  const resourceVersion = typeof version === "number" ? version : shortText(version);
  return {
    resourceId: shortText(id),
    details: { occurredAt, schemaVersion: shortText(payload.version), resourceVersion },
  };
}

/** Undefined when the source demands nothing, so that its bodies are never parsed. */
export function compileChecks(config: {
  envelope?: boolean;
  schemas?: Record<string, object>;
}): EventCheck | undefined {
  const schemas = Object.entries(config.schemas ?? {}).map(([pattern, schema]) => ({
    matches: compilePatterns([pattern]),
    check: compileSchema(schema, ["body", "schemas", pattern]),
  }));
  if (!config.envelope && schemas.length === 0) return undefined;
  return (event) => {
    const { payload } = parseEvent(event);
    const facts = config.envelope ? envelopeFacts(payload) : {};
    for (const { matches, check } of schemas) if (matches(event.type)) check(payload, ["body", "payload"]);
    return facts;
  };
}

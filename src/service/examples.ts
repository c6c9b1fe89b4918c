import { badRequest, notFound } from "../model/errors.ts";
import type { EventExampleIn } from "../model/schemas/ownership.ts";
import type { EventTypeMap } from "./catalog.ts";
import { type DraftContext, draftOf, verbatim } from "./drafts.ts";
import type { Draft } from "./intake.ts";

/** Svix's event type for testing, which needs no entry in the catalog. */
const PING = "svix.ping";

function findExample(input: EventExampleIn, types: EventTypeMap): unknown {
  const { eventType } = input;
  const type = types.get(eventType);
  if (!type && eventType === PING) return { success: true };
  if (!type) throw notFound("Event type", eventType);
  const schema = type.versions.length > 0 && type.definition.schemas?.[type.versionOf(input.schemaVersion, ["body"])];
  const { examples } = (schema || {}) as { examples?: unknown };
  const index = input.exampleIndex ?? 0;
  if (Array.isArray(examples) && index < examples.length) return examples[index];
  throw badRequest(
    `"${eventType}" has no example at index ${index}: add one to its schema's \`examples\``,
    "missing_example",
  );
}

/** A test event. It is marked, so that nothing offers it to other endpoints later. */
export function exampleDraft(
  input: EventExampleIn,
  types: EventTypeMap,
  limits: Pick<DraftContext, "maxPayload" | "now">,
): Draft {
  const loc = ["body"];
  const content = verbatim(JSON.stringify(findExample(input, types)), loc, false);
  const message = { eventType: input.eventType, [input.envelope ? "data" : "payload"]: content };
  const context = { ...limits, types, loc, trace: undefined, onBrokenSchema() {} };
  const draft = draftOf({ ...message, schemaVersion: input.schemaVersion }, context);
  const details = { ...draft.details, example: true };
  return { ...draft, details };
}

import { isUtf8 } from "node:buffer";
import { dateAt, formatDate } from "../model/dates.ts";
import { invalid, tooLarge } from "../model/errors.ts";
import { JsonSyntaxError, scanDocument } from "../model/json-scan.ts";
import { LIMITS } from "../model/limits.ts";
import { isContentType, joinLabels, type MessageDetails } from "../model/records.ts";
import { MessageIn } from "../model/schemas/messages.ts";
import { DAY, formatDuration, HOUR } from "../model/units.ts";
import { isRecord } from "../signing/payload.ts";
import type { CatalogEntry } from "./catalog.ts";
import type { Draft } from "./intake.ts";
import { validate } from "./validate.ts";

/** JSON text, already scanned, that goes out exactly as it is. */
export class Verbatim {
  constructor(readonly bytes: Buffer) {}
}

export interface DraftContext {
  types: { get(name: string): CatalogEntry | undefined };
  maxPayload: number;
  now: number;
  trace: string | undefined;
  /** Where the message is in the request. */
  loc: string[];
  onBrokenSchema(): void;
}

const CLOSE_OBJECT = Buffer.from("}");

export function wrongBatchSize(): Error {
  return invalid(["body", "messages"], `must be a list of 1 to ${LIMITS.batchMessages} messages`);
}

/** Checks that the bytes are one JSON value, and leaves them untouched. */
export function verbatim(json: string | Buffer, loc: string[], mustBeObject: boolean): Verbatim {
  const bytes = typeof json === "string" ? Buffer.from(json) : json;
  if (!isUtf8(bytes)) throw invalid(loc, "is not valid UTF-8");
  try {
    const { start } = scanDocument(bytes, LIMITS.payloadDepth);
    if (mustBeObject && bytes[start] !== 0x7b) throw invalid(loc, "must be a JSON object");
    return new Verbatim(bytes);
  } catch (error) {
    throw error instanceof JsonSyntaxError ? invalid(loc, error.message, "value_error.jsondecode") : error;
  }
}

function serialized(value: unknown, loc: string[], mustBeObject: boolean): Verbatim {
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch (error) {
    throw invalid(loc, `cannot be written as JSON: ${(error as Error).message}`);
  }
  return verbatim(text ?? "", loc, mustBeObject);
}

function bytesOf(text: string, loc: string[]): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  throw invalid(loc, "holds half of a surrogate pair");
}

/** In the library, a `payload` that is text or bytes is the JSON to send. */
function payloadOf(payload: unknown, loc: string[]): Verbatim {
  if (typeof payload === "string") return verbatim(bytesOf(payload, loc), loc, true);
  return payload instanceof Uint8Array ? verbatim(Buffer.from(payload), loc, true) : serialized(payload, loc, true);
}

function shallowCopy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return new Date(value);
  return Array.isArray(value) ? [...value] : { ...value };
}

/** The message as it is now: it is read again later, and the library's caller may reuse its objects meanwhile. */
function snapshotOf(input: Record<string, unknown>, loc: string[]): object {
  const snapshot: Record<string, unknown> = {};
  for (const name in input) {
    const value = input[name];
    if (value === undefined) continue;
    if (name === "payload") snapshot.payload = payloadOf(value, [...loc, name]);
    else if (name === "data") snapshot.data = serialized(value, [...loc, name], false);
    else snapshot[name] = shallowCopy(value);
  }
  return snapshot;
}

/** Valid, and with its `payload` or `data` as a `Verbatim`. The API's messages come so. */
export function checkedMessage(input: MessageIn, loc: string[]): MessageIn {
  const needsSnapshot = isRecord(input) && !(input.payload instanceof Verbatim || input.data instanceof Verbatim);
  return validate(MessageIn, needsSnapshot ? snapshotOf(input, loc) : input, loc);
}

function contentOf(input: MessageIn, loc: string[]): { field: string; bytes: Buffer } {
  const { payload, data } = input;
  const raw = input.transformationsParams?.rawPayload;
  if (data !== undefined && (payload !== undefined || typeof raw === "string")) {
    throw invalid([...loc, "data"], "cannot be given together with payload");
  }
  if (typeof raw === "string") {
    return { field: "payload", bytes: bytesOf(raw, [...loc, "transformationsParams", "rawPayload"]) };
  }
  if (data instanceof Verbatim) return { field: "data", bytes: data.bytes };
  if (payload instanceof Verbatim) return { field: "payload", bytes: payload.bytes };
  throw invalid([...loc, "payload"], "is required, unless data is given");
}

/** Returns the schema version that the message has, when the catalog knows any. */
function checkAgainstCatalog(
  input: MessageIn,
  field: string,
  bytes: Buffer,
  context: DraftContext,
): string | undefined {
  const { loc } = context;
  const type = context.types.get(input.eventType);
  if (type?.record.archived) throw invalid([...loc, "eventType"], `the event type "${input.eventType}" is archived`);
  if (!type?.versions.length) return input.schemaVersion?.toString();
  const version = type.versionOf(input.schemaVersion, loc);
  try {
    const text = new TextDecoder().decode(verbatim(bytes, [...loc, field], false).bytes);
    type.check(version, JSON.parse(text), [...loc, field]);
  } catch (error) {
    context.onBrokenSchema();
    throw error;
  }
  return version;
}

function contentTypeOf({ transformationsParams }: MessageIn, loc: string[]): string | undefined {
  const headers = Object.entries(transformationsParams?.headers ?? {});
  const contentType = headers.find(([name]) => name.toLowerCase() === "content-type")?.[1].trim();
  if (contentType === undefined || isContentType(contentType)) return contentType;
  throw invalid([...loc, "transformationsParams", "headers", "content-type"], "must be 1 to 256 printable characters");
}

function detailsOfInput(
  input: MessageIn,
  schemaVersion: string | undefined,
  context: DraftContext,
): MessageDetails | undefined {
  const { loc, now, trace } = context;
  const { deliverAt: at, occurredAt, resource, transformationsParams } = input;
  if (!at && !occurredAt && !resource && !transformationsParams && !schemaVersion && !trace) return undefined;
  const deliverAt = dateAt([...loc, "deliverAt"], at) ?? now;
  if (deliverAt > now + LIMITS.scheduleAhead) {
    throw invalid([...loc, "deliverAt"], `must be at most ${formatDuration(LIMITS.scheduleAhead)} ahead`);
  }
  return {
    contentType: contentTypeOf(input, loc),
    deliverAt: deliverAt > now ? deliverAt : undefined,
    schemaVersion,
    occurredAt: dateAt([...loc, "occurredAt"], occurredAt),
    resourceVersion: resource?.version ?? undefined,
    trace,
  };
}

function payloadExpiry(
  { payloadRetentionPeriod: days, payloadRetentionHours: hours }: MessageIn,
  context: DraftContext,
): number | null {
  if (days && hours)
    throw invalid([...context.loc, "payloadRetentionHours"], "cannot be given with payloadRetentionPeriod");
  return days || hours ? context.now + (days ?? 0) * DAY + (hours ?? 0) * HOUR : null;
}

function envelope(input: MessageIn, data: Buffer, details: MessageDetails | undefined): Draft["body"] {
  const { schemaVersion = "1", occurredAt, resourceVersion } = details ?? {};
  // 2 and "2" name one version, so consumers and filters must see one value.
  const version = /^(?:0|[1-9]\d{0,14})$/.test(schemaVersion) ? Number(schemaVersion) : schemaVersion;
  const resource = input.resource ? { id: input.resource.id, version: resourceVersion } : undefined;
  return (id, time) => {
    const head = JSON.stringify({
      id,
      type: input.eventType,
      occurred_at: formatDate(occurredAt ?? time),
      version,
      resource,
    });
    return Buffer.concat([Buffer.from(`${head.slice(0, -1)},"data":`), data, CLOSE_OBJECT]);
  };
}

/** Everything that can be judged of a message without the database. `input` has been through `checkedMessage`. */
export function draftOf(input: MessageIn, context: DraftContext): Draft {
  const { field, bytes } = contentOf(input, context.loc);
  if (bytes.length > context.maxPayload) {
    throw tooLarge(`The ${field} is ${bytes.length} bytes; the limit is ${context.maxPayload}`);
  }
  const details = detailsOfInput(input, checkAgainstCatalog(input, field, bytes, context), context);
  return {
    eventType: input.eventType,
    body: field === "data" ? envelope(input, bytes, details) : bytes,
    details,
    eventId: input.eventId,
    resourceId: input.resource?.id,
    channels: joinLabels(input.channels),
    tags: joinLabels(input.tags),
    payloadExpiresAt: payloadExpiry(input, context),
  };
}

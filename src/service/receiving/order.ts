// Reads where an event stands among those of its resource.
import { parseDate } from "../../model/dates.ts";
import { invalid } from "../../model/errors.ts";
import { isRecord } from "../../signing/payload.ts";
import { storableId } from "../../signing/source.ts";
import type { ResourceVersion } from "../../store/marks.ts";
import { type HandlerEvent, type Order, PermanentError } from "./handler-types.ts";

export type ReadVersion = (event: HandlerEvent) => ResourceVersion | undefined;

const WHOLE_DIGITS = 40;
/** As seconds this is the year 5138, and as milliseconds 1973. */
const FIRST_MILLISECONDS = 1e11;

/** A decimal number as text that sorts byte by byte. */
function sortable(value: unknown, what: string): string {
  if (typeof value === "number" && value > Number.MAX_SAFE_INTEGER) {
    throw new PermanentError(`The event's ${what} was rounded in parsing: read it from event.body as a string`);
  }
  const [, whole, fraction = ""] = /^(\d{1,40})(?:\.(\d{1,40}))?$/.exec(String(value).trim()) ?? [];
  if (whole === undefined) throw new PermanentError(`The event's ${what} is missing, or no number from 0 upwards`);
  return `${whole.padStart(WHOLE_DIGITS, "0")}.${fraction.replace(/0+$/, "")}`;
}

export function sequenceOf(version: string): bigint {
  return BigInt(version.slice(0, WHOLE_DIGITS));
}

/** Unix milliseconds, with any finer digits that the provider gave. */
function millisecondsOf(value: unknown): string | number | undefined {
  if (value instanceof Date) return value.getTime();
  const text = String(value).trim();
  const [, whole, fraction = ""] = /^(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole !== undefined) {
    return Number(whole) >= FIRST_MILLISECONDS
      ? text
      : `${whole}${fraction.padEnd(3, "0").slice(0, 3)}.${fraction.slice(3)}0`;
  }
  const time = parseDate(text);
  return time === undefined ? undefined : `${time}.${/[.,]\d{3}(\d+)/.exec(text)?.[1] ?? 0}`;
}

function envelopeResource({ payload }: HandlerEvent): Record<string, unknown> {
  return isRecord(payload) && isRecord(payload.resource) ? payload.resource : {};
}

/** Checks the option, and returns what reads each event by it. */
export function compileOrder(order: Order, handlerName: string): ReadVersion {
  const at = ["options", "order"];
  if (order.kind !== "snapshot" && order.kind !== "action") {
    throw invalid([...at, "kind"], 'must be "snapshot", which skips outdated events, or "action", which skips none');
  }
  const given = new Map(Object.entries(order).filter(([, value]) => value !== undefined));
  const measures = ["version", "sequence", "time"].filter((name) => given.has(name));
  const [measure = order.kind === "action" ? "sequence" : "version"] = measures;
  if (measures.length > 1) throw invalid(at, "takes only one of version, sequence and time");
  if (order.kind === "action" && measure !== "sequence") throw invalid(at, "of actions takes a sequence");
  const notFunction = ["resource", measure].find((name) => given.has(name) && typeof given.get(name) !== "function");
  if (notFunction) throw invalid([...at, notFunction], "must be a function of the event");

  const readResource = order.resource ?? ((event: HandlerEvent): unknown => envelopeResource(event).id);
  const readMeasure = given.get(measure) ?? ((event: HandlerEvent): unknown => envelopeResource(event).version);
  const tiesRun = measure === "time";
  // Times and versions cannot be compared with each other, nor an action's number with a snapshot's.
  const scope = `${tiesRun ? "time" : order.kind} ${storableId(order.group ?? handlerName)}`;
  return (event) => {
    const resource = readResource(event) ?? "";
    if (resource === "") return undefined;
    if (typeof resource === "object") throw new PermanentError("The event's resource must be a text or a number");
    const value = readMeasure(event);
    const version = sortable(tiesRun ? millisecondsOf(value) : value, measure);
    return { scope, resource: storableId(String(resource)), version, tiesRun };
  };
}

import { invalid } from "./errors.ts";

// A space before the offset is a `+` that a query string lost.
const DATE =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?(?:Z|UTC)| ?([+ -])(\d\d)(?::?(\d\d))?)?)?$/;

// An offset can carry a date out of the years that RFC 3339 can write.
const FIRST_TIME = Date.parse("0000-01-01T00:00:00Z");
const LAST_TIME = Date.parse("9999-12-31T23:59:59.999Z");

/** Unix milliseconds of an ISO 8601 date as any SDK spells it. Without an offset it is UTC. */
export function parseDate(text: string): number | undefined {
  const match = DATE.exec(text.trim().toUpperCase());
  if (!match) return undefined;
  const [, day, time = "00:00", seconds = "00", fraction = "", sign, hours = "00", minutes = "00"] = match;
  const midnight = new Date(`${day}T00:00Z`);
  // Date rolls 30 February over into March.
  if (midnight.getUTCDate() !== Number(day?.slice(8))) return undefined;
  const offset = `${sign === "-" ? "-" : "+"}${hours}:${minutes}`;
  const parsed = Date.parse(`${day}T${time}:${seconds}.${fraction.padEnd(3, "0").slice(0, 3)}${offset}`);
  return parsed >= FIRST_TIME && parsed <= LAST_TIME ? parsed : undefined;
}

export function dateAt(loc: string[], value: string | Date): number;
export function dateAt(loc: string[], value: string | Date | null | undefined): number | undefined;
export function dateAt(loc: string[], value: string | Date | null | undefined): number | undefined {
  if (value === null || value === undefined) return undefined;
  const time = typeof value === "string" ? parseDate(value) : value.getTime();
  if (time === undefined || Number.isNaN(time)) throw invalid(loc, "must be a date such as 2027-01-31T12:00:00Z");
  return time;
}

let lastTime = Number.NaN;
let lastText = "";

export function formatDate(time: number): string;
export function formatDate(time: number | null | undefined): string | null;
export function formatDate(time: number | null | undefined): string | null {
  if (time === null || time === undefined) return null;
  if (time !== lastTime) {
    lastText = new Date(time).toISOString();
    lastTime = time;
  }
  return lastText;
}

// Options' values, read as people type them.
import { parseDate } from "../../model/dates.ts";
import { parseDuration } from "../../model/units.ts";
import { usageError } from "./errors.ts";

function refuse(flag: string, expected: string, text: string): never {
  throw usageError(`${flag} must be ${expected}, not ${JSON.stringify(text)}`);
}

/** Reads an option that may be absent. */
export function optional<T>(read: (flag: string, text: string) => T, flag: string, text?: string): T | undefined {
  return text === undefined ? undefined : read(flag, text);
}

export function integer(flag: string, text: string): number {
  return /^\d{1,15}$/.test(text.trim()) ? Number(text) : refuse(flag, "a whole number", text);
}

export function duration(flag: string, text: string): number {
  return parseDuration(text) ?? refuse(flag, "a duration such as 250ms, 5s, 5m, 2h or 30d", text);
}

/** A date, or a duration that counts back from now. */
export function time(flag: string, text: string): number {
  const ago = parseDuration(text.replace(/ago\s*$/i, ""));
  if (ago !== undefined) return Math.max(0, Date.now() - ago);
  return parseDate(text) ?? refuse(flag, "a time such as 2h (ago), 2027-01-31 or 2027-01-31T12:00:00Z", text);
}

export function isoTime(flag: string, text: string): string {
  return new Date(time(flag, text)).toISOString();
}

/** A repeatable option whose values may also be joined by commas. */
export function list(values: string[] | undefined): string[] | undefined {
  return values && [...new Set(values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean))];
}

/** `name=value` or `Name: value`. The error does not repeat the value, which may be a secret. */
export function pairs(flag: string, separator: "=" | ":", values?: string[]): Record<string, string> | undefined {
  const entries = values?.map((value) => {
    const at = value.indexOf(separator);
    if (at < 1) throw usageError(`${flag} must look like name${separator}value`);
    return [value.slice(0, at).trim(), value.slice(at + 1).trim()];
  });
  return entries && Object.fromEntries(entries);
}

export function seconds(flag: string, text: string): number {
  return text.trim() === "0" ? 0 : Math.ceil(duration(flag, text) / 1000);
}

/** `--since` and `--until`, as the API takes them. */
export function windowOf({ since, until }: { since?: string; until?: string }): { since?: string; until?: string } {
  return { since: optional(isoTime, "--since", since), until: optional(isoTime, "--until", until) };
}

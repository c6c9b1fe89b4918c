const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME = String.raw`(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d):(?<second>[0-5]\d|60)`;

/** RFC 9110, 5.6.7. `Date.parse` won't do: it reads junk as a date, and the last form in the local time zone. */
const DATE_FORMS = [
  String.raw`^[a-z]{3,9}, +(?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d{4}|\d\d) ${TIME} (?:GMT|UTC|\+0000)$`,
  String.raw`^[a-z]{3} (?<month>[a-z]{3}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})$`,
].map((form) => new RegExp(form, "i"));

/** Milliseconds to wait: 0 for a date in the past, undefined for junk. The caller applies its own cap. */
export function parseRetryAfter(value: string | undefined, nowMs: number): number | undefined {
  if (value === undefined) return undefined;
  const text = value.trim();
  if (/^\d+(?:\.\d+)?$/.test(text)) return Math.min(Math.ceil(Number(text) * 1000), Number.MAX_SAFE_INTEGER);
  const parts = DATE_FORMS.map((form) => form.exec(text)?.groups).find((groups) => groups !== undefined);
  if (parts === undefined) return undefined;
  const month = MONTHS.indexOf(`${parts.month}`.toLowerCase());
  const midnight = new Date(Date.UTC(fullYear(Number(parts.year), nowMs), month, Number(parts.day)));
  if (midnight.getUTCMonth() !== month) return undefined;
  const seconds = (Number(parts.hour) * 60 + Number(parts.minute)) * 60 + Number(parts.second);
  return Math.max(0, midnight.getTime() + seconds * 1000 - nowMs);
}

/** Two digits mean the latest such year that is at most 50 years ahead. */
function fullYear(year: number, nowMs: number): number {
  const latest = new Date(nowMs).getUTCFullYear() + 50;
  return year >= 100 ? year : latest - ((latest - year) % 100);
}

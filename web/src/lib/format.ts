export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "min"],
  [SECOND, "s"],
] as const;

const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const precise = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const formatCount = (count: number): string => whole.format(count);
export const formatCompact = (count: number): string => short.format(count);
export const formatDate = (date: string | number): string => precise.format(new Date(date));

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatDuration(ms: number): string {
  const [size, unit] = UNITS.find(([size]) => ms >= size) ?? [1, "ms"];
  const amount = ms / size;
  return `${amount < 10 ? Number(amount.toFixed(1)) : Math.round(amount)} ${unit}`;
}

export function formatRelative(date: string, now: number): string {
  const ahead = Date.parse(date) - now;
  if (Math.abs(ahead) < 2 * SECOND) return "now";
  const [size, unit] = UNITS.find(([size]) => Math.abs(ahead) >= size) ?? [SECOND, "s"];
  const amount = `${Math.floor(Math.abs(ahead) / size)} ${unit}`;
  return ahead > 0 ? `in ${amount}` : `${amount} ago`;
}

/** Rounds down, so that one failure in a million does not read as 100%. */
export function formatShare(part: number, all: number): string {
  return all === 0 ? "–" : `${Math.floor((1000 * part) / all) / 10}%`;
}

/** The value of a `datetime-local` field. */
export function localInput(date: string | number): string {
  const time = new Date(date);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

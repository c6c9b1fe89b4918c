export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const KIB = 1024;
export const MIB = 1024 * KIB;

const DURATION_UNITS = new Map(Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 }));
const SIZE_UNITS = new Map(
  Object.entries({ "": 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: KIB, mib: MIB, gib: KIB * MIB }),
);

function parseQuantity(text: string, units: Map<string, number>): number | undefined {
  const [, amount, unit] = /^(\d{1,15}(?:\.\d{1,9})?) *([a-z]{0,3})$/.exec(text.trim().toLowerCase()) ?? [];
  const value = Math.round(Number(amount) * (units.get(unit ?? "") ?? Number.NaN));
  return Number.isSafeInteger(value) ? value : undefined;
}

/** Milliseconds of `250ms`, `5s`, `5m`, `2h` or `30d`. A bare number is ambiguous, so it is no duration. */
export function parseDuration(text: string): number | undefined {
  return parseQuantity(text, DURATION_UNITS);
}

export function formatDuration(ms: number): string {
  const [unit, size] = [...DURATION_UNITS].find(([, size]) => ms >= size && ms % size === 0) ?? ["ms", 1];
  return `${ms / size}${unit}`;
}

/** Bytes of `2048`, `500kB` or `1MiB`. */
export function parseSize(text: string): number | undefined {
  return parseQuantity(text, SIZE_UNITS);
}

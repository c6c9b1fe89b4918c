import { isDeepStrictEqual } from "node:util";

const SETS = new Set(["eventTypes", "channels", "signatureSchemes", "featureFlags", "sensitiveFields"]);

/** Answers spell a field that was never set as null, "", false, 0 or {}. */
function comparable(name: string, value: unknown): unknown {
  if (SETS.has(name) && Array.isArray(value)) return value.toSorted();
  return !value || isDeepStrictEqual(value, {}) ? null : value;
}

/** The fields of `wanted` that `current` has otherwise. One that is left out is no difference. */
export function differences(wanted: object, current: object): Record<string, unknown> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && !isDeepStrictEqual(comparable(name, value), comparable(name, Reflect.get(current, name)));
  return Object.fromEntries(Object.entries(wanted).filter(differs));
}

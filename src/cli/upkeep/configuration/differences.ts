import { isDeepStrictEqual } from "node:util";
import type { Api } from "../../frame/api.ts";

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

/**
 * Applies differences, and returns the fields that changed. `unseen` are values that the API never shows: they are always
 * sent, and the server leaves a record untouched when they are the same.
 */
export async function update(
  { api, dryRun }: { api: Api; dryRun: boolean },
  route: string,
  current: { updatedAt: string },
  patch: object,
  unseen: object,
): Promise<string[]> {
  const body = { ...patch, ...differences(unseen, {}) };
  if (dryRun || Object.keys(body).length === 0) return Object.keys(patch);
  const { updatedAt } = await api.call<typeof current>("PATCH", route, { body });
  if (updatedAt === current.updatedAt) return [];
  return Object.keys(Object.keys(patch).length > 0 ? patch : body);
}

import { checkCustomHeaders } from "../egress/headers.ts";
import { invalid } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import type { EndpointSecrets } from "../model/records.ts";
import { generateSecret, generateSigningKey, secretProblem } from "../signing/secrets.ts";

type Keys = EndpointSecrets["keys"];

export function isSigningKey(secret: string | null | undefined): boolean {
  return secret?.trim().startsWith("whsk_") === true;
}

/** Every endpoint has both kinds of key, so that its schemes can change without a rotation. */
export function newKeys(given: string | null | undefined, field: string): Keys[number] {
  const keys = { secret: generateSecret(), signingKey: generateSigningKey() };
  if (given === null || given === undefined) return keys;
  const problem = secretProblem(given);
  if (problem) throw invalid(["body", field], problem);
  return { ...keys, [isSigningKey(given) ? "signingKey" : "secret"]: given.trim() };
}

export function keysProblem(keys: Keys): string | undefined {
  if (keys.length <= LIMITS.signingKeys) return undefined;
  return `At most ${LIMITS.signingKeys} secrets sign at once: wait, or rotate with gracePeriodSeconds 0`;
}

/** Names are matched without case. A null value removes the header. */
export function patchedHeaders(
  before: Record<string, string>,
  patch: Record<string, string | null>,
): Record<string, string> {
  const named = new Set(Object.keys(patch).map((name) => name.trim().toLowerCase()));
  const kept = Object.entries(before).filter(([name]) => !named.has(name.toLowerCase()));
  const given = Object.entries(patch).flatMap(([name, value]) => (value === null ? [] : [[name.trim(), value.trim()]]));
  const headers = Object.fromEntries([...kept, ...given]);
  checkCustomHeaders(headers, ["body", "headers"]);
  return headers;
}

import { invalid } from "../model/errors.ts";
import { compileFilter } from "../model/filter.ts";
import { LIMITS } from "../model/limits.ts";
import type { EndpointConfig, RetrySchedule } from "../model/records.ts";
import type { EndpointPatch } from "../model/schemas/endpoints.ts";
import { formatDuration, parseDuration } from "../model/units.ts";
import { checkedMetadata, either } from "./validate.ts";

/** What a PUT resets when it leaves them out. Our own fields stay, because the official SDKs cannot send them. */
export const SVIX_DEFAULTS: EndpointPatch = {
  description: null,
  throttleRate: null,
  eventTypes: null,
  channels: null,
  metadata: null,
};

function durationAt(field: string, text: string, least: number, most: number): number {
  const ms = parseDuration(text);
  if (ms !== undefined && ms >= least && ms <= most) return ms;
  throw invalid(
    ["body", field],
    `takes durations such as "5s", from ${formatDuration(least)} to ${formatDuration(most)}`,
  );
}

function scheduleOf(given: NonNullable<EndpointPatch["retrySchedule"]>): RetrySchedule {
  const wait = (text: string): number => durationAt("retrySchedule", text, 0, LIMITS.retryWait);
  if (typeof given !== "string" && !Array.isArray(given)) {
    const { first, factor = 2, cap, attempts } = given;
    return { first: wait(first), factor, cap: cap === undefined ? LIMITS.retryWait : wait(cap), attempts };
  }
  if (typeof given === "string" && given.trim().toLowerCase() === "none") return [];
  const waits = typeof given === "string" ? given.split(",").filter((text) => text.trim() !== "") : given;
  if (waits.length < LIMITS.retryAttempts) return waits.map(wait);
  throw invalid(["body", "retrySchedule"], `may hold at most ${LIMITS.retryAttempts - 1} waits`);
}

/** An empty list would read as "nothing" to some and as "everything" to others. */
function selection(field: string, list: string[]): string[] {
  if (list.length > 0) return list;
  throw invalid(["body", field], "must not be empty; use null to select everything");
}

/** The two SDK generations name some fields differently, and a 1.x client sends the other name as null. */
export function withCurrentNames(patch: EndpointPatch): EndpointPatch {
  const named = {
    eventTypes: either(patch.eventTypes, patch.filterTypes),
    throttleRate: either(patch.throttleRate, patch.rateLimit),
  };
  return Object.fromEntries(Object.entries({ ...patch, ...named }).filter(([, value]) => value !== undefined));
}

/** An absent field is kept, and null returns one to its default. */
export function patchedConfig(before: EndpointConfig, patch: EndpointPatch): EndpointConfig {
  const config = { ...before };
  const set = <Name extends keyof EndpointConfig & keyof EndpointPatch>(
    name: Name,
    convert: (value: NonNullable<EndpointPatch[Name]>) => EndpointConfig[Name],
  ): void => {
    const value = patch[name];
    if (value !== undefined) config[name] = value === null ? undefined : convert(value);
  };
  set("description", (text) => text);
  set("metadata", checkedMetadata);
  set("eventTypes", (list) => selection("eventTypes", list));
  set("channels", (list) => selection("channels", list));
  set("signatureSchemes", (list) => list);
  set("retrySchedule", scheduleOf);
  set("timeout", (text) => durationAt("timeout", text, 1, LIMITS.requestTimeout));
  set("throttleRate", (rate) => rate || undefined);
  set("maxConcurrency", (most) => most);
  set("pauseOnDeadLetter", (pause) => pause || undefined);
  set("customerOwned", (owned) => owned || undefined);
  set("filter", (filter) => {
    compileFilter(filter, ["body", "filter"]);
    return filter;
  });
  return config;
}

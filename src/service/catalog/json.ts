import { invalid } from "../../model/errors.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns about the length as compact JSON. It stops at either limit, so cycles and shared parts are safe. */
export function checkSize(value: unknown, loc: string[], maxLength: number, maxDepth: number): number {
  let length = 0;
  function visit(part: unknown, depth: number): void {
    if (typeof part !== "object" || part === null) length += String(part).length + 2;
    else if (depth > maxDepth) throw invalid(loc, `is nested deeper than ${maxDepth} levels`);
    else {
      length += 2;
      for (const [key, child] of Object.entries(part)) {
        if (!Array.isArray(part)) length += key.length + 4;
        visit(child, depth + 1);
      }
    }
    if (length > maxLength) throw invalid(loc, `is larger than ${maxLength / 1024} KiB`);
  }
  visit(value, 1);
  return length;
}

export function pointerKeys(pointer: string): string[] {
  const [, ...keys] = pointer.split("/");
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function childOf(parent: unknown, key: string): unknown {
  const has = typeof parent === "object" && parent !== null && Object.hasOwn(parent, key);
  return has ? (parent as JsonObject)[key] : undefined;
}

/** Equal values give equal text, whatever the order of their keys. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
}

import { vi } from "vitest";

/** Waits for a condition, and returns its first truthy value. */
export function until<T>(condition: () => T | Promise<T>, timeout = 45_000) {
  return vi.waitUntil(condition, { timeout, interval: 5 });
}

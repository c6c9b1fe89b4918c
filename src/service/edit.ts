// Writes that rest on a read, while other processes write too.
import { HookwrightError, isEditConflict } from "../model/errors.ts";

const MOST_TRIES = 20;

/** Reads, changes and writes again from the start when someone else wrote in between. */
export async function edit<T>(attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === MOST_TRIES || !isEditConflict(error)) throw error;
    }
  }
}

/** Undefined when it exists, even if only since a moment ago: processes that start together all try to create it. */
export async function createUnlessFound<T>(
  find: () => Promise<unknown>,
  create: () => Promise<T>,
): Promise<T | undefined> {
  if (await find()) return undefined;
  try {
    return await create();
  } catch (error) {
    if (error instanceof HookwrightError && error.status === 409 && (await find())) return undefined;
    throw error;
  }
}

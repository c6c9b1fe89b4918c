import type { Clock } from "./clock.ts";
import { unavailable } from "./errors.ts";

/** Stops waiting for the database after `ms`, with a 503. The work itself goes on. */
export function withDeadline<T>(clock: Clock, ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(ms, () => reject(unavailable("The database does not answer")));
    work.then(resolve, reject).finally(() => timer.cancel());
  });
}

import { keyAt } from "../model/ids.ts";
import { Loop } from "../model/loop.ts";
import { MINUTE } from "../model/units.ts";
import type { Background, Core } from "./core.ts";

const EVERY = 10 * MINUTE;
const SLICE = 1000;
const PAUSE = 40;

/** Deletes expired tokens and sessions, and audit entries that are past retention. Any node may, so it takes no lease. */
export class AccessSweeper implements Background {
  readonly #loop: Loop;

  constructor({ clock, log, settings, store }: Core) {
    const step = async (): Promise<number> => {
      const auditBefore = keyAt(clock.now() - settings.retention);
      return (await store.write("sweepAccess", { auditBefore, limit: SLICE })).result ? PAUSE : EVERY;
    };
    this.#loop = new Loop(clock, step, (error) => log.warn({ err: error }, "could not delete expired tokens"));
  }

  start(): void {
    this.#loop.start(MINUTE);
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }
}

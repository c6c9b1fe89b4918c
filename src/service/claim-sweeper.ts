import { CLAIM_KINDS } from "../model/claims.ts";
import { Loop } from "../model/loop.ts";
import { HOUR, MINUTE } from "../model/units.ts";
import type { Background, Core } from "./core.ts";

const SLICE = 4000;
const PAUSE = 40;
const SWEEPS = [
  { kind: CLAIM_KINDS.sdkKey, every: 2 * MINUTE },
  { kind: CLAIM_KINDS.idempotencyKey, every: HOUR / 2 },
  { kind: CLAIM_KINDS.oneTimeToken, every: HOUR },
];

/** Deletes expired claims by walking their primary key, so that the hot path keeps no index of expiry times. */
export class ClaimSweeper implements Background {
  readonly #loops: Loop[];

  constructor(core: Core) {
    this.#loops = SWEEPS.map(({ kind, every }) => {
      let after: string | undefined;
      const step = async (): Promise<number> => {
        if (!(await core.dispatcher.membership.holds("claims"))) return every;
        ({ result: after } = await core.store.write("sweepClaims", { kind, after: after ?? kind, limit: SLICE }));
        return after === undefined ? every : PAUSE;
      };
      return new Loop(core.clock, step, (error) => core.log.warn({ err: error }, "could not delete expired keys"));
    });
  }

  start(): void {
    for (const loop of this.#loops) loop.start(MINUTE);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
  }
}

import { SILENCE } from "../delivery/membership.ts";
import type { Timer } from "../model/clock.ts";
import { MINUTE, SECOND } from "../model/units.ts";
import type { Background, Core } from "./core.ts";

/** Time for a process that accepts first and starts delivering a moment later. */
const GRACE = 2 * SECOND;

const WARNING =
  "Messages are waiting, but no process is delivering them. Call hooks.start(), or run `hookwright serve` on this database.";

/** In a process that only accepts: warns, at most once a minute, when nobody delivers what it has accepted. */
export class Unattended implements Background {
  #timer: Timer | undefined;
  #quietUntil = 0;
  #stopped = false;

  constructor(private readonly core: Core) {}

  start(): void {}

  stop(): void {
    this.#stopped = true;
    this.#timer?.cancel();
  }

  /** Called after accepting. */
  check(): void {
    const { dispatcher, clock } = this.core;
    if (!dispatcher.stopping || this.#timer || this.#stopped || clock.elapsed() < this.#quietUntil) return;
    this.#timer = clock.after(GRACE, () => void this.#look());
  }

  async #look(): Promise<void> {
    const { store, log, clock } = this.core;
    // Whoever is accepting hears of a database that is down; this check has nothing to add.
    const found = await store.read("findUnattended", SILENCE).catch(() => undefined);
    const unattended = found?.waiting !== undefined;
    if (unattended) log.warn(WARNING);
    this.#quietUntil = clock.elapsed() + (unattended ? MINUTE : SILENCE);
    this.#timer = undefined;
  }
}

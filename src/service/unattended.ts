import { SILENCE } from "../delivery/membership.ts";
import { Loop } from "../model/loop.ts";
import { MINUTE, SECOND } from "../model/units.ts";
import type { Background, Core } from "./core.ts";

/** Time for a process that accepts first and starts delivering a moment later. */
const GRACE = 2 * SECOND;

const WARNING =
  "Messages are waiting, but no process is delivering them. Call hooks.start(), or run `hookwright serve` on this database.";

/**
 * In a process that only accepts: warns, at most once a minute, when messages wait and nobody delivers. It keeps
 * looking, since a transaction may commit late, the SQL function tells no process, and the last node may die any time.
 */
export class Unattended implements Background {
  readonly #loop: Loop;
  #state: "idle" | "watching" | "dismissed" = "idle";
  #acceptedSinceLook = false;
  #quietUntil = 0;

  constructor(private readonly core: Core) {
    // Whoever is accepting hears of a database that is down; this check has nothing to add.
    this.#loop = new Loop(
      core.clock,
      () => this.#look(),
      () => {},
    );
  }

  start(): void {
    if (this.core.settings.role === "accept") this.#watch();
  }

  /** A script that sends and closes is gone before the grace is over, so it gets a last look. */
  async stop(): Promise<void> {
    const owed = this.#state === "watching" && this.#acceptedSinceLook;
    this.dismiss();
    await this.#loop.stop();
    if (owed) await this.#look().catch(() => {});
  }

  /** This process delivers. */
  dismiss(): void {
    this.#state = "dismissed";
    void this.#loop.stop();
  }

  /** Called after accepting. */
  check(): void {
    this.#acceptedSinceLook = true;
    this.#watch();
  }

  #watch(): void {
    if (this.#state !== "idle") return;
    this.#state = "watching";
    this.#loop.start(GRACE);
  }

  async #look(): Promise<number> {
    const { store, log, clock } = this.core;
    this.#acceptedSinceLook = false;
    if (clock.elapsed() >= this.#quietUntil && (await store.read("findUnattended", SILENCE)).waiting !== undefined) {
      log.warn(WARNING);
      this.#quietUntil = clock.elapsed() + MINUTE;
    }
    return SILENCE;
  }
}

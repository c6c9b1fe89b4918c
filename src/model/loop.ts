import type { Clock, Timer } from "./clock.ts";
import { SECOND } from "./units.ts";

/** Runs one step at a time, for ever. Each step says how long to wait for the next. */
export class Loop {
  #timer: Timer | undefined;
  #running: Promise<void> | undefined;
  #woken = false;
  #stopped = true;

  constructor(
    private readonly clock: Clock,
    private readonly step: () => Promise<number>,
    private readonly onError: (error: unknown) => void,
    private readonly keepsProcessAlive = false,
  ) {}

  start(delay = 0): void {
    this.#stopped = false;
    this.#schedule(delay);
  }

  /** Runs a step now, or right after the one that is running. */
  wake(): void {
    if (this.#stopped) return;
    if (this.#running) {
      this.#woken = true;
      return;
    }
    this.#timer?.cancel();
    this.#running = this.#run();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#timer?.cancel();
    await this.#running;
  }

  async #run(): Promise<void> {
    const delay = await this.step().catch((error: unknown) => {
      this.onError(error);
      return SECOND;
    });
    this.#running = undefined;
    if (!this.#stopped) this.#schedule(this.#woken ? 0 : delay);
    this.#woken = false;
  }

  #schedule(delay: number): void {
    this.#timer?.cancel();
    if (delay > 0) this.#timer = this.clock.after(delay, () => this.wake());
    else this.clock.soon(() => this.wake());
    if (!this.keepsProcessAlive) this.#timer?.unref?.();
  }
}

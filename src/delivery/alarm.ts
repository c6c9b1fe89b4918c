import type { Clock, Timer } from "../model/clock.ts";

/** One timer that keeps the earliest of the times it is given. */
export class Alarm {
  #timer: Timer | undefined;
  #at = 0;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  within(ms: number): void {
    const at = this.clock.elapsed() + ms;
    if (ms === Number.POSITIVE_INFINITY || (this.#timer && this.#at <= at + 1)) return;
    this.cancel();
    this.#at = at;
    this.#timer = this.clock.after(Math.ceil(ms), () => {
      this.#timer = undefined;
      this.ring();
    });
  }

  cancel(): void {
    this.#timer?.cancel();
    this.#timer = undefined;
  }
}

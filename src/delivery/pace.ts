import type { Clock } from "../model/clock.ts";

const BRISKEST = 10;
const SLOWEST = 500;

/** How often to poll for other processes' work: briskly while there has been some, and ever more slowly after. */
export class Pace {
  #activeAt: number;

  constructor(private readonly clock: Clock) {
    this.#activeAt = clock.elapsed();
  }

  noteActivity(): void {
    this.#activeAt = this.clock.elapsed();
  }

  get brisk(): boolean {
    return this.interval === BRISKEST;
  }

  get quiet(): boolean {
    return this.interval >= SLOWEST / 2;
  }

  get interval(): number {
    return Math.min(SLOWEST, Math.max(BRISKEST, (this.clock.elapsed() - this.#activeAt) / 20));
  }
}

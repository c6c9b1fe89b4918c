import type { Random } from "../../src/model/random.ts";

/** A seeded source of every choice: a Weyl sequence through MurmurHash3's finalizer. */
export class Dice implements Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  fraction() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  byte() {
    return this.below(256);
  }

  below(limit: number) {
    return Math.floor(this.fraction() * limit);
  }

  chance(share: number) {
    return this.fraction() < share;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }
}

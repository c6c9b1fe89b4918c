import type { Clock } from "../model/clock.ts";
import { Fifo } from "../model/fifo.ts";

const TASKS_PER_TURN = 4;

/** Runs tasks a few in each turn of the event loop, so that thousands that come due together hold up nothing else. */
export class Trickle {
  readonly #tasks = new Fifo<() => void>();

  constructor(private readonly clock: Clock) {}

  add(task: () => void): void {
    if (this.#tasks.length === 0) this.clock.soon(() => this.#turn());
    this.#tasks.push(task);
  }

  #turn(): void {
    for (let count = 0; count < TASKS_PER_TURN; count++) this.#tasks.shift()?.();
    if (this.#tasks.length > 0) this.clock.soon(() => this.#turn());
  }
}

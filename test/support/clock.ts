import type { Clock, Timer } from "../../src/model/clock.ts";

/** Runs with real time, so that real sockets work, and can jump ahead, so that nothing waits for it. */
export class JumpingClock implements Clock {
  #jumped = 0;
  readonly #timers = new Set<{ at: number; fire(): void; handle: NodeJS.Timeout }>();

  now = () => Date.now() + this.#jumped;
  elapsed = () => performance.now() + this.#jumped;
  soon = (run: () => void) => void setImmediate(run);

  after(ms: number, run: () => void): Timer {
    const cancel = () => {
      clearTimeout(timer.handle);
      this.#timers.delete(timer);
    };
    const fire = () => {
      cancel();
      run();
    };
    const timer = { at: this.elapsed() + ms, fire, handle: setTimeout(fire, Math.min(ms, 2 ** 31 - 1)) };
    this.#timers.add(timer);
    return { cancel };
  }

  /** Requests in flight time out if the jump passes their deadline. */
  advance(ms: number): void {
    this.#jumped += ms;
    for (const timer of this.#timers) {
      clearTimeout(timer.handle);
      timer.handle = setTimeout(timer.fire, Math.min(Math.max(0, timer.at - this.elapsed()), 2 ** 31 - 1));
    }
  }
}

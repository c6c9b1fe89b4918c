export interface Timer {
  cancel(): void;
  /** Lets the process exit before it fires. */
  unref?(): void;
}

/** Every reading of time and every wait goes through this, so that tests can drive days in milliseconds. */
export interface Clock {
  /** Unix milliseconds. May jump either way. */
  now(): number;
  /** Milliseconds since an arbitrary start. Never goes back: use it for durations and deadlines. */
  elapsed(): number;
  after(ms: number, run: () => void): Timer;
  /** Runs once the input that is already waiting has been read. */
  soon(run: () => void): void;
}

const LONGEST_TIMEOUT = 2 ** 31 - 1;

class SystemTimer implements Timer {
  constructor(private readonly handle: NodeJS.Timeout) {}

  cancel(): void {
    clearTimeout(this.handle);
  }

  unref(): void {
    this.handle.unref();
  }
}

export const systemClock: Clock = {
  now: Date.now,
  elapsed: () => performance.now(),
  after: (ms, run) => new SystemTimer(setTimeout(run, Math.min(ms, LONGEST_TIMEOUT))),
  soon: (run) => void setImmediate(run),
};

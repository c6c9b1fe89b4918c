import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../../src/model/clock.ts";

export const START = Date.UTC(2030, 0, 1);

interface Appointment {
  at: number;
  run(): unknown;
  process: Process | undefined;
}

/** Virtual time. One thing happens at a time, and all that it sets off has come to rest before the next. */
export class Time {
  now = 0;
  turns = 0;
  /** Latest first. */
  #agenda: Appointment[] = [];
  #realWork: Array<Promise<unknown>> = [];

  after(ms: number, run: () => unknown, process?: Process) {
    const appointment = { at: this.now + Math.max(0, ms), run, process };
    this.#add(appointment);
    return {
      cancel: () => {
        const index = this.#agenda.lastIndexOf(appointment);
        if (index >= 0) this.#agenda.splice(index, 1);
      },
    };
  }

  sleep(ms: number) {
    return new Promise<void>((resolve) => this.after(ms, resolve));
  }

  /** Time stands still during work that takes real turns of the event loop, such as loading a module. */
  standStill<T>(work: Promise<T>) {
    this.#realWork.push(work.catch(() => {}));
    return work;
  }

  timersOf(process: Process) {
    return this.#agenda.filter((appointment) => appointment.process === process).length;
  }

  async runUntil(isOver: () => boolean) {
    for (;;) {
      await nextTurn();
      if (this.#realWork.length > 0) {
        await this.#realWork.pop();
        continue;
      }
      if (isOver()) return;
      const next = this.#agenda.pop();
      if (!next) throw new Error("nothing is left to happen");
      const { process } = next;
      this.now = next.at;
      this.turns++;
      if (process && process.frozenUntil > this.now) this.#add(Object.assign(next, { at: process.frozenUntil }));
      else if (!process?.dead) next.run();
    }
  }

  #add(appointment: Appointment) {
    this.#agenda.splice(this.#agenda.findLastIndex(({ at }) => at > appointment.at) + 1, 0, appointment);
  }
}

/** One process's clock. Nothing reaches a dead process, and a frozen one gets everything when it thaws. */
export class Process implements Clock {
  dead = false;
  frozenUntil = 0;

  constructor(private readonly time: Time) {}

  now = () => START + Math.floor(this.time.now);
  elapsed = () => this.time.now;
  after = (ms: number, run: () => void) => this.time.after(Math.max(1, ms), run, this);
  soon = (run: () => void) => void this.time.after(0.01, run, this);
}

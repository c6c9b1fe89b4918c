import type { Clock } from "../model/clock.ts";
import { Alarm } from "./alarm.ts";
import { Turns } from "./turns.ts";

const WAVE = 2;
/** Shared like sockets: an application may take as many as are still free, so a lone one gets half. */
const STARTS_PER_WAVE = 64;
/** An application gets these even when the others have used up the wave. */
const LEAST_SHARE = 2;
/** For lanes that are not doing well, whose requests mostly need a new connection, at several times the cost. */
const DOUBTFUL_STARTS_PER_WAVE = 4;

export interface Rider {
  readonly appKey: number;
  /** How many of its application's requests from `wave` are unanswered. */
  readonly surge: { wave: number; count: number };
  pump(): void;
}

/**
 * Spreads a burst over short waves, of which only so many requests may be unanswered. Quick receivers are then served
 * over a few warm sockets, slow ones still fill their windows, and no burst holds up the event loop.
 */
export class Ramp {
  #wave = 0;
  #count = 0;
  #doubtfulCount = 0;
  #refusalsInARow = 0;
  readonly #waiting = new Turns<Rider>();
  readonly #doubtful = new Turns<Rider>();
  readonly #alarm: Alarm;

  constructor(clock: Clock) {
    this.#alarm = new Alarm(clock, () => this.#next());
  }

  /** Returns the wave, for `end`. A lane that is refused is pumped when its turn comes in a later one. */
  begin(lane: Rider, doingWell: boolean): number | undefined {
    const { surge } = lane;
    const own = surge.wave === this.#wave ? surge.count : 0;
    const admitted = doingWell
      ? own < Math.max(LEAST_SHARE, STARTS_PER_WAVE - this.#count)
      : this.#doubtfulCount++ < DOUBTFUL_STARTS_PER_WAVE;
    if (!admitted) {
      this.#refusalsInARow++;
      this.#alarm.within(WAVE);
      (doingWell ? this.#waiting : this.#doubtful).add(lane);
      return undefined;
    }
    this.#refusalsInARow = 0;
    surge.count = own + 1;
    surge.wave = this.#wave;
    this.#count++;
    return this.#wave;
  }

  end({ surge }: Rider, wave: number): void {
    if (wave !== this.#wave) return;
    surge.count--;
    this.#count--;
  }

  stop(): void {
    this.#alarm.cancel();
  }

  #next(): void {
    this.#wave++;
    this.#count = 0;
    this.#doubtfulCount = 0;
    this.#refusalsInARow = 0;
    while (this.#refusalsInARow < this.#waiting.applications) this.#waiting.next()?.pump();
    while (!this.#doubtful.empty && this.#doubtfulCount < DOUBTFUL_STARTS_PER_WAVE) this.#doubtful.next()?.pump();
    if (!this.#waiting.empty || !this.#doubtful.empty) this.#alarm.within(WAVE);
  }
}

import type { Clock } from "../model/clock.ts";
import { Alarm } from "./alarm.ts";
import { Turns } from "./turns.ts";

const WAVE = 2;
const STARTS_PER_WAVE = 32;
/** An application gets these for lanes that are doing well, even when the others have used up the wave. */
const LEAST_SHARE = 2;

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
  readonly #waiting = new Turns<Rider>();
  readonly #alarm: Alarm;

  constructor(clock: Clock) {
    this.#alarm = new Alarm(clock, () => this.#next());
  }

  /** A lane that is refused is pumped when its turn comes in a later wave. */
  admits(lane: Rider, doingWell: boolean): boolean {
    const { wave, count } = lane.surge;
    if (this.#count < STARTS_PER_WAVE || (doingWell && (wave !== this.#wave || count < LEAST_SHARE))) return true;
    if (this.#waiting.empty) this.#alarm.within(WAVE);
    this.#waiting.add(lane);
    return false;
  }

  /** Returns the wave, for `end`. */
  begin({ surge }: Rider): number {
    surge.count = surge.wave === this.#wave ? surge.count + 1 : 1;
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
    this.#waiting.drain();
  }

  #next(): void {
    this.#wave++;
    this.#count = 0;
    let shares = this.#waiting.applications * LEAST_SHARE;
    while (!this.#waiting.empty && (shares-- > 0 || this.#count < STARTS_PER_WAVE)) this.#waiting.next()?.pump();
    if (!this.#waiting.empty) this.#alarm.within(WAVE);
  }
}

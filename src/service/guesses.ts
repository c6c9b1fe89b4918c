import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import type { Clock } from "../model/clock.ts";
import { type HookwrightError, tooManyRequests, unauthenticated } from "../model/errors.ts";
import { MINUTE } from "../model/units.ts";

const GUESS_LIMIT = 10;
const GUESS_WINDOW = MINUTE;

interface Guesser {
  until: number;
  /** Hashes. A program that repeats one stale token is not guessing. */
  wrong: Set<string>;
  turn: Promise<unknown>;
}

/** Whoever has one IPv6 address has its whole /64. */
function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return "unknown";
  const bytes = ipaddr.process(address).toByteArray();
  return bytes.slice(0, 8).join(".");
}

/** Counts the wrong tokens that each address has tried on this node. */
export class Guesses {
  readonly #guessers = new LRUCache<string, Guesser>({ max: 10_000 });

  constructor(private readonly clock: Clock) {}

  exhausted(address: string): boolean {
    return this.#find(address)?.wrong.size === GUESS_LIMIT;
  }

  /** An address that has used up its guesses gets one look-up at a time, so it cannot crowd the database. */
  inTurn<T>(address: string, lookUp: () => Promise<T>): Promise<T> {
    const guesser = this.#find(address);
    if (guesser?.wrong.size !== GUESS_LIMIT) return lookUp();
    const result = guesser.turn.then(lookUp, lookUp);
    guesser.turn = result;
    return result;
  }

  /** Counts a wrong token, and returns the answer to it. */
  refuse(address: string, digest: string): HookwrightError {
    let guesser = this.#find(address);
    if (!guesser) {
      guesser = { until: this.clock.elapsed() + GUESS_WINDOW, wrong: new Set(), turn: Promise.resolve() };
      this.#guessers.set(networkOf(address), guesser);
    }
    if (guesser.wrong.size < GUESS_LIMIT) guesser.wrong.add(digest);
    return guesser.wrong.has(digest)
      ? unauthenticated("Invalid token")
      : tooManyRequests("Too many wrong tokens came from this address. Try again in a minute");
  }

  #find(address: string): Guesser | undefined {
    const guesser = this.#guessers.get(networkOf(address));
    return guesser && guesser.until > this.clock.elapsed() ? guesser : undefined;
  }
}

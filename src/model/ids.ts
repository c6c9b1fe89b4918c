import type { Clock } from "./clock.ts";
import type { Random } from "./random.ts";

/**
 * A time-ordered 63-bit integer: 41 bits of milliseconds since 2020, 12 bits for the process's slot, 10 of sequence.
 * Every key is above 2^53, which is how the drivers tell keys from ordinary integers.
 */
export type Key = bigint;

export const KEY_EPOCH = Date.UTC(2020, 0, 1);
export const LAST_KEY: Key = 2n ** 63n - 1n;
/** Slot 0 belongs to the SQL function `hookwright.send`. */
export const SLOTS = 4096;
export const ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

const SEQUENCES = 1024;
const LOW_BITS = 22n;
const LOW_MASK = (1n << LOW_BITS) - 1n;
const KEY_LENGTH = 11;
const ID_LENGTH = 27;
/** A smaller step back of the clock is waited out; after a larger one, keys follow the clock again. */
const TOLERATED_STEP_BACK = 10_000;

export type IdPrefix = "app_" | "ep_" | "msg_" | "qtask_" | "src_" | "tok_";

export class KeySource {
  #time = 0;
  #sequence = 0;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
    /** Handed out by the database. Should two processes ever share one, the primary key refuses the second message. */
    public slot: number,
  ) {}

  next(): Key {
    const now = this.clock.now() - KEY_EPOCH;
    if (now > this.#time || now < this.#time - TOLERATED_STEP_BACK) {
      this.#time = now;
      this.#sequence = 0;
    } else if (++this.#sequence === SEQUENCES) {
      this.#time++;
      this.#sequence = 0;
    }
    return (BigInt(Math.floor(this.#time)) << LOW_BITS) | BigInt(this.slot * SEQUENCES + this.#sequence);
  }

  /** The key, which leads to the row, and then a random part, which makes the id unguessable. */
  id(prefix: IdPrefix, key: Key = this.next()): string {
    const length = prefix === "src_" ? 22 : ID_LENGTH;
    let at = scratch.write(prefix, "latin1");
    const end = at + length;
    at = writeKey(key, at);
    while (at < end) scratch[at++] = ALPHABET.charCodeAt(this.random.byte() % 62);
    return scratch.toString("latin1", 0, end);
  }
}

const scratch = Buffer.alloc(64);

function writeDigits(value: number, at: number, length: number): number {
  let rest = value;
  for (let index = at + length - 1; index >= at; index--) {
    scratch[index] = ALPHABET.charCodeAt(rest % 62);
    rest = Math.floor(rest / 62);
  }
  return at + length;
}

function writeKey(key: Key, at: number): number {
  return writeDigits(Number(key & LOW_MASK), writeDigits(Number(key >> LOW_BITS), at, 7), 4);
}

function readDigits(text: string): number {
  let value = 0;
  for (const digit of text) value = value * 62 + ALPHABET.indexOf(digit);
  return value;
}

function readKey(text: string): Key | undefined {
  const low = BigInt(readDigits(text.slice(7, KEY_LENGTH)));
  const key = (BigInt(readDigits(text.slice(0, 7))) << LOW_BITS) | low;
  return low <= LOW_MASK && key <= LAST_KEY ? key : undefined;
}

function digitsOf(prefix: string, id: string): string | undefined {
  const digits = id.slice(prefix.length);
  return id.startsWith(prefix) && /^[0-9A-Za-z]{27}$/.test(digits) ? digits : undefined;
}

/** Undefined when the text cannot be an id of this kind. The caller still compares the whole id with the row's. */
export function keyOfId(prefix: IdPrefix, id: string): Key | undefined {
  const digits = digitsOf(prefix, id);
  return digits === undefined ? undefined : readKey(digits);
}

export function timeOfKey(key: Key): number {
  return Number(key >> LOW_BITS) + KEY_EPOCH;
}

/** The lowest key of that millisecond. */
export function keyAt(time: number): Key {
  const key = BigInt(Math.max(0, Math.floor(time) - KEY_EPOCH)) << LOW_BITS;
  return key > LAST_KEY ? LAST_KEY : key;
}

export interface AttemptAddress {
  key: Key;
  messageKey: Key;
  endpointKey: number;
}

/** An attempt's id spells out its primary key, so it takes no room in the row. */
export function attemptId({ key, messageKey, endpointKey }: AttemptAddress): string {
  const end = writeDigits(endpointKey, writeKey(messageKey, writeKey(key, 0)), 5);
  return `atmpt_${scratch.toString("latin1", 0, end)}`;
}

export function addressOfAttempt(id: string): AttemptAddress | undefined {
  const digits = digitsOf("atmpt_", id);
  if (digits === undefined) return undefined;
  const key = readKey(digits);
  const messageKey = readKey(digits.slice(KEY_LENGTH));
  if (key === undefined || messageKey === undefined) return undefined;
  return { key, messageKey, endpointKey: readDigits(digits.slice(2 * KEY_LENGTH)) };
}

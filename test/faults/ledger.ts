/** Bytes that only survive if nothing parses them and writes them again. Their size varies with the number. */
export function payloadOf(n: number) {
  return `{"n":${n}, "big":9007199254740993,"one":1.0,"text":"é\\u00e9${"x".repeat(n % 997 === 0 ? 9000 : n % 200)}"}`;
}

export function numberIn(body: string) {
  return Number.parseInt(body.slice('{"n":'.length), 10);
}

const ACKNOWLEDGED = 1;
const DELIVERED = 2;

/** What was acknowledged and what arrived. Messages are numbered, and a payload follows from its number. */
export class Ledger {
  acknowledged = 0;
  /** Messages that the receiver has answered with 2xx. */
  delivered = 0;
  /** Arrivals of a message that was delivered already. */
  duplicates = 0;
  /** Acknowledged and not yet delivered. */
  owed = 0;
  readonly violations: string[] = [];
  readonly #states: number[] = [];
  readonly #ids: Array<string | undefined> = [];
  #lastInOrder = -1;

  /** The numbers of `count` new messages. */
  issue(count: number) {
    return Array.from({ length: count }, () => {
      this.#ids.push(undefined);
      return this.#states.push(0) - 1;
    });
  }

  get issued() {
    return this.#states.length;
  }

  acknowledge(n: number, id: string) {
    this.#identify(n, id);
    this.acknowledged++;
    if (!this.#mark(n, ACKNOWLEDGED, DELIVERED)) this.owed++;
  }

  /** Whether it is a message that was sent, byte for byte. */
  check(id: string, body: string) {
    const n = numberIn(body);
    const known = n < this.issued && body === payloadOf(n);
    if (known) this.#identify(n, id);
    else this.violate(`${id} arrived with bytes that were never sent: ${body.slice(0, 80)}`);
    return known;
  }

  deliver(n: number, ordered = false) {
    if (this.#has(n, DELIVERED)) return void this.duplicates++;
    this.delivered++;
    if (this.#mark(n, DELIVERED, ACKNOWLEDGED)) this.owed--;
    if (!ordered) return;
    if (n < this.#lastInOrder) this.violate(`message ${n} was overtaken by ${this.#lastInOrder}`);
    this.#lastInOrder = Math.max(n, this.#lastInOrder);
  }

  violate(what: string) {
    if (this.violations.length < 50) this.violations.push(what);
  }

  /** The ids of the messages that were acknowledged and have not arrived. */
  missing() {
    return this.#ids.filter((_, n) => this.#states[n] === ACKNOWLEDGED);
  }

  /** Every request is repeated under one idempotency key, so a message must never have two ids. */
  #identify(n: number, id: string) {
    this.#ids[n] ??= id;
    if (this.#ids[n] !== id) this.violate(`message ${n} has two ids: ${this.#ids[n]} and ${id}`);
  }

  #has(n: number, flag: number) {
    return ((this.#states[n] as number) & flag) !== 0;
  }

  #mark(n: number, flag: number, other: number) {
    this.#states[n] = (this.#states[n] as number) | flag;
    return this.#has(n, other);
  }
}

import { createHmac } from "node:crypto";
import { SILENCE } from "../../src/delivery/membership.ts";
import { OUTCOME } from "../../src/model/records.ts";
import type { Rules } from "./plan.ts";
import type { Time } from "./time.ts";

const NEVER = Number.POSITIVE_INFINITY;

/** What the model knows of the process that makes a request. */
export interface Sender {
  /** When it last met a fault. */
  faultAt: number;
  /** When it last died, or was silent for so long that others may take its place. */
  silentAt: number;
  heardAt: number;
  /** It must know of every change that returned before this. */
  readonly informedAt: number;
}

export interface Message {
  n: number;
  /** Messages of one batch or transaction share it. */
  send: number;
  body: string;
  type: string;
  resource: string;
  viaOutbox: boolean;
  poison: boolean;
  notBefore: number;
  sentAt: number;
  acknowledgedAt: number;
  rolledBack: boolean;
  id?: string;
}

export type State = Rules & { url: string; secret: string; paused?: boolean; deleted?: boolean };

export interface Request {
  message: Message;
  sender: Sender;
  informedAt: number;
  startedAt: number;
  endedAt: number;
  succeeded?: boolean;
}

export interface Ending {
  outcome: number;
  cause: string | null;
}

/** A broken promise. `rule` stays the same while a plan shrinks. */
export class Violation extends Error {
  constructor(
    readonly rule: string,
    detail: string,
  ) {
    super(`${rule}: ${detail}`);
  }
}

export function demand(holds: unknown, rule: string, detail: () => string): asserts holds {
  if (!holds) throw new Violation(rule, detail());
}

const wants = (state: State, { type }: Message) =>
  !state.deleted && !state.disabled && (state.eventTypes?.includes(type) ?? true);

/** What one endpoint's receiver may see, given what its owner and the senders were told. */
export class EndpointModel {
  readonly requests: Request[] = [];
  duplicates = 0;
  /** A state may hold from when it was asked for until the next one was confirmed. */
  readonly #states: Array<{ state: State; from: number; until: number }>;
  readonly #byMessage = new Map<Message, Request[]>();
  readonly #resends = new Map<Message, number>();
  readonly #resentAt = new Map<Message, number>();
  #replays = 0;

  constructor(
    private readonly time: Time,
    state: State,
  ) {
    this.#states = [{ state, from: 0, until: NEVER }];
  }

  get state() {
    return this.#states[this.#states.length - 1].state;
  }

  /** Returns what to call once the change is confirmed. */
  change(changes: Partial<State>) {
    const before = this.#states[this.#states.length - 1];
    this.#states.push({ state: { ...before.state, ...changes }, from: this.time.now, until: NEVER });
    return () => {
      before.until = this.time.now;
    };
  }

  /** Allows one more copy of that message, or of every one. Returns what to call once a resend is confirmed. */
  replay(message?: Message) {
    const { now } = this.time;
    if (message) this.#resends.set(message, (this.#resends.get(message) ?? 0) + 1);
    else this.#replays++;
    return () => message && this.#resentAt.set(message, now);
  }

  begin(message: Message, sender: Sender, url: string, headers: Record<string, string>) {
    const { now } = this.time;
    const states = this.#statesBetween(sender.informedAt, now);
    const name = () => message.body;
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${message.body}`;
    const verifies = ({ secret }: State) => {
      const mac = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64"));
      return headers["webhook-signature"].split(" ").includes(`v1,${mac.update(signed).digest("base64")}`);
    };
    demand(states.some(verifies), "a secret of the time signs", name);
    demand(now - sender.heardAt < SILENCE, "a node that may have been replaced sends nothing", name);
    const isActive = (state: State) => state.url === url && !state.paused && !state.disabled && !state.deleted;
    demand(states.some(isActive), "only an active endpoint's present URL is called", name);
    const mayBeOwed = this.#statesBetween(message.sentAt, now).some((state) => wants(state, message));
    demand(mayBeOwed || this.#copiesOf(message) > 1, "only subscribers get a message", name);
    demand(now >= message.notBefore || this.#copiesOf(message) > 1, "a scheduled message waits", name);

    const earlier = this.#byMessage.get(message) ?? [];
    const unexcused = earlier.filter((other) => other.succeeded !== false && other.sender.faultAt < other.startedAt);
    demand(unexcused.length < this.#copiesOf(message), "no duplicate without a fault or a replay", name);
    const request: Request = { message, sender, informedAt: sender.informedAt, startedAt: now, endedAt: NEVER };
    if (states.every(({ ordered }) => ordered)) this.#checkOrder(request);
    this.requests.push(request);
    this.#byMessage.set(message, [...earlier, request]);
    if (states.every(({ maxConcurrency }) => maxConcurrency)) this.#checkConcurrency();
    if (states.every(({ throttleRate }) => throttleRate)) this.#checkRate(request);
    return request;
  }

  end(request: Request, succeeded: boolean) {
    const successes = this.#byMessage.get(request.message)?.filter((other) => other.succeeded) ?? [];
    if (succeeded && successes.length >= this.#copiesOf(request.message)) this.duplicates++;
    Object.assign(request, { succeeded, endedAt: this.time.now });
  }

  /** `endings` are the lines of history that say how this delivery ended. */
  checkEnd(message: Message, endings: Ending[], routedBy: number) {
    const requests = this.#byMessage.get(message) ?? [];
    const name = () => `${message.body} ended as ${JSON.stringify(endings)} after ${requests.length} requests`;
    const isOwed =
      message.acknowledgedAt < NEVER &&
      this.#statesBetween(message.sentAt, routedBy).every((state) => wants(state, message));
    if (!isOwed && requests.length === 0 && endings.length === 0) return;
    demand(endings.length === 1, "nothing acknowledged is lost", name);
    const [{ outcome, cause }] = endings;
    const ever = (flag: "deleted" | "disabled") => this.#states.some(({ state }) => state[flag]);
    if (cause === "deleted" || cause === "disabled") return demand(ever(cause), "an ending is true", name);
    if (cause === "expired") {
      const hasFailed = this.requests.some(({ succeeded }) => succeeded === false);
      return demand(hasFailed, "an ending is true", name);
    }
    // After a resend, only what was tried since can end the delivery.
    const since = requests.filter(({ startedAt }) => startedAt >= (this.#resentAt.get(message) ?? 0));
    const wasSuccess = outcome === OUTCOME.succeeded;
    const matching = (among: Request[]) => among.filter(({ succeeded }) => succeeded === wasSuccess).length;
    const needed = wasSuccess ? 1 : 1 + (this.state.retrySchedule?.match(/ms/g)?.length ?? 0);
    demand(matching(requests) >= needed, "an ending is true", name);
    demand(matching(since) >= needed, "a resend gets a whole schedule", name);
  }

  #copiesOf(message: Message) {
    return 1 + this.#replays + (this.#resends.get(message) ?? 0);
  }

  #statesBetween(start: number, end: number) {
    return this.#states.filter(({ from, until }) => from <= end && until >= start).map(({ state }) => state);
  }

  /** The loosest value that a limit has had in the eyes of those who made these requests. */
  #loosest(limit: "maxConcurrency" | "throttleRate", requests: Request[]) {
    const since = Math.min(...requests.map(({ informedAt }) => informedAt));
    return Math.max(...this.#statesBetween(since, this.time.now).map((state) => state[limit] ?? NEVER));
  }

  /** Nobody can call back the requests of a node that has fallen silent. */
  #isOpen({ endedAt, sender, startedAt }: Request) {
    return endedAt === NEVER && sender.silentAt < startedAt && this.time.now - sender.heardAt < SILENCE;
  }

  #checkOrder({ message }: Request) {
    // A message in a transaction takes its place when it is relayed.
    const precedes = (first: Message, second: Message) =>
      (first.acknowledgedAt < second.sentAt || (first.send === second.send && first.n < second.n)) &&
      (!first.viaOutbox || second.viaOutbox) &&
      this.#copiesOf(first) === 1 &&
      this.#copiesOf(second) === 1 &&
      this.#statesBetween(first.sentAt - 1000, this.time.now).every(({ ordered }) => ordered);
    for (const other of this.requests) {
      if (other.message.resource !== message.resource) continue;
      const names = () => `${message.body} began after ${other.message.body}`;
      demand(!precedes(message, other.message), "order is kept", names);
      demand(!this.#isOpen(other) || !precedes(other.message, message), "one at a time, in order", names);
    }
  }

  #checkConcurrency() {
    const open = this.requests.filter((request) => this.#isOpen(request));
    const most = this.#loosest("maxConcurrency", open);
    demand(open.length <= most, "the concurrency limit holds", () => `${open.length} are open, of ${most}`);
  }

  #checkRate({ startedAt }: Request) {
    const recent = this.requests.filter((request) => request.startedAt > startedAt - 1000);
    const rate = this.#loosest("throttleRate", recent);
    // A late timer is caught up on by 25 ms, and each process that takes over begins at once.
    const most = Math.floor(rate * 1.025) + new Set(recent.map(({ sender }) => sender)).size;
    demand(recent.length <= most, "the rate limit holds", () => `${recent.length} in a second, of ${rate}`);
  }
}

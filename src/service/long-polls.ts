import type { EndpointRoute } from "../delivery/endpoint-route.ts";
import { tooManyRequests } from "../model/errors.ts";
import { Loop } from "../model/loop.ts";
import { SCOPES } from "../model/scopes.ts";
import type { PullState } from "../store/operations/pull.ts";
import type { Core } from "./core.ts";
import { Lifecycle } from "./lifecycle.ts";

const MOST_POLLS = 2000;
const MOST_POLLS_PER_APPLICATION = 100;
/** How soon a poll hears of a shutdown, or of what another node did. */
const CHECK_INTERVAL = 250;

/** One waiting request. It is registered before it looks, so that nothing can happen unnoticed in between. */
export class LongPoll {
  /** Its time is up, its caller has gone, the node is shutting down, or its token may have been revoked. */
  over = false;
  /** What its last look found. */
  seen: PullState | undefined;
  #woken = false;
  #resume: (() => void) | undefined;

  constructor(
    public route: EndpointRoute,
    readonly hasToken: boolean,
  ) {}

  wake(): void {
    this.#woken = true;
    this.#resume?.();
  }

  end(): void {
    this.over = true;
    this.wake();
  }

  /** Resolves once there may be something new. */
  async news(): Promise<void> {
    if (!this.#woken && !this.over) {
      await new Promise<void>((resolve) => {
        this.#resume = resolve;
      });
    }
    this.#woken = false;
  }
}

/** This node's waiting polls. Its own commits wake them at once; one shared read finds everything else. */
export class LongPolls {
  readonly #byApp = new Map<number, Set<LongPoll>>();
  readonly #loop: Loop;
  #count = 0;

  constructor(private readonly core: Core) {
    const { clock, events, revisions } = core;
    // A poll that looks for itself tells its caller what is wrong with the database.
    const wakeAll = (): void => this.#all().forEach((poll) => void poll.wake());
    this.#loop = new Loop(clock, () => this.#check(), wakeAll);
    events.on("accepted", (app, _message, endpoints) => {
      const polls = this.#byApp.get(app.key);
      if (!polls) return;
      const owed = new Set(endpoints.map(({ record }) => record.key));
      for (const poll of polls) if (poll.route.active && owed.has(poll.route.record.key)) poll.wake();
    });
    revisions.onChange((scope) => {
      if (scope !== undefined && scope !== SCOPES.tokens) return;
      for (const poll of this.#all()) if (poll.hasToken) poll.end();
    });
  }

  /** @internal For the tests. */
  get size(): number {
    return this.#count;
  }

  /** Runs `work` while the poll is registered. */
  async during<T>(poll: LongPoll, wait: number, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const { appKey } = poll.route.record;
    const polls = this.#byApp.get(appKey) ?? new Set();
    if (this.#count >= MOST_POLLS || polls.size >= MOST_POLLS_PER_APPLICATION) {
      throw tooManyRequests("Too many polls are waiting: try again shortly, or poll without `wait`");
    }
    const end = (): void => poll.end();
    const timer = this.core.clock.after(wait, end);
    signal?.addEventListener("abort", end);
    if (signal?.aborted || this.core.one(Lifecycle).draining) end();
    this.#byApp.set(appKey, polls.add(poll));
    if (this.#count++ === 0) this.#loop.start(CHECK_INTERVAL);
    try {
      return await work();
    } finally {
      timer.cancel();
      signal?.removeEventListener("abort", end);
      polls.delete(poll);
      if (polls.size === 0) this.#byApp.delete(appKey);
      if (--this.#count === 0) void this.#loop.stop();
    }
  }

  #all(): LongPoll[] {
    return [...this.#byApp.values()].flatMap((polls) => [...polls]);
  }

  async #check(): Promise<number> {
    const polls = this.#all();
    if (this.core.one(Lifecycle).draining) {
      for (const poll of polls) poll.end();
      return CHECK_INTERVAL;
    }
    const keys = new Set(polls.map(({ route }) => route.record.key));
    const found = await this.core.store.read("pullStates", [...keys]);
    const states = new Map(found.map((state) => [state.endpointKey, state]));
    for (const poll of polls) {
      const { record, active } = poll.route;
      const state = states.get(record.key);
      if (state?.version !== record.version) poll.wake();
      else if (active && (state.unpositioned || state.head !== poll.seen?.head)) poll.wake();
    }
    return CHECK_INTERVAL + keys.size;
  }
}

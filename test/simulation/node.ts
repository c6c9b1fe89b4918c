import { SILENCE } from "../../src/delivery/membership.ts";
import type { HttpClient } from "../../src/egress/client.ts";
import { Hookwright } from "../../src/index.ts";
import { unavailable } from "../../src/model/errors.ts";
import type { Store } from "../../src/store/store.ts";
import { SETTINGS } from "./database.ts";
import { type Sender, Violation } from "./model.ts";
import type { Step } from "./plan.ts";
import { Process } from "./time.ts";
import type { World } from "./world.ts";

/** A write that was reported as failed lands within this time. */
export const LATEST_LANDING = 400;
/** Reads that depend on nothing but their arguments and the data, and that idle nodes repeat all the time. */
const POLLS = new Set(["pulse", "peekOutbox"]);

/** One life of one node: the real engine, behind a database and a network that fail as the plan says. */
export class Node extends Process implements Sender {
  hooks!: Hookwright;
  ready = false;
  faultAt = -1;
  silentAt = -1;
  heardAt: number;
  troubles: Array<Extract<Step, { kind: "trouble" }> & { until: number }> = [];
  #polledAt = 0;
  #store: Store | undefined;
  #closed = false;
  readonly #polls = new Map<string, { question: string; answer: unknown }>();

  constructor(
    private readonly world: World,
    readonly name: string,
  ) {
    super(world.time);
    this.heardAt = world.time.now;
  }

  /** A second ago, unless faults have kept it from asking since. */
  get informedAt() {
    const promised = this.elapsed() - 1000;
    return this.faultAt >= this.#polledAt ? Math.min(promised, this.#polledAt) : promised;
  }

  async open() {
    const { world } = this;
    const ignore = () => {};
    const note = ({ err }: { err?: { status?: number; stack?: string } }, text: string) => {
      world.trace(`${this.name} logs: ${text}`);
      if (err && !err.status) world.fail(new Violation("no unexpected error", `${text}: ${err.stack}`));
    };
    const opening = Hookwright.open(
      { ...SETTINGS, database: world.database.path },
      {
        clock: this,
        random: world.dice,
        inThread: true,
        log: { debug: ignore, info: ignore, warn: note, error: note, isLevelEnabled: () => false },
        resolve: () => Promise.reject(new Error("The simulation has no DNS")),
        wrapStore: (store) => this.#wrap(store),
        wrapClient: (client) =>
          ({
            target: (url, trust) => client.target(url, trust),
            post: (...request) => world.receivers.take(this, ...request),
            close: async () => {},
          }) as HttpClient,
      },
    );
    this.hooks = await world.time.standStill(opening);
  }

  noteFault(until = this.elapsed()) {
    this.faultAt = Math.max(this.faultAt, until);
    this.world.counts.faults++;
  }

  kill() {
    this.noteFault();
    this.dead = true;
    this.ready = false;
    this.silentAt = this.elapsed();
  }

  /** Frees its lock file, as the system does for a process that has died. */
  async disconnect() {
    this.#closed = true;
    await this.#store?.close();
  }

  #wrap(store: Store): Store {
    this.#store = store;
    return {
      kind: store.kind,
      outbox: store.outbox,
      marks: store.marks,
      read: (name, args) =>
        this.#call(name, () => (POLLS.has(name) ? this.#poll(store, name, args) : store.read(name, args))),
      write: (name, args, once) => this.#call(name, () => store.write(name, args, once)),
      commit: (commit) => this.#call("commit", () => store.commit(commit)),
      close: () => this.disconnect(),
    };
  }

  async #poll(store: Store, name, args) {
    const question = `${this.world.database.version()} ${JSON.stringify(args)}`;
    const last = this.#polls.get(name);
    if (last?.question === question) return last.answer;
    const answer = await store.read(name, args);
    this.#polls.set(name, { question, answer });
    return answer;
  }

  #call<T>(name: string, perform: () => Promise<T>): Promise<T> {
    if (!this.hooks) return perform();
    const { time, dice, plan } = this.world;
    const askedAt = time.now;
    const trouble = this.troubles.find(
      ({ until, only = name, share }) => until > askedAt && only === name && dice.chance(share),
    );
    const ways = [dice.fraction() * plan.latency, dice.fraction() * plan.latency];
    if (trouble?.as === "slow") ways[dice.below(2)] += trouble.delay ?? 0;
    const [there, back] = ways;
    if (trouble) this.noteFault(askedAt + there + back);
    return new Promise((resolve, reject) => {
      const answer = (result: T) => {
        if (name === "pulse") this.#polledAt = askedAt;
        if (name === "heartbeat" || name === "joinNodes") {
          if (time.now - this.heardAt >= SILENCE) this.silentAt = this.faultAt = Math.max(this.faultAt, time.now);
          this.heardAt = askedAt;
        }
        resolve(result);
      };
      const fails = trouble !== undefined && trouble.as !== "slow";
      if (fails) time.after(there + back, () => reject(unavailable("The database is unavailable")), this);
      // An epoch that nobody knows of has the node's leases, and is silent.
      if (fails && name === "joinNodes") this.silentAt = askedAt;
      if (trouble?.as === "refuse") return this.world.trace(`${this.name} ${name} refuse`);
      time.after(trouble?.as === "late" ? there + Math.min(trouble.delay ?? 0, LATEST_LANDING) : there, () => {
        if (!POLLS.has(name) || trouble) this.world.trace(`${this.name} ${name} ${trouble?.as ?? ""}`);
        if (this.dead && this.#closed) return;
        perform().then(
          (result) => fails || time.after(back, () => answer(result), this),
          (error) => fails || time.after(back, () => reject(error), this),
        );
      });
    });
  }
}

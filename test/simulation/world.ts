import { Hookwright, HookwrightError } from "../../src/index.ts";
import { newDatabase, type ScratchDatabase } from "./database.ts";
import { Dice } from "./dice.ts";
import { demand, type Ending, EndpointModel, type Message, Violation } from "./model.ts";
import { Node } from "./node.ts";
import type { Plan } from "./plan.ts";
import { Receivers } from "./receivers.ts";
import { change, perform, secretOf, urlOf } from "./steps.ts";
import { Time } from "./time.ts";

const HANDLERS = ["books", "mail"];
/** After the last step, everything must have ended within this time. */
const PATIENCE = 180_000;
const WINDING_DOWN = 12_000;
const MOST_TURNS = 300_000;
const LOOK_EVERY = 100;

export const NO_COUNTS = { messages: 0, received: 0, requests: 0, faults: 0, kills: 0, duplicates: 0, seconds: 0 };

export interface Outcome {
  violation: Violation | undefined;
  counts: typeof NO_COUNTS;
  trace: string[];
}

/** Everything in one run: the nodes, their database, the receivers, and what each has been told. */
export class World {
  readonly time = new Time();
  readonly dice: Dice;
  readonly receivers = new Receivers(this);
  readonly counts = { ...NO_COUNTS };
  readonly nodes: Node[] = [];
  readonly endpoints: EndpointModel[] = [];
  readonly changing = new Set<number>();
  /** By body. */
  readonly messages = new Map<string, Message>();
  readonly acknowledged: Message[] = [];
  readonly received: string[] = [];
  readonly #lives = new Map<Node, { ended: Promise<void>; end(): void }>();
  readonly #lines: string[] = [];
  #violation: Violation | undefined;

  constructor(
    readonly plan: Plan,
    readonly database: ScratchDatabase,
  ) {
    this.dice = new Dice(~plan.seed);
  }

  async run(): Promise<Outcome> {
    const { time, counts } = this;
    const deadline = (this.plan.steps.at(-1)?.at ?? 0) + PATIENCE;
    let isOver = false;
    this.#live().then(
      () => (isOver = true),
      (error) => this.fail(error),
    );
    await time.runUntil(() => {
      if (time.turns > MOST_TURNS) this.fail(new Violation("nothing spins", `at ${time.now} ms`));
      if (time.now > deadline) this.fail(new Violation("every delivery ends", this.#describeQueue()));
      return isOver || this.#violation !== undefined;
    });
    for (const node of this.#lives.keys()) await node.disconnect();
    counts.messages = this.acknowledged.length;
    counts.received = this.received.length;
    counts.seconds = time.now / 1000;
    for (const { duplicates } of this.endpoints) counts.duplicates += duplicates;
    return { violation: this.#violation, counts, trace: this.#lines };
  }

  trace(line: string) {
    this.#lines.push(`${this.time.now.toFixed(2)} ${line}`);
  }

  fail(error: unknown) {
    this.#violation ??=
      error instanceof Violation ? error : new Violation("no unexpected error", `${(error as Error).stack}`);
  }

  identify(message: Message, id: string) {
    message.id ??= id;
    demand(message.id === id, "a message has one id", () => message.body);
  }

  /** That node or, as a load balancer would have it, the next that answers. */
  async reach(index: number) {
    for (; ; await this.time.sleep(LOOK_EVERY)) {
      const nodes = this.nodes.map((_, offset) => this.nodes[(index + offset) % this.nodes.length]);
      const node = nodes.find(({ ready, frozenUntil }) => ready && frozenUntil < this.time.now);
      if (node) return node;
    }
  }

  endOf(node: Node) {
    return this.#lives.get(node)?.ended as Promise<void>;
  }

  /** A crash is noticed at once, by the lock file. A node that vanishes keeps its lock, and only falls silent. */
  async replace(index: number, how: "crash" | "vanish" | "restart", pause: number) {
    const node = this.nodes[index];
    if (!node.ready) return;
    if (how === "restart") await this.#close(node);
    else {
      node.kill();
      this.counts.kills++;
      // What it had asked of the database lands before anyone repeats it.
      const landing = node.troubles.length > 0 && how === "vanish" ? 6000 : 2 * this.plan.latency;
      if (how === "crash") await node.disconnect();
      this.time.after(landing, () => this.#lives.get(node)?.end());
    }
    await this.time.sleep(pause);
    await this.#start(index);
  }

  async #live() {
    const { plan, time } = this;
    for (let index = 0; index < plan.nodes; index++) await this.#start(index);
    for (const [index, rules] of plan.endpoints.entries()) {
      const state = { ...rules, url: urlOf(index), secret: secretOf(this) };
      this.endpoints.push(new EndpointModel(time, state));
      await this.nodes[0].hooks.endpoints.create("acme", { ...state, uid: `e${index}` });
    }
    const steps = plan.steps.map(async (step) => {
      await time.sleep(step.at);
      this.trace(JSON.stringify(step));
      await perform(this, step);
    });
    await Promise.all(steps);
    this.receivers.behaviours = [];
    await this.#drain();
    this.#checkEndings();
    this.#checkEffects();
    await Promise.all(this.nodes.map((node) => this.#close(node)));
    await Promise.all([...this.#lives.values()].map(({ ended }) => ended));
  }

  async #start(index: number) {
    const node = new Node(this, `n${index}.${this.#lives.size}`);
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#lives.set(node, { ended, end });
    await node.open();
    if (this.plan.handlers) for (const name of HANDLERS) this.#handle(node, name);
    await node.hooks.start();
    this.nodes[index] = node;
    node.ready = true;
  }

  /** It may fail before or after its effect, and may outlast its time-out. */
  #handle(node: Node, name: string) {
    const { dice } = this;
    const options = { name, timeout: "200ms", retrySchedule: "20ms,".repeat(15) };
    const handler = async (event, context) => {
      await new Promise<void>((resolve) => node.after(dice.pick([1, 1, 1, 30, 300]), resolve));
      const mayFail = context.attempt < 3;
      if (mayFail && dice.chance(0.15)) throw new HookwrightError(500, "early", "before the effect");
      await context.transaction((tx) => tx.query("insert into effects values ($1, $2)", [name, event.id]));
      this.trace(`${node.name} has handled ${event.id} as ${name}`);
      if (mayFail && dice.chance(0.15)) throw new HookwrightError(500, "late", "after the effect");
    };
    node.hooks.on("shop", "order.*", handler, options);
  }

  async #close(node: Node) {
    node.ready = false;
    await this.time.sleep(node.frozenUntil - this.time.now);
    await node.hooks.close();
    this.trace(`${node.name} has closed`);
    // What was under way may still end, but nothing may go on.
    this.time.after(WINDING_DOWN, () => {
      if (this.time.timersOf(node) > 0) this.fail(new Violation("a closed node is still", node.name));
      this.#lives.get(node)?.end();
    });
  }

  async #drain() {
    const { connection } = this.database;
    const paused = connection.prepare("select uid from hookwright_endpoints where paused = 1 and deleted_at is null");
    const pending = connection.prepare(`select 1 from hookwright_queue union all select 1 from hookwright_outbox
      union all select 1 from hookwright_tasks where status = 'running' limit 1`);
    const isHolding = ({ hooks }: Node) => {
      const { activeLanes, extraRequests, bytes } = Hookwright.coreOf(hooks).dispatcher.capacity.total;
      return activeLanes !== 0 || extraRequests !== 0 || bytes !== 0;
    };
    const mayStillWrite = () =>
      [...this.#lives.keys()].some(({ faultAt }) => faultAt >= 0 && faultAt + 500 > this.time.now);
    while (pending.get() || this.nodes.some(isHolding) || mayStillWrite()) {
      for (const uid of paused.pluck().all() as string[]) {
        const step = { endpoint: Number(uid.slice(1)), node: 0 };
        await change(this, step, { paused: false }, (hooks) => hooks.endpoints.resume("acme", uid));
      }
      await this.time.sleep(LOOK_EVERY);
    }
  }

  #describeQueue() {
    const { connection } = this.database;
    const rows = connection.prepare(
      "select endpoint_key, owner, count(*) as count from hookwright_queue group by 1, 2",
    );
    const held = this.nodes.map(({ hooks }) => Hookwright.coreOf(hooks).dispatcher.capacity.total);
    return JSON.stringify({ pending: rows.all(), held });
  }

  #checkEndings() {
    const select = `select e.uid || m.id as delivery, outcome, cause from hookwright_attempts as a
      join hookwright_messages as m on m.key = a.message_key join hookwright_endpoints as e on e.key = a.endpoint_key
      where outcome is not null`;
    const endings = new Map<string, Ending[]>();
    for (const { delivery, ...ending } of this.database.connection
      .prepare<[], Ending & { delivery: string }>(select)
      .all()) {
      endings.set(delivery, [...(endings.get(delivery) ?? []), ending]);
    }
    for (const message of this.messages.values()) {
      const routedBy = message.viaOutbox ? this.time.now : message.acknowledgedAt;
      for (const [index, model] of this.endpoints.entries()) {
        model.checkEnd(message, endings.get(`e${index}${message.id}`) ?? [], routedBy);
      }
    }
  }

  #checkEffects() {
    const effects = this.database.connection.prepare("select handler || ' ' || event from effects").pluck().all();
    const expected = this.received.flatMap((id) => HANDLERS.map((name) => `${name} ${id}`));
    const [found, wanted] = [effects, expected].map((list) => list.sort().join());
    demand(found === wanted, "a handler's effect happens once", () => `${found} instead of ${wanted}`);
  }
}

export async function simulate(plan: Plan): Promise<Outcome> {
  const database = await newDatabase();
  return new World(plan, database).run().finally(() => database.remove());
}

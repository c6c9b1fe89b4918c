import { HookwrightError } from "../model/errors.ts";
import type { Key } from "../model/ids.ts";
import { Loop } from "../model/loop.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../model/units.ts";
import type { TaskRecord } from "../store/schema/recovery.ts";
import { taskAlert } from "./alert-shapes.ts";
import { Alerter } from "./alerter.ts";
import type { Background, Core } from "./core.ts";

const IDLE_POLL = SECOND;
const BUSY_ELSEWHERE = 100;
const LONGEST_REST = 100;
const KEPT_FOR = 30 * DAY;
const MOST_TRIES = 3;

/** Works through the background tasks, a slice of each in turn. Every delivering node does, with no lease to lose. */
export class TaskRunner implements Background {
  readonly #worker: Loop;
  readonly #sweeper: Loop;
  #faults: { key: Key; count: number } | undefined;

  constructor(private readonly core: Core) {
    const onError = (error: unknown): void => core.log.warn({ err: error }, "could not work on background tasks");
    this.#worker = new Loop(core.clock, () => this.#step(), onError);
    this.#sweeper = new Loop(core.clock, () => this.#sweep(), onError);
  }

  start(): void {
    this.#worker.start();
    this.#sweeper.start(MINUTE);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#worker.stop(), this.#sweeper.stop()]);
  }

  wake(): void {
    this.#worker.wake();
  }

  async #step(): Promise<number> {
    const { store, clock } = this.core;
    const task = await store.read("nextTask", null);
    if (!task) return IDLE_POLL;
    if (task.status !== "running") {
      // It stays in the line until its alert is on disk, so that a crash cannot lose the alert.
      await this.core.one(Alerter).raise([taskAlert(task)]);
      await store.write("retireTask", task.key);
      return 0;
    }
    const startedAt = clock.elapsed();
    const advanced = await this.#advance(task);
    // Resting as long as the slice took leaves most of the database's time to fresh messages.
    return advanced ? Math.min(LONGEST_REST, Math.ceil(clock.elapsed() - startedAt)) : BUSY_ELSEWHERE;
  }

  async #advance({ key, id }: TaskRecord): Promise<boolean> {
    const { revisions, store, keys, events, dispatcher, log } = this.core;
    try {
      const { result } = await revisions.write("advanceTask", { key, sliceKey: keys.next() });
      this.#faults = undefined;
      for (const ended of result?.ended ?? []) events.emit("ended", ended);
      if (result) dispatcher.wake();
      return result !== undefined;
    } catch (error) {
      if (error instanceof HookwrightError && error.status === 503) throw error;
      log.error({ err: error, taskId: id }, "a slice of a task failed");
      this.#faults = { key, count: this.#faults?.key === key ? this.#faults.count + 1 : 1 };
      if (this.#faults.count >= MOST_TRIES) {
        await store.write("failTask", { key, error: "An internal error stopped the task; the server's log has it" });
      }
      return false;
    }
  }

  async #sweep(): Promise<number> {
    const { result: more } = await this.core.store.write("expireTasks", this.core.clock.now() - KEPT_FOR);
    return more ? SECOND : HOUR;
  }
}

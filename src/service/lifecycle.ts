import { badRequest } from "../model/errors.ts";
import { AccessSweeper } from "./access-sweeper.ts";
import { AlertWatcher } from "./alert-watcher.ts";
import { ChallengeRetries, Challenger } from "./challenger.ts";
import { ClaimSweeper } from "./claim-sweeper.ts";
import type { Background, Core } from "./core.ts";
import { Handlers } from "./handlers.ts";
import { Observer } from "./observer.ts";
import { OutboxRelay } from "./outbox-relay.ts";
import { Retention } from "./retention.ts";
import { Rollups } from "./rollups.ts";
import { TaskRunner } from "./task-runner.ts";
import { Unattended } from "./unattended.ts";

type Part = new (core: Core) => Background;

/** They react to what this process does, so they run whether or not it delivers. */
const WATCHERS: Part[] = [Observer, Rollups, AlertWatcher, Challenger, Unattended];
/** They look for work in the database, in a process that delivers. */
const WORKERS: Part[] = [OutboxRelay, Handlers, TaskRunner, Retention, ClaimSweeper, AccessSweeper, ChallengeRetries];

/** Starts and stops the parts in the order that loses nothing. */
export class Lifecycle {
  #starting: Promise<void> | undefined;
  #closing: Promise<void> | undefined;
  /** From the moment a shutdown begins, so that readiness can say so while requests still drain. */
  draining = false;

  constructor(private readonly core: Core) {}

  async open(): Promise<void> {
    for (const Watcher of WATCHERS) await this.core.one(Watcher).start();
  }

  async start(): Promise<void> {
    if (this.#closing) throw badRequest("Hookwright is closed");
    this.#starting ??= this.#start().catch((error: unknown) => {
      this.#starting = undefined;
      throw error;
    });
    return this.#starting;
  }

  close(): Promise<void> {
    this.draining = true;
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #start(): Promise<void> {
    await this.core.one(Handlers).register();
    await this.core.dispatcher.start();
    for (const Worker of WORKERS) await this.core.one(Worker).start();
  }

  async #close(): Promise<void> {
    const { core } = this;
    await this.#starting?.catch(() => {});
    await Promise.all(WORKERS.map((Worker) => core.one(Worker).stop()));
    await core.dispatcher.stop();
    for (const Watcher of WATCHERS.toReversed()) await core.one(Watcher).stop();
    await core.client.close();
    await core.store.close();
  }
}

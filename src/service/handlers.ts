import type { AppRoute } from "../delivery/endpoint-route.ts";
import { badRequest, conflict, HookwrightError, notFound } from "../model/errors.ts";
import { Loop } from "../model/loop.ts";
import { isName } from "../model/names.ts";
import type { ApplicationRecord, EndpointSecrets, MessageRecord } from "../model/records.ts";
import { HOUR, SECOND } from "../model/units.ts";
import type { HandlerDeclaration } from "../store/operations/handlers.ts";
import { appByName } from "./binding.ts";
import type { Background, Core } from "./core.ts";
import { newKeys } from "./endpoint-secrets.ts";
import { Intake, subscribers } from "./intake.ts";
import { Backfiller } from "./receiving/backfiller.ts";
import type { Declaration } from "./receiving/declaration.ts";
import type { CheckedEvent } from "./receiving/inbox.ts";
import { type Reconcile, type ReconcileOptions, Reconciler } from "./receiving/reconciler.ts";
import { Runner } from "./receiving/runner.ts";
import { SourceCounts } from "./receiving/source-counts.ts";

interface Served {
  declaration: Declaration;
  /** The source that it is registered with. */
  appKey?: number;
}

const MISSING_SOURCE_PAUSE = 5 * SECOND;

/** The handlers and reconciliations of this process. They are registered at `start`, or at once if added after it. */
export class Handlers implements Background {
  readonly #bySource = new Map<string, Served[]>();
  /** By endpoint key. */
  readonly #runners = new Map<number, Runner>();
  readonly #reconcilers: Reconciler[] = [];
  readonly #backfiller: Backfiller;
  readonly #loop: Loop;
  #state: "new" | "started" | "stopped" = "new";

  constructor(private readonly core: Core) {
    this.#backfiller = new Backfiller(core);
    const onError = (error: unknown): void => core.log.warn({ err: error }, "could not register a handler");
    this.#loop = new Loop(core.clock, () => this.#keepRegistered(), onError);
    // A source that is deleted and made again has a new key, and none of the old one's endpoints.
    core.revisions.onChange((scope) => {
      const served = [...this.#bySource.values()];
      if (served.some(([first]) => scope === undefined || first?.appKey === scope)) this.#wakeSoon();
    });
  }

  add(declaration: Declaration): void {
    const { source, name } = declaration;
    const served = this.#bySource.get(source) ?? [];
    this.#admit(served.some((other) => other.declaration.name === name) && `handler "${name}"`, source);
    if (this.#bySource.size === 0 && this.#state === "new") this.core.events.on("accepted", this.#warnIfForgotten);
    this.#bySource.set(source, [...served, { declaration }]);
    this.#wakeSoon();
  }

  addReconciliation(source: string, reconcile: Reconcile<unknown>, options: ReconcileOptions): void {
    const added = new Reconciler(this.core, source, reconcile, options, (app, event) => this.#isOutdated(app, event));
    const isTaken = this.#reconcilers.some((other) => other.source === source && other.name === added.name);
    this.#admit(isTaken && `reconciliation "${added.name}"`, source);
    this.#reconcilers.push(added);
    if (this.#state === "started") added.start();
  }

  /** The part of a start that can fail. It comes before anything else is started. */
  async register(): Promise<void> {
    for (const { source } of this.#reconcilers) await this.#find(source);
    for (const source of this.#bySource.keys()) await this.#register(source);
  }

  start(): void {
    this.core.events.off("accepted", this.#warnIfForgotten);
    this.#state = "started";
    this.#loop.start();
    for (const reconciler of this.#reconcilers) reconciler.start();
  }

  async stop(): Promise<void> {
    this.#state = "stopped";
    await Promise.all([this.#loop, ...this.#reconcilers].map((part) => part.stop()));
    await this.#backfiller.stop();
    await this.core.one(SourceCounts).stop();
  }

  /** Before a handler's first `start` nothing is owed to it, so no other warning would come. */
  readonly #warnIfForgotten = (
    { kind, id, uid }: ApplicationRecord,
    message: MessageRecord,
    endpoints: readonly unknown[],
  ): void => {
    const served = this.#bySource.get(uid ?? id) ?? this.#bySource.get(id) ?? [];
    if (
      kind !== "source" ||
      endpoints.length > 0 ||
      !served.some(({ declaration }) => declaration.matches(message.eventType))
    )
      return;
    this.core.events.off("accepted", this.#warnIfForgotten);
    this.core.log.warn({ appId: id }, "An event is stored, but its handler runs only after hooks.start().");
  };

  #admit(taken: string | false, source: string): void {
    if (this.#state === "stopped") throw badRequest("Hookwright is closed");
    if (taken) throw conflict(`The source "${source}" already has the ${taken}: give each its own name`);
  }

  /** On a later turn, so that handlers which are added together are registered together. */
  #wakeSoon(): void {
    if (this.#state === "started") this.core.clock.soon(() => this.#loop.wake());
  }

  async #keepRegistered(): Promise<number> {
    let pause = HOUR;
    for (const source of this.#bySource.keys()) {
      await this.#register(source).catch((error: unknown) => {
        if (!(error instanceof HookwrightError) || error.status >= 500) throw error;
        this.core.log.error({ source, reason: error.message }, "a source's handlers are not running");
        pause = MISSING_SOURCE_PAUSE;
      });
    }
    return pause;
  }

  async #find(source: string): Promise<ApplicationRecord> {
    const app = await appByName(this.core, "source", source);
    if (!app) throw notFound("Source", source);
    return app;
  }

  async #register(source: string): Promise<void> {
    const { core } = this;
    const record = await this.#find(source);
    const appKey = record.key;
    const waiting = this.#bySource.get(source)?.filter((served) => served.appKey !== appKey) ?? [];
    if (waiting.length === 0) return;
    const handlers = waiting.map(({ declaration }) => this.#rowOf(declaration));
    const { result } = await core.revisions.write("registerHandlers", { appKey, since: core.keys.next(), handlers });
    for (const [index, { endpoint, state, created }] of result.entries()) {
      const served = waiting[index] as Served;
      // The source was named by its id in one call and by its uid in another.
      this.#admit(this.#runners.has(endpoint.key) && `handler "${served.declaration.name}"`, source);
      const runner = new Runner(core, served.declaration);
      served.appKey = appKey;
      this.#runners.set(endpoint.key, runner);
      if (created) core.events.emit("endpoint", { app: record, endpoint, change: "created" });
      core.dispatcher.serve(endpoint.key, runner);
      this.#backfiller.add(state);
    }
  }

  #rowOf({ name, config }: Declaration): HandlerDeclaration {
    const { keys, cipher } = this.core;
    const secrets: EndpointSecrets = { keys: [newKeys(undefined, "secret")], headers: {} };
    return {
      name,
      config,
      id: keys.id("ep_"),
      uid: isName(name) && !name.startsWith("ep_") ? name : null,
      secrets: cipher.seal(secrets),
    };
  }

  async #isOutdated(source: AppRoute, { id, type, body }: CheckedEvent): Promise<boolean> {
    const message = this.core.one(Intake).messageOf(source.record.key, { eventType: type, providerId: id, body });
    const endpoints = subscribers(source, message);
    for (const { record } of endpoints) {
      if (!(await this.#runners.get(record.key)?.wouldSkip(message))) return false;
    }
    return endpoints.length > 0;
  }
}

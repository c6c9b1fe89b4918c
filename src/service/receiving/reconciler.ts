import { Type } from "typebox";
import type { AppRoute } from "../../delivery/endpoint-route.ts";
import { invalid, notFound, tooLarge } from "../../model/errors.ts";
import { Loop } from "../../model/loop.ts";
import { Duration, line } from "../../model/schemas/common.ts";
import { payloadLimit } from "../../model/settings.ts";
import { formatDuration, KIB, MINUTE, parseDuration, SECOND } from "../../model/units.ts";
import type { InboundEvent } from "../../signing/inbound.ts";
import { JSON_TYPE } from "../../signing/payload.ts";
import { storableId, storableType } from "../../signing/source.ts";
import type { ReconciliationRecord } from "../../store/schema/receiving.ts";
import type { Core } from "../core.ts";
import { validate } from "../validate.ts";
import { type CheckedEvent, Inbox } from "./inbox.ts";
import { Reception } from "./reception.ts";
import { describeError } from "./runner.ts";
import { GAP, printable, SourceCounts } from "./source-counts.ts";

export interface ReconciledEvent {
  /** The id that the provider's webhook has or would have had, so that only one of the two is handled. */
  id?: string | number;
  type: string;
  /** Bytes are stored as they are, and anything else as JSON. */
  payload: unknown;
}

export interface ReconcileContext<Cursor> {
  /** What the last run returned or saved. */
  cursor: Cursor | undefined;
  /** Stores those that are neither duplicates nor outdated, and gives their number. */
  emit(events: ReconciledEvent | ReconciledEvent[]): Promise<number>;
  /** Keeps progress in the middle of a long run, once all that was emitted is stored. */
  saveCursor(cursor: Cursor): Promise<void>;
  /** Aborts at the time-out, and when Hookwright closes. */
  signal: AbortSignal;
}

/** Returns the next cursor, which may be any JSON value, or nothing to keep the last. */
export type Reconcile<Cursor> = (context: ReconcileContext<Cursor>) => Cursor | undefined | Promise<unknown>;

export interface ReconcileOptions {
  /** The pause between runs. Default "5m". */
  every?: string;
  /** Default "5m". */
  timeout?: string;
  /** Tells a source's reconciliations apart. Default "default". */
  name?: string;
}

/** Whether every endpoint that would get the event would skip it. */
export type IsOutdated = (source: AppRoute, event: CheckedEvent) => Promise<boolean>;

/** How soon a node asks again for the lease, and for a source that is missing. */
const STANDBY = 5 * SECOND;
const LONGEST_CURSOR = 64 * KIB;

const Options = Type.Object(
  { every: Type.Optional(Duration), timeout: Type.Optional(Duration), name: Type.Optional(line(256)) },
  { additionalProperties: false },
);
const Emitted = Type.Object({
  id: Type.Optional(Type.Unsafe<string | number>({ type: ["string", "number"], minLength: 1 })),
  type: line(256),
  payload: Type.Unknown(),
});

/** One scheduled function of one source. Of the nodes that have it, the one with the lease runs it. */
export class Reconciler {
  readonly name: string;
  readonly #every: number;
  readonly #timeout: number;
  readonly #loop: Loop;
  #running: AbortController | undefined;
  #stopped = false;

  constructor(
    private readonly core: Core,
    readonly source: string,
    private readonly reconcile: Reconcile<unknown>,
    options: ReconcileOptions,
    private readonly isOutdated: IsOutdated,
  ) {
    const { name = "default", every = "", timeout = "" } = validate(Options, options, ["options"]);
    if (typeof reconcile !== "function") throw invalid(["reconcile"], "must be a function");
    this.name = name;
    this.#every = parseDuration(every) ?? 5 * MINUTE;
    this.#timeout = parseDuration(timeout) ?? 5 * MINUTE;
    if (this.#every === 0 || this.#timeout === 0) throw invalid(["options"], "every and timeout must be above zero");
    const onError = (error: unknown): void => core.log.warn({ err: error, source, name }, "could not reconcile");
    this.#loop = new Loop(core.clock, () => this.#step(), onError);
  }

  start(): void {
    this.#loop.start();
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.#running?.abort(new Error("Hookwright is closed"));
    return this.#loop.stop();
  }

  async #step(): Promise<number> {
    const { store, clock, routes, dispatcher, log } = this.core;
    const { name } = this;
    const source = await routes.byName("source", this.source);
    if (!source) return STANDBY;
    const appKey = source.record.key;
    const lease = `reconcile ${appKey} ${name}`;
    if (!(await dispatcher.membership.holds(lease))) return Math.min(STANDBY, Math.max(SECOND, this.#every));
    const { owner } = dispatcher.membership;
    const stored = await store.read("readReconciliation", { appKey, name });
    let record: ReconciliationRecord = stored ?? { appKey, name, cursor: null, ranAt: null, error: null };
    const wait = record.ranAt === null ? 0 : record.ranAt + this.#every - clock.now();
    // A wait beyond the interval means that the clock was set back.
    if ((wait > 0 && wait <= this.#every) || this.#stopped) return wait;

    const save = async (changes: Partial<ReconciliationRecord>): Promise<void> => {
      record = { ...record, ...changes };
      const { result: isSaved } = await store.write("saveReconciliation", { record, lease, owner });
      if (!isSaved) throw new Error("Another node has taken over this reconciliation");
    };
    let error: string | null = null;
    try {
      await this.#run(source, record.cursor, (cursor) => save({ cursor }), lease);
    } catch (failure) {
      if (this.#stopped) return STANDBY;
      log.warn({ thrown: failure, source: this.source, name }, "reconciliation failed");
      error = printable(describeError(failure), 400);
    }
    await save({ ranAt: Math.floor(clock.now()), error });
    return this.#every;
  }

  async #run(
    source: AppRoute,
    stored: string | null,
    save: (cursor: string) => Promise<void>,
    lease: string,
  ): Promise<void> {
    const { clock, dispatcher } = this.core;
    const controller = new AbortController();
    const { signal } = controller;
    this.#running = controller;
    // A cursor must never pass an event that was not stored, whether or not its `emit` was awaited.
    let emitted: Promise<unknown> = Promise.resolve();
    const emit = (events: ReconciledEvent | ReconciledEvent[]): Promise<number> => {
      if (!dispatcher.membership.hasLease(lease)) controller.abort(new Error("This node lost the lease"));
      const result = signal.aborted ? Promise.reject(signal.reason) : this.#emit(source, [events].flat());
      emitted = Promise.all([emitted, result]).then(() => {});
      emitted.catch(() => {});
      return result;
    };
    const saveCursor = async (cursor: unknown): Promise<void> => {
      const text: string | undefined = JSON.stringify(cursor);
      await emitted;
      signal.throwIfAborted();
      if (text === undefined) return;
      if (text.length > LONGEST_CURSOR) throw tooLarge(`A cursor may take ${LONGEST_CURSOR} characters as JSON`);
      await save(text);
    };
    const timer = clock.after(this.#timeout, () =>
      controller.abort(new DOMException(`The run took longer than ${formatDuration(this.#timeout)}`, "TimeoutError")),
    );
    const aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const cursor = stored === null ? undefined : JSON.parse(stored);
    const run = async (): Promise<void> => saveCursor(await this.reconcile({ cursor, emit, saveCursor, signal }));
    await Promise.race([run(), aborted]).finally(() => timer.cancel());
  }

  async #emit({ record }: AppRoute, events: ReconciledEvent[]): Promise<number> {
    const { core } = this;
    const source = await core.routes.byKey(record.key);
    if (!source) throw notFound("Source", this.source);
    const inbound = events.map((event) => this.#inboundOf(event));
    const { valid, refusal } = core.one(Reception).check(source, inbound);
    const fresh: CheckedEvent[] = [];
    for (const event of valid) if (!(await this.isOutdated(source, event))) fresh.push(event);
    const gaps = await core.one(Inbox).store(source, fresh, { reconciled: true });
    if (gaps > 0) core.one(SourceCounts).count(record, GAP, gaps);
    if (refusal) throw refusal;
    return gaps;
  }

  #inboundOf(event: ReconciledEvent): InboundEvent {
    const { id, type, payload } = validate(Emitted, event, ["event"]);
    const body = Buffer.from(payload instanceof Uint8Array ? payload : JSON.stringify(payload));
    const limit = payloadLimit(this.core.settings, "received");
    if (body.length > limit) throw tooLarge(`The payload is larger than the limit of ${limit} bytes`);
    return {
      id: id === undefined ? undefined : storableId(String(id)),
      type: storableType(type),
      body,
      contentType: JSON_TYPE,
      oneTimeToken: undefined,
    };
  }
}

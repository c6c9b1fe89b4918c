import type { EndpointRoute } from "../../delivery/endpoint-route.ts";
import type { AttemptResult, Carrier, Job, Transport } from "../../delivery/job.ts";
import type { Timer } from "../../model/clock.ts";
import { timeOfKey } from "../../model/ids.ts";
import { asBuffer, type MessageDetails, type WholeMessage } from "../../model/records.ts";
import { formatDuration } from "../../model/units.ts";
import { parseEvent } from "../../signing/inbound.ts";
import { eventOf, JSON_TYPE } from "../../signing/payload.ts";
import type { Mark, ResourceVersion } from "../../store/marks.ts";
import { runInTrace } from "../../telemetry/tracing.ts";
import type { Core } from "../core.ts";
import type { Declaration } from "./declaration.ts";
import { markedRun } from "./handler-context.ts";
import { type HandlerEvent, PermanentError } from "./handler-types.ts";
import { sequenceOf } from "./order.ts";
import { WaitingRoom } from "./waiting-room.ts";

interface Run {
  job: Job;
  route: EndpointRoute;
  traceparent: string | undefined;
  /** Its `signal` is made only if the handler asks for it, since that costs more than the rest of a run. */
  controller: AbortController;
  timedOut: boolean;
  /** Resolves when the attempt has its result, even if the handler goes on. */
  over: Promise<unknown>;
  /** It waits for an earlier run on the same resource. */
  isQueued: boolean;
  /** The time-out counts from the latest call. */
  startTimer(): void;
}

const LONGEST_ANSWER = 2000;
const FIRST_HASTEN_PAUSE = 15;
const LAST_HASTEN_PAUSE = 120;
const SUPERSEDED = "Skipped: a newer snapshot of this resource has been applied";

function answer(status: number, text: string, cause?: AttemptResult["cause"]): AttemptResult {
  return { status, cause, body: Buffer.from(text.slice(0, LONGEST_ANSWER)) };
}

function postponed(postponeMs: number): AttemptResult {
  return { ...answer(0, ""), postponeMs };
}

/** A thrown value may be anything, even something that cannot be made text. */
export function describeError(error: unknown): string {
  if (error instanceof Error) return `${error.name}: ${error.message}`;
  return typeof error === "object" && error !== null ? "An object that is no Error was thrown" : String(error);
}

/** The runs under way in this process, by resource. Handlers of one group share it. */
class ResourceTurns {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Returns what to wait for, if anything. The turn lasts until `over`. */
  take(name: string, over: Promise<unknown>): Promise<unknown> | undefined {
    const earlier = this.#last.get(name);
    const own: Promise<unknown> = Promise.all([earlier, over]).then(
      () => this.#last.get(name) === own && this.#last.delete(name),
    );
    this.#last.set(name, own);
    return earlier;
  }
}

/** Makes the attempts of one handler's endpoint. */
export class Runner implements Carrier {
  readonly concurrency: number;
  readonly #room: WaitingRoom | undefined;

  constructor(
    private readonly core: Core,
    private readonly declaration: Declaration,
  ) {
    this.concurrency = declaration.concurrency;
    this.#room = declaration.sequence && new WaitingRoom(core.clock, declaration.sequence.wait);
  }

  readonly transport: Transport = (job, route, traceparent, done) => {
    const { clock } = this.core;
    const controller = new AbortController();
    let finish: (result: AttemptResult) => void = () => {};
    const over = new Promise<AttemptResult>((resolve) => {
      finish = resolve;
    });
    let timer: Timer | undefined;
    const startTimer = (): void => {
      timer?.cancel();
      timer = clock.after(route.timeout, () => {
        const text = `The handler took longer than ${formatDuration(route.timeout)}`;
        finish(run.isQueued ? postponed(0) : answer(0, text, "timeout"));
        run.timedOut = true;
        controller.abort(new DOMException(text, "TimeoutError"));
      });
    };
    const run: Run = { job, route, traceparent, controller, timedOut: false, over, isQueued: false, startTimer };
    startTimer();
    void over.then((result) => {
      timer?.cancel();
      done(result);
    });
    // A later turn, so that the provider has its acknowledgement first.
    clock.soon(() => void this.#attempt(run).then(finish, (error: unknown) => finish(this.#failure(run, error))));
  };

  /** Whether this handler would skip the reconciled event, were it stored. */
  async wouldSkip(message: WholeMessage): Promise<boolean> {
    const { readVersion, sequence } = this.declaration;
    if (!readVersion || sequence) return false;
    // What cannot be read is stored, and becomes a dead letter that says why.
    const version = await this.#eventOf(message, { reconciled: true })
      .then(readVersion)
      .catch(() => undefined);
    return version !== undefined && this.#isOutdated(message, version);
  }

  async #attempt(run: Run): Promise<AttemptResult> {
    const { name, matches, readVersion, sequence } = this.declaration;
    const { message, details } = run.job;
    // During a deploy, another process may have a newer pattern under this name.
    if (!matches(message.eventType)) return answer(500, "This process's handler does not take this type", "handler");
    const event = await this.#eventOf(message, details);
    const version = readVersion?.(event);
    const { appKey, key: messageKey } = message;
    const now = Math.floor(this.core.clock.now());
    const mark: Mark = { appKey, messageKey, handler: name, now, version, isSnapshot: !sequence };
    if (!version) return this.#call(run, event, mark);

    const earlier = this.core.one(ResourceTurns).take(`${appKey} ${version.scope}\n${version.resource}`, run.over);
    if (earlier) {
      run.isQueued = true;
      await earlier;
      // The wait is not the handler's time, so a run that began now would hold up a shutdown for a whole time-out.
      if (run.timedOut || this.core.dispatcher.stopping) return postponed(0);
      run.isQueued = false;
      run.startTimer();
    }
    if (sequence) return this.#callInSequence(run, event, mark, version, sequence.first);
    if (!(await this.#isOutdated(message, version))) return this.#call(run, event, mark);
    // Versions only grow, so the mark finds the same, and records it.
    const { verdict } = await this.core.store.marks.transaction(mark, () => {}, run.route.timeout);
    if (verdict === "superseded") this.core.events.emit("incident", "order_conflict", run.route.app.record);
    return answer(200, SUPERSEDED);
  }

  async #callInSequence(
    run: Run,
    event: HandlerEvent,
    mark: Mark,
    { resource, scope, version }: ResourceVersion,
    first: bigint,
  ): Promise<AttemptResult> {
    const { store, events } = this.core;
    const applied = await store.read("readResourceVersion", { appKey: mark.appKey, scope, resource });
    const expected = applied ? sequenceOf(applied.version) + 1n : first;
    const sequence = sequenceOf(version);
    // One that has been tried before has done its waiting.
    if (sequence > expected && run.job.failures === 0) {
      const delay = this.#room?.delayOf(resource, sequence, expected, mark.messageKey);
      if (delay) return postponed(delay);
      events.emit("incident", "order_conflict", run.route.app.record);
    }
    const result = await this.#call(run, event, mark);
    this.#room?.leave(resource, sequence);
    void this.#hasten(run.route.record.key, resource, sequence + 1n);
    return result;
  }

  /** Calls a waiting successor. Should this fail, it looks again by itself. */
  async #hasten(endpointKey: number, resource: string, sequence: bigint, pause = FIRST_HASTEN_PAUSE): Promise<void> {
    const { store, dispatcher, clock } = this.core;
    const messageKey = this.#room?.find(resource, sequence);
    if (!messageKey || dispatcher.stopping) return;
    const written = await store.write("hastenDelivery", { endpointKey, messageKey }).catch(() => undefined);
    if (written?.result) return dispatcher.wake();
    // Its return to the queue may not have been committed yet.
    if (pause <= LAST_HASTEN_PAUSE) clock.after(pause, () => this.#hasten(endpointKey, resource, sequence, pause * 2));
  }

  async #call(
    { job, route, traceparent, controller, timedOut }: Run,
    event: HandlerEvent,
    mark: Mark,
  ): Promise<AttemptResult> {
    const { store, events } = this.core;
    const { timeout } = route;
    if (timedOut) throw controller.signal.reason;
    const run = markedRun(store.marks, mark, { attempt: job.failures + 1, controller, timeout });
    await runInTrace(traceparent, () => this.declaration.handler(event, run.context));
    const verdict = await run.verdict();
    if (verdict === undefined && mark.version) {
      await store.marks.transaction({ ...mark, handler: undefined }, () => {}, timeout);
    }
    if (verdict !== "superseded")
      return answer(200, verdict === "repeat" ? "Its transaction had committed before" : "");
    events.emit("incident", "order_conflict", route.app.record);
    return answer(200, SUPERSEDED);
  }

  async #isOutdated({ appKey, key }: WholeMessage, own: ResourceVersion): Promise<boolean> {
    const applied = await this.core.store.read("readResourceVersion", { appKey, ...own });
    if (!applied || applied.messageKey === key) return false;
    return own.tiesRun ? own.version < applied.version : own.version <= applied.version;
  }

  async #eventOf(
    message: WholeMessage,
    { contentType = JSON_TYPE, reconciled }: MessageDetails,
  ): Promise<HandlerEvent> {
    const [id, type] = [message.providerId ?? undefined, message.eventType];
    // A copy, since the same bytes go to the source's other endpoints.
    const body = Buffer.from(asBuffer(message.payload));
    let event = parseEvent({ id, type, body, contentType });
    const checked = await this.declaration.schema?.["~standard"].validate(event.payload);
    if (checked?.issues) {
      const problems = checked.issues.slice(0, 10).map(({ path = [], message: text }) => {
        const steps = path.map((step) => String(typeof step === "object" ? step.key : step));
        return `${["payload", ...steps].join(".")}: ${text}`;
      });
      throw new SchemaMismatch(problems.join("; "));
    }
    if (checked) event = { ...event, ...eventOf(id, type, checked.value) };
    const receivedAt = new Date(timeOfKey(message.key));
    return Object.assign(event, { messageId: message.id, receivedAt, body, reconciled: reconciled === true });
  }

  #failure({ job, route, timedOut }: Run, error: unknown): AttemptResult {
    if (error instanceof SchemaMismatch) {
      this.core.events.emit("incident", "invalid_schema", route.app.record);
      return { ...answer(422, error.message, "handler"), final: true };
    }
    const facts = { thrown: error, handler: this.declaration.name, messageId: job.message.id };
    if (!timedOut) this.core.log.warn(facts, "handler failed");
    return { ...answer(500, describeError(error), "handler"), final: error instanceof PermanentError };
  }
}

class SchemaMismatch extends Error {}

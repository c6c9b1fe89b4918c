import pLimit from "p-limit";
import type { Verdict } from "../delivery/committer.ts";
import type { AppRoute } from "../delivery/endpoint-route.ts";
import { Pace } from "../delivery/pace.ts";
import { HookwrightError, unavailable } from "../model/errors.ts";
import { FreshAnswer } from "../model/fresh.ts";
import { Loop } from "../model/loop.ts";
import { asBuffer, detailsOf } from "../model/records.ts";
import { payloadLimit } from "../model/settings.ts";
import { DAY, SECOND } from "../model/units.ts";
import type { OutboxMark } from "../store/operations/outbox.ts";
import type { OutboxRecord } from "../store/tables.ts";
import { Catalog, type EventTypeMap } from "./catalog.ts";
import type { Background, Core } from "./core.ts";
import { checkedMessage, draftOf } from "./drafts.ts";
import { type Draft, Intake } from "./intake.ts";
import { Unattended } from "./unattended.ts";

const ROWS_PER_ROUND = 1000;
/** Each costs a statement, and all share a transaction. */
const REJECTIONS_PER_WRITE = 100;
const LONGEST_REASON = 2000;
/** A round costs much the same for one row as for many, so on a busy machine, where it takes longer, rounds are rarer. */
const REST_PER_WORK = 3;
/** At low rates there is nothing to gather, and a rest would only delay. */
const REST_PER_ROW = 2;
const LONGEST_REST = 50;
const IN_USE_FOR = 5 * SECOND;
const LONGEST_CATCH_UP = 5 * SECOND;

interface Rejection {
  kind: "rejected";
  row: OutboxRecord;
  app: AppRoute | undefined;
  reason: string;
}

/**
 * Turns what callers' transactions committed to the outbox into messages, in order. The node with the lease does it, and
 * any other that must catch up: a commit with a row that is already gone writes nothing.
 */
export class OutboxRelay implements Background {
  readonly #loop: Loop;
  readonly #pace: Pace;
  /** The last commit found a key taken, so this round looks for whose it was. */
  #collided = false;
  /** After a quiet spell it stops polling, and leaves the watch to the dispatcher's scan. */
  #asleep = false;
  #usedAt = Number.NEGATIVE_INFINITY;
  readonly #inTurn = pLimit(1);
  readonly #marks = new FreshAnswer(() => this.core.store.read("newestInOutbox", null));

  constructor(private readonly core: Core) {
    this.#pace = new Pace(core.clock);
    const onError = (error: unknown): void => core.log.warn({ err: error }, "could not relay the outbox");
    this.#loop = new Loop(core.clock, () => this.#step(), onError);
    core.events.on("outbox", () => this.#asleep && this.#loop.wake());
  }

  start(): void {
    this.core.one(Unattended).dismiss();
    this.#pace.noteActivity();
    this.#loop.start();
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }

  /** A transaction of this process has added a row, and will probably commit soon. */
  expect(): void {
    const wasSlow = !this.#pace.brisk;
    this.#pace.noteActivity();
    if (wasSlow) this.#loop.wake();
  }

  /** While it is not, a direct send leaves it to its commit to see that the outbox is empty. */
  get inUse(): boolean {
    return this.core.clock.elapsed() - this.#usedAt < IN_USE_FOR;
  }

  noteUse(): void {
    this.#usedAt = this.core.clock.elapsed();
  }

  /** Relays what the application's transactions have committed so far, so that a direct send cannot overtake it. */
  async catchUp(appKey: number): Promise<void> {
    const { clock } = this.core;
    const deadline = clock.elapsed() + LONGEST_CATCH_UP;
    const marks = await this.#marks.get();
    if (marks.length > 0) this.noteUse();
    const mark = marks.find((mark) => mark.appKey === appKey);
    while (mark && (await this.#inTurn(() => this.#round(mark))) > 0) {
      if (clock.elapsed() > deadline) throw unavailable("Earlier messages from transactions are still being picked up");
    }
  }

  /** Half of what may wait for a commit is left to the requests that come meanwhile. */
  get #limit(): number {
    return Math.min(ROWS_PER_ROUND, Math.ceil(this.core.settings.maxUncommitted / 2));
  }

  #pause(): number {
    this.#asleep = this.#pace.quiet;
    return this.#asleep ? DAY : this.#pace.interval;
  }

  async #step(): Promise<number> {
    const { store, dispatcher, clock } = this.core;
    this.#asleep = false;
    if (!dispatcher.membership.hasLease("outbox")) {
      if ((await store.read("peekOutbox", { limit: 1 })).length === 0) return this.#pause();
      return (await dispatcher.membership.holds("outbox")) ? 0 : SECOND / 2;
    }
    const startedAt = clock.elapsed();
    const found = await this.#inTurn(() => this.#round());
    if (found === 0) return this.#pause();
    return found < this.#limit / 4
      ? Math.min(LONGEST_REST, REST_PER_ROW * found, REST_PER_WORK * (clock.elapsed() - startedAt))
      : 0;
  }

  /** Returns how many rows it found. */
  async #round(only?: OutboxMark): Promise<number> {
    const rows = await this.core.store.read("peekOutbox", { limit: this.#limit, only });
    if (rows.length === 0) return 0;
    this.#pace.noteActivity();
    const fates = await this.#relayAll(rows);
    this.#collided = fates.some(({ kind }) => kind === "collision");
    await this.#reject(fates.filter((fate) => fate.kind === "rejected"));
    return rows.length;
  }

  async #relayAll(rows: OutboxRecord[]): Promise<Array<Verdict | Rejection>> {
    const { store, revisions, routes } = this.core;
    // Every change that returned before these rows committed is now known, so the commit need check none.
    await revisions.refresh();
    const types = await this.core.one(Catalog).load();
    const apps = await Promise.all(rows.map(({ appKey }) => routes.byKey(appKey)));
    const keys = rows.map(({ key }) => key);
    const used = new Set(this.#collided ? (await store.read("readMessages", keys)).map(({ key }) => key) : []);
    const fates = rows.map((row, index) => this.#relay(row, apps[index], types, used.size < used.add(row.key).size));
    // Even after a failure, the next round must not begin beside this one.
    await Promise.allSettled(fates);
    return Promise.all(fates);
  }

  async #relay(
    row: OutboxRecord,
    app: AppRoute | undefined,
    types: EventTypeMap,
    keyIsFree: boolean,
  ): Promise<Verdict | Rejection> {
    const rejected = (reason: string): Rejection => ({ kind: "rejected", row, app, reason });
    if (!app) return rejected("The application was deleted");
    const { log, dispatcher } = this.core;
    let acceptance: ReturnType<Intake["route"]>;
    try {
      const draft = row.details === null ? this.#checked(row, app, types) : unpacked(row);
      const identified = keyIsFree ? { ...draft, identity: row } : renamed(draft, row);
      acceptance = this.core.one(Intake).route(app, [identified], undefined);
    } catch (error) {
      // Nothing above waits for anything, so it would fail again in every round, and hold up every row behind it.
      if (error instanceof HookwrightError) return rejected(error.message);
      log.error({ thrown: error, messageId: row.id }, "could not read an outbox row");
      return rejected("The outbox row could not be read");
    }
    const verdict = await dispatcher.committer.accept({ ...acceptance, outboxPosition: row.position });
    if (verdict.kind === "committed" && !keyIsFree) {
      const messageId = acceptance.messages[0]?.message.id;
      log.warn({ messageId, formerId: row.id }, "a message from a transaction was given a new id");
    }
    return verdict.kind === "taken" ? rejected(`A message with the eventId "${row.eventId}" exists`) : verdict;
  }

  /** A row from the SQL function has been through none of the library's checks. */
  #checked({ eventType, eventId, payload }: OutboxRecord, app: AppRoute, types: EventTypeMap): Draft {
    const { settings, clock, events } = this.core;
    return draftOf(checkedMessage({ eventType, eventId, payload }, ["body"]), {
      types,
      maxPayload: payloadLimit(settings, "sent"),
      now: clock.now(),
      trace: undefined,
      loc: ["body"],
      onBrokenSchema: () => events.emit("incident", "invalid_schema", app.record),
    });
  }

  async #reject(rejections: Rejection[]): Promise<void> {
    const { store, log, events } = this.core;
    while (rejections.length > 0) {
      const slice = rejections.splice(0, REJECTIONS_PER_WRITE);
      // A reason may quote a payload's field names, and PostgreSQL's text has no NUL.
      const reasons = slice.map(({ row: { position }, reason }) => ({
        position,
        reason: reason.slice(0, LONGEST_REASON).replaceAll("\0", ""),
      }));
      const { result: rejected } = await store.write("rejectOutboxRows", reasons);
      for (const { row, app } of slice.filter(({ row }) => rejected.includes(row.position))) {
        const fields = { messageId: row.id, eventType: row.eventType, appId: app?.record.id };
        log.error(fields, "a message from a transaction was rejected");
        events.emit("incident", "outbox_rejection", app?.record);
      }
    }
  }
}

/** A row from the library, which has checked it. Its details are `{}` when it has none. */
function unpacked(row: OutboxRecord): Draft {
  return { ...row, body: asBuffer(row.payload), details: row.details === "{}" ? undefined : detailsOf(row) };
}

/** Two processes shared a slot and a millisecond. A new id, in the envelope too, is the price of losing neither message. */
function renamed(draft: Draft, { id: formerId, payload }: OutboxRecord): Draft {
  const headOf = (id: string): Buffer => Buffer.from(`{"id":"${id}"`);
  const former = headOf(formerId);
  if (!former.equals(payload.subarray(0, former.length))) return draft;
  return { ...draft, body: (id) => Buffer.concat([headOf(id), payload.subarray(former.length)]) };
}

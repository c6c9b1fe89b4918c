import type { Verdict } from "../delivery/committer.ts";
import type { AppRoute } from "../delivery/endpoint-route.ts";
import { Pace } from "../delivery/pace.ts";
import { HookwrightError } from "../model/errors.ts";
import { Loop } from "../model/loop.ts";
import { detailsOf } from "../model/records.ts";
import { payloadLimit } from "../model/settings.ts";
import { SECOND } from "../model/units.ts";
import type { OutboxRecord } from "../store/tables.ts";
import { Catalog, type EventTypeMap } from "./catalog.ts";
import type { Background, Core } from "./core.ts";
import { checkedMessage, draftOf } from "./drafts.ts";
import { type Draft, Intake } from "./intake.ts";

const ROWS_PER_ROUND = 1000;

/** Turns what callers' transactions committed to the outbox into messages. One node at a time does it, in order. */
export class OutboxRelay implements Background {
  readonly #loop: Loop;
  readonly #pace: Pace;
  /** The last commit found a key taken, so this round looks for whose it was. */
  #collided = false;

  constructor(private readonly core: Core) {
    this.#pace = new Pace(core.clock);
    const onError = (error: unknown): void => core.log.warn({ err: error }, "could not relay the outbox");
    this.#loop = new Loop(core.clock, () => this.#step(), onError);
  }

  start(): void {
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

  async #step(): Promise<number> {
    const { store, dispatcher, revisions, routes } = this.core;
    const leading = dispatcher.membership.hasLease("outbox");
    const rows = await store.read("peekOutbox", leading ? ROWS_PER_ROUND : 1);
    if (rows.length === 0) return this.#pace.interval;
    if (!leading) return (await dispatcher.membership.holds("outbox")) ? 0 : SECOND / 2;
    this.#pace.noteActivity();
    // Every change that returned before these rows committed is now known, so the commit need check none.
    await revisions.refresh();
    const types = await this.core.one(Catalog).load();
    const apps = await Promise.all(rows.map(({ appKey }) => routes.byKey(appKey)));
    const keys = rows.map(({ key }) => key);
    const used = new Set(this.#collided ? (await store.read("readMessages", keys)).map(({ key }) => key) : []);
    const verdicts = await Promise.all(
      rows.map((row, index) => this.#relay(row, apps[index], types, used.size < used.add(row.key).size)),
    );
    this.#collided = verdicts.some((verdict) => verdict?.kind === "collision");
    return rows.length < ROWS_PER_ROUND / 4 ? 2 : 0;
  }

  async #relay(
    row: OutboxRecord,
    app: AppRoute | undefined,
    types: EventTypeMap,
    keyIsFree: boolean,
  ): Promise<Verdict | undefined> {
    if (!app) return this.#reject(row, undefined, "The application was deleted");
    let draft: Draft;
    try {
      draft =
        row.details === null ? this.#checked(row, app, types) : { ...row, body: row.payload, details: detailsOf(row) };
    } catch (error) {
      if (error instanceof HookwrightError) return this.#reject(row, app, error.message);
      throw error;
    }
    // Two processes shared a slot and a millisecond. A new id is the price of losing neither message.
    if (keyIsFree) draft.identity = row;
    const acceptance = this.core.one(Intake).route(app, [draft], undefined);
    const verdict = await this.core.dispatcher.committer.accept({ ...acceptance, outboxPosition: row.position });
    if (verdict.kind === "taken") await this.#reject(row, app, `A message with the eventId "${row.eventId}" exists`);
    return verdict;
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

  async #reject(
    { position, id, eventType }: OutboxRecord,
    app: AppRoute | undefined,
    reason: string,
  ): Promise<undefined> {
    await this.core.store.write("rejectOutboxRow", { position, reason: reason.replaceAll("\0", "") });
    this.core.log.error(
      { messageId: id, eventType, appId: app?.record.id },
      "a message from a transaction was rejected",
    );
    this.core.events.emit("incident", "outbox_rejection", app?.record);
  }
}

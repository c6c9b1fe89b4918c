import { sql } from "kysely";
import { closedAs, type EndpointRecord, type Flag, OUTCOME } from "../../model/records.ts";
import { amongNamed, type DeadLetterSelection, inScope, isDead } from "../operations/dead-letters.ts";
import { within } from "../operations/messages.ts";
import type { Session } from "../session.ts";
import type { RunningTask, TaskKind } from "./kind.ts";
import { holdEndpoint, NEW_WALK, type Revivable, revive, SLICE_ROWS, type Walk, walkData } from "./revival.ts";

/** The next dead letter is this endpoint's first past `after`, or else a later endpoint's. */
export interface Cursor {
  endpointKey: number;
  after: string;
}

interface Batch {
  endpoint: EndpointRecord | undefined;
  letters: Array<Revivable & { manual: Flag }>;
  next: Cursor;
}

/** One endpoint's next dead letters, oldest first. Undefined at the end. */
async function nextBatch(
  session: Session,
  { key: created, params: selection, state }: RunningTask<DeadLetterSelection, Cursor>,
): Promise<Batch | undefined> {
  const dead = session.db.selectFrom("attempts").where(isDead).where(amongNamed(session, selection));
  const first = await dead
    .select("endpointKey")
    .where(await inScope(session, selection))
    .where("endpointKey", ">=", state.endpointKey)
    .orderBy("endpointKey")
    .orderBy("messageKey")
    .limit(1)
    .executeTakeFirst();
  if (!first) return undefined;
  const { endpointKey } = first;
  const endpoint = await holdEndpoint(session, endpointKey);
  const rows = await dead
    .select(["messageKey", "key", "cause", "manual"])
    .where("endpointKey", "=", endpointKey)
    .where("messageKey", ">", BigInt(endpointKey === state.endpointKey ? state.after : 0))
    .where(within("attempts.messageKey", selection))
    .orderBy("messageKey")
    .limit(SLICE_ROWS)
    .execute();
  const due = rows.filter(({ key, cause }) => key < created && cause === (selection.cause ?? cause));
  const manual = new Map(due.map((row) => [row.messageKey, row.manual]));
  const messages = await session.db
    .selectFrom("messages")
    .select(["key", "eventType", "details", sql<number | null>`length(payload)`.as("size")])
    .where(session.oneOf("key", [...manual.keys()]))
    .execute();
  const last = rows[SLICE_ROWS - 1];
  return {
    endpoint,
    letters: messages
      .filter(({ eventType }) => eventType === (selection.eventType ?? eventType))
      .map((message) => ({ ...message, manual: manual.get(message.key) ?? 0 })),
    next: last ? { endpointKey, after: `${last.messageKey}` } : { endpointKey: endpointKey + 1, after: "0" },
  };
}

export const replayDeadLetters: TaskKind<DeadLetterSelection, Walk & Cursor> = {
  type: "endpoint.recover",
  initial: { ...NEW_WALK, endpointKey: 0 },
  data: walkData,
  async slice(session, task) {
    const { state } = task;
    const batch = await nextBatch(session, task);
    if (!batch) return { state, done: 0, finished: true };
    const { endpoint, letters, next } = batch;
    const closed = closedAs(endpoint);
    const walk = closed
      ? { ...state, skipped: { ...state.skipped, [closed]: state.skipped[closed] + letters.length } }
      : await revive(session, state, (endpoint as EndpointRecord).key, letters);
    return { state: { ...walk, ...next }, done: letters.length, finished: false };
  },
};

export const discardDeadLetters: TaskKind<DeadLetterSelection, Cursor & { discarded: number }> = {
  type: "endpoint.recover",
  initial: { endpointKey: 0, after: "0", discarded: 0 },
  data: ({ discarded }) => ({ messagesSent: 0, messagesDiscarded: discarded }),
  async slice(session, task) {
    const { db, oneOf } = session;
    const batch = await nextBatch(session, task);
    if (!batch) return { state: task.state, done: 0, finished: true };
    const { endpoint, letters, next } = batch;
    if (!endpoint || letters.length === 0) return { state: { ...task.state, ...next }, done: 0, finished: false };
    const ending = { endpointKey: endpoint.key, outcome: OUTCOME.cancelled, cause: "discarded" } as const;
    // The last attempt keeps its own cause, and a new line of history says how the delivery ended.
    await db
      .updateTable("attempts")
      .set({ outcome: null })
      .where(isDead)
      .where("endpointKey", "=", endpoint.key)
      .where(
        oneOf(
          "messageKey",
          letters.map(({ key }) => key),
        ),
      )
      .execute();
    const line = { ...ending, key: task.sliceKey, statusCode: 0, durationMs: 0 };
    await db
      .insertInto("attempts")
      .values(letters.map(({ key, manual }) => ({ ...line, messageKey: key, manual })))
      .execute();
    return {
      state: { ...next, discarded: task.state.discarded + letters.length },
      done: letters.length,
      finished: false,
      ended: [{ ...ending, appKey: endpoint.appKey, count: letters.length }],
    };
  },
};

import { type RawBuilder, type SqlBool, sql } from "kysely";
import { badRequest } from "../../model/errors.ts";
import { type Key, LAST_KEY } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { type AttemptRecord, OUTCOME } from "../../model/records.ts";
import type { Session } from "../session.ts";
import { endDeliveries } from "./deliveries.ts";
import { type ListedMessage, MESSAGE_FACTS, type MessageFilter, matching, withPayloads } from "./messages.ts";

/** The `dueAt` of a pending delivery that has its position. A resend makes it due again, which moves it to the end. */
const POSITIONED = -1;

/** An endpoint's messages with positions after `from`, up to and including `to`, that pass the filter. */
export interface Stretch extends MessageFilter {
  endpointKey: number;
  from: number;
  to: number;
}

export type PositionedMessage = ListedMessage & { position: number };

export interface PullState {
  endpointKey: number;
  version: number;
  /** The last position given out. */
  head: number;
  /** Deliveries are due that have no position yet. */
  unpositioned: boolean;
}

export interface Acknowledgement {
  stretch: Stretch;
  consumer: string | undefined;
  /** A new key for each attempt that may be recorded. */
  keys: Key[];
}

const POSITIONS_PER_WRITE = 500;
/** How many positions one read looks through for messages that pass a filter. */
const POSITIONS_PER_READ = 10_000;
/** Of all endpoints together. */
const RECENT_POSITIONS = 50_000;
const CONSUMERS_PER_ENDPOINT = 1000;

function messagesOf(session: Session, stretch: Stretch, limit: number): Promise<PositionedMessage[]> {
  const { endpointKey, from, to } = stretch;
  return session.db
    .selectFrom("pullPositions")
    .innerJoin("messages", "messages.key", "pullPositions.messageKey")
    .select([...MESSAGE_FACTS, "position"])
    .where("endpointKey", "=", endpointKey)
    .where("position", ">", from)
    .where("position", "<=", to)
    .where(matching(session, stretch))
    .orderBy("position")
    .limit(limit)
    .execute();
}

async function pullStates({ db, now, oneOf }: Session, endpointKeys: number[]): Promise<PullState[]> {
  const ofEndpoint = sql<SqlBool>`endpoint_key = ${sql.ref("endpoints.key")}`;
  const head: RawBuilder<number> = sql`coalesce((select position from ${sql.table("pullHeads")} where ${ofEndpoint}), 0)`;
  const dueAt: RawBuilder<number | null> = sql`(select due_at from ${sql.table("queue")}
    where ${ofEndpoint} and owner is null and due_at >= 0 order by due_at limit 1)`;
  const rows = await db
    .selectFrom("endpoints")
    .select(["key as endpointKey", "version", head.as("head"), dueAt.as("dueAt")])
    .where(oneOf("key", endpointKeys))
    .execute();
  return rows.map(({ dueAt, ...state }) => ({ ...state, unpositioned: dueAt !== null && dueAt <= now }));
}

async function headOf({ db }: Session, endpointKey: number): Promise<number> {
  const head = db.selectFrom("pullHeads").select("position").where("endpointKey", "=", endpointKey);
  return (await head.executeTakeFirst())?.position ?? 0;
}

/** A recent key has few positions after it, and an old one few before it, so the search begins at the nearer end. */
async function firstPositionFrom({ db }: Session, endpointKey: number, key: Key): Promise<number | null> {
  const later = db.selectFrom("pullPositions").selectAll().where("messageKey", ">=", key).orderBy("messageKey");
  const recent = await db
    .selectFrom(later.limit(RECENT_POSITIONS).as("later"))
    .select(({ fn }) => [
      fn.countAll<number>().as("count"),
      fn.min<number | null>("position").filterWhere("endpointKey", "=", endpointKey).as("position"),
    ])
    .executeTakeFirstOrThrow();
  if (recent.count < RECENT_POSITIONS) return recent.position;
  const first = await db
    .selectFrom("pullPositions")
    .select("position")
    .where("endpointKey", "=", endpointKey)
    .where(sql`message_key + 0`, ">=", key)
    .orderBy("position")
    .limit(1)
    .executeTakeFirst();
  return first?.position ?? null;
}

async function moveConsumer(
  { db }: Session,
  consumer: { endpointKey: number; name: string; position: number },
): Promise<number> {
  const { endpointKey, name, position } = consumer;
  const { numUpdatedRows } = await db
    .updateTable("pullConsumers")
    .set({ position })
    .where("endpointKey", "=", endpointKey)
    .where("name", "=", name)
    .executeTakeFirst();
  if (numUpdatedRows > 0) return position;
  const { count } = await db
    .selectFrom("pullConsumers")
    .select(db.fn.countAll<number>().as("count"))
    .where("endpointKey", "=", endpointKey)
    .executeTakeFirstOrThrow();
  if (count >= CONSUMERS_PER_ENDPOINT) {
    throw badRequest(`An endpoint may have ${CONSUMERS_PER_ENDPOINT} consumers: reuse a name`, "too_many_consumers");
  }
  await db
    .insertInto("pullConsumers")
    .values(consumer)
    .onConflict((conflict) => conflict.columns(["endpointKey", "name"]).doUpdateSet({ position }))
    .execute();
  return position;
}

export const pullReads = {
  pullStates,

  /** Where a cursor may point at most, and where this consumer stands. */
  async findConsumer(
    session: Session,
    { endpointKey, name }: { endpointKey: number; name: string | undefined },
  ): Promise<{ head: number; position: number }> {
    const consumers = session.db.selectFrom("pullConsumers").select("position").where("endpointKey", "=", endpointKey);
    const consumer = name === undefined ? undefined : await consumers.where("name", "=", name).executeTakeFirst();
    return { head: await headOf(session, endpointKey), position: consumer?.position ?? 0 };
  },

  /** The head is read first: every position up to it has been committed, so `to` passes none that could still come. */
  async readPositions(
    session: Session,
    query: Omit<Stretch, "to"> & { limit: number },
  ): Promise<PullState & { messages: PositionedMessage[]; to: number }> {
    const { endpointKey, from, limit } = query;
    const [state = { endpointKey, version: 0, head: from, unpositioned: false }] = await pullStates(session, [
      endpointKey,
    ]);
    if (state.head <= from) return { ...state, messages: [], to: from };
    const first = await session.db
      .selectFrom("pullPositions")
      .select("position")
      .where("endpointKey", "=", endpointKey)
      .where("position", ">", from)
      .orderBy("position")
      .limit(1)
      .executeTakeFirst();
    const end = Math.min(state.head, (first?.position ?? state.head) + POSITIONS_PER_READ);
    const { rows, cut } = await withPayloads(session, await messagesOf(session, { ...query, to: end }, limit), true);
    return { ...state, messages: rows, to: cut || rows.length === limit ? (rows.at(-1)?.position ?? from) : end };
  },

  /** The position from which no message with this key or a later one is missed. */
  async positionBefore(session: Session, { endpointKey, key }: { endpointKey: number; key: Key }): Promise<number> {
    const head = await headOf(session, endpointKey);
    const first = await firstPositionFrom(session, endpointKey, key);
    return first ? Math.min(head, first - 1) : head;
  },
};

export const pullWrites = {
  moveConsumer,

  /**
   * Numbers a slice of the committed deliveries that are due. The head stays locked until the commit, so positions
   * become visible in order, and a message that commits late gets a later one. `key` dates the ending of those whose
   * payload is gone.
   */
  async givePositions(
    session: Session,
    { endpointKey, key, before = LAST_KEY }: { endpointKey: number; key: Key; before?: Key },
  ): Promise<{ given: number; cancelled: number }> {
    const { db, now, oneOf } = session;
    const head = await db
      .insertInto("pullHeads")
      .values({ endpointKey, position: 0 })
      .onConflict((conflict) => conflict.column("endpointKey").doUpdateSet({ endpointKey }))
      .returning("position")
      .executeTakeFirstOrThrow();
    const size = sql<number | null>`(select length(payload) from ${sql.table("messages")} where key = message_key)`;
    const waiting = db
      .selectFrom("queue")
      .select(["messageKey", size.as("size")])
      .where("endpointKey", "=", endpointKey)
      .where("owner", "is", null)
      .orderBy("dueAt")
      .orderBy("messageKey")
      .limit(POSITIONS_PER_WRITE)
      .forUpdate()
      .skipLocked();
    // Fresh messages and replays each get their share, so that neither starves the other.
    const replays = waiting.where("dueAt", ">", 0).where("dueAt", "<=", now).where(sql`message_key + 0`, "<", before);
    // As a range, or SQLite walks the primary key, past every delivery that has its position already.
    const fresh = waiting.where("dueAt", ">", POSITIONED).where("dueAt", "<", 1);
    const due = [...(await replays.execute()), ...(await fresh.execute())].filter((row) => row.messageKey < before);
    const gone = due.flatMap(({ messageKey, size }) => (size === null ? [messageKey] : []));
    const keys = due.flatMap(({ messageKey, size }) => (size === null ? [] : [messageKey]));
    const ending = { endpointKey, key, outcome: OUTCOME.cancelled, cause: "expunged" } as const;
    const cancelled = await endDeliveries(session, ending, gone);
    if (keys.length === 0) return { given: 0, cancelled };
    await db
      .insertInto("pullPositions")
      .values(keys.map((messageKey, index) => ({ messageKey, endpointKey, position: head.position + index + 1 })))
      .onConflict((conflict) =>
        conflict.columns(["messageKey", "endpointKey"]).doUpdateSet({ position: sql`excluded.position` }),
      )
      .execute();
    await db
      .updateTable("queue")
      .set({ dueAt: POSITIONED, since: sql`coalesce(since, nullif(due_at, 0))` })
      .where("endpointKey", "=", endpointKey)
      .where(oneOf("messageKey", keys))
      .execute();
    const position = head.position + keys.length;
    await db.updateTable("pullHeads").set({ position }).where("endpointKey", "=", endpointKey).execute();
    return { given: keys.length, cancelled };
  },

  /** Ends, as succeeded, the deliveries of one answer that are still pending. */
  async acknowledge(
    session: Session,
    { stretch, consumer, keys }: Acknowledgement,
  ): Promise<Array<{ attempt: AttemptRecord; message: ListedMessage }>> {
    const { db, oneOf } = session;
    const { endpointKey } = stretch;
    // While the head is held, no resent delivery can get a new position between the two statements below.
    await db.selectFrom("pullHeads").select("position").where("endpointKey", "=", endpointKey).forShare().execute();
    if (consumer !== undefined) await moveConsumer(session, { endpointKey, name: consumer, position: stretch.to });
    const messages = await messagesOf(session, stretch, Math.min(keys.length, LIMITS.pageSize));
    const messageKeys = messages.map(({ key }) => key);
    const ended = await db
      .deleteFrom("queue")
      .where("endpointKey", "=", endpointKey)
      .where(oneOf("messageKey", messageKeys))
      .where(sql`due_at + 0`, "=", POSITIONED)
      .returning(["messageKey", "manual"])
      .execute();
    if (ended.length === 0) return [];
    const deliveries = new Map(ended.map((delivery) => [delivery.messageKey, delivery]));
    const response = Buffer.from(consumer === undefined ? "Acknowledged" : `Acknowledged by ${consumer}`);
    const success = { url: "", statusCode: 200, durationMs: 0, cause: null, outcome: OUTCOME.succeeded, response };
    const acknowledged = messages.flatMap((message, index) => {
      const delivery = deliveries.get(message.key);
      return delivery ? [{ message, attempt: { ...success, ...delivery, endpointKey, key: keys[index] as Key } }] : [];
    });
    await db
      .insertInto("attempts")
      .values(acknowledged.map(({ attempt }) => attempt))
      .execute();
    return acknowledged;
  },
};

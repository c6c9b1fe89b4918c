import { type SelectQueryBuilder, sql } from "kysely";
import type { EndedAt } from "../../model/events.ts";
import { type Key, keyAt, timeOfKey } from "../../model/ids.ts";
import { OUTCOME } from "../../model/records.ts";
import { DAY } from "../../model/units.ts";
import type { KeptRecord } from "../schema/retention.ts";
import type { Session } from "../session.ts";
import type { Tables } from "../tables.ts";
import { type Place, placesOf } from "./dead-letters.ts";
import { endedAs } from "./history.ts";
import {
  endPending,
  keysOf,
  MESSAGES_PER_SLICE,
  type Pending,
  REMOVABLE,
  type Removable,
  removeMessages,
  sliceOf,
} from "./removal.ts";

export interface Aging {
  period: number;
  /** A new key, which dates the deliveries that become dead letters. */
  key: Key;
}

export interface DeadLetterCount {
  app: Place["app"];
  endpoint: Omit<Place, "app">;
  count: number;
}

/** `deadKey` is the newest dead letter that an alert, a whole period ago, told of. */
type Aged = Removable & { deadKey: Key | null };

/** It has waited since before `cutoff` for a person or a consumer, and not for its turn or its next retry. */
function isHeld({ endpoint, messageKey, owner, dueAt, since, failures }: Pending, cutoff: number): boolean {
  const scheduledFor = failures === 0 ? dueAt : 0;
  if (owner !== null || Math.max(timeOfKey(messageKey), since ?? 0, scheduledFor) >= cutoff) return false;
  return endpoint.paused === 1 || endpoint.unverified === 1 || (endpoint.kind !== "http" && dueAt < cutoff);
}

/** A deleted endpoint's dead letters cannot be replayed, so they keep nothing back. */
function deadLettersOf(
  { db, oneOf }: Session,
  keys: Key[],
): SelectQueryBuilder<Tables, "attempts" | "endpoints", object> {
  return db
    .selectFrom("attempts")
    .crossJoin("endpoints")
    .where(sql`endpoint_key + 0`, "=", sql.ref("endpoints.key"))
    .where(oneOf("messageKey", keys))
    .where(endedAs(OUTCOME.dead))
    .where("deletedAt", "is", null);
}

async function newestDeadLetters(session: Session, keys: Key[]): Promise<Map<Key, Key>> {
  const rows = await deadLettersOf(session, keys)
    .select(({ fn }) => ["messageKey" as const, fn.max("attempts.key").as("key")])
    .groupBy("messageKey")
    .execute();
  return new Map(rows.map(({ messageKey, key }) => [messageKey, key]));
}

/** Deletes or keeps back a slice of messages that are past their age. */
async function age(
  session: Session,
  candidates: Aged[],
  { period, key }: Aging,
): Promise<{ done: Aged[]; ended: EndedAt[] }> {
  if (candidates.length === 0) return { done: [], ended: [] };
  const { db, now } = session;
  // Read on both sides of the queue, so that a delivery which is dying or being replayed is seen in one of them.
  const deadBefore = await newestDeadLetters(session, keysOf(candidates));
  const { messages, pending } = await sliceOf(session, candidates);
  const held = pending.filter((delivery) => isHeld(delivery, now - period));
  const ended = await endPending(session, held, { key, outcome: OUTCOME.dead, cause: "expired" });
  const dead = await newestDeadLetters(session, keysOf(messages));
  const going = new Set(pending.filter((delivery) => !isHeld(delivery, now - period)).map((row) => row.messageKey));
  const kept: KeptRecord[] = [];
  const finished: Aged[] = [];
  for (const message of messages) {
    const messageKey = message.key;
    const deadKey = dead.get(messageKey) ?? deadBefore.get(messageKey);
    if (going.has(messageKey)) kept.push({ messageKey, reviewAt: now + Math.min(period, DAY), deadKey: null });
    else if (deadKey && deadKey > (message.deadKey ?? 0n)) kept.push({ messageKey, reviewAt: null, deadKey });
    else finished.push(message);
  }
  if (kept.length > 0) {
    const renewed = { reviewAt: sql<number>`excluded.review_at`, deadKey: sql<Key>`excluded.dead_key` };
    await db
      .insertInto("keptMessages")
      .values(kept)
      .onConflict((conflict) => conflict.column("messageKey").doUpdateSet(renewed))
      .execute();
  }
  await removeMessages(session, finished);
  return { done: messages, ended };
}

async function unannounced({ db }: Session, after: Key): Promise<Key[]> {
  const kept = db.selectFrom("keptMessages").select("messageKey as key").where("reviewAt", "is", null);
  return keysOf(await kept.where("messageKey", ">", after).orderBy("messageKey").limit(MESSAGES_PER_SLICE).execute());
}

export const retentionReads = {
  /** Counts a slice of the dead letters that wait for their alert. `last` is where to go on. */
  async countUnannounced(session: Session, after: Key): Promise<{ groups: DeadLetterCount[]; last: Key | undefined }> {
    const keys = await unannounced(session, after);
    if (keys.length === 0) return { groups: [], last: undefined };
    const counts = await deadLettersOf(session, keys)
      .select(["endpointKey", session.db.fn.countAll<number>().as("count")])
      .groupBy("endpointKey")
      .execute();
    const places = await placesOf(
      session,
      counts.map(({ endpointKey }) => endpointKey),
    );
    const groups = counts.flatMap(({ endpointKey, count }) => {
      const place = places.get(endpointKey);
      return place ? [{ app: place.app, endpoint: place, count }] : [];
    });
    return { groups, last: keys.at(-1) };
  },
};

export const retentionWrites = {
  /** Ages a slice of the messages with keys after `after` and before `before`. `last` is where to go on. */
  async ageMessages(
    session: Session,
    { after, before, ...aging }: Aging & { after: Key; before: Key },
  ): Promise<{ last: Key | undefined; ended: EndedAt[] }> {
    const { db } = session;
    const kept = sql<number | null>`(select 1 from ${sql.table("keptMessages")} where message_key = key)`;
    const next = await db
      .selectFrom("messages")
      .select([...REMOVABLE, kept.as("kept"), sql<null>`null`.as("deadKey")])
      .where("key", ">", after)
      .where("key", "<", before)
      .orderBy("key")
      .limit(MESSAGES_PER_SLICE)
      .execute();
    const candidates = next.filter((message) => !message.kept);
    const { done, ended } = await age(session, candidates, aging);
    const last = (done.length < candidates.length ? done : next).at(-1)?.key;
    // An attempt that was in flight can be recorded after its message has gone.
    await db
      .deleteFrom("attempts")
      .where("messageKey", ">", after)
      .where("messageKey", "<", last ?? before)
      .where(sql`(select 1 from ${sql.table("messages")} where key = message_key)`, "is", null)
      .execute();
    return { last, ended };
  },

  /** Looks again at a slice of the messages that were kept back and whose time has come. */
  async reviewKept(session: Session, aging: Aging): Promise<{ more: boolean; ended: EndedAt[] }> {
    const due = await session.db
      .selectFrom("keptMessages")
      .innerJoin("messages", "messages.key", "keptMessages.messageKey")
      .select([...REMOVABLE, "deadKey"])
      .where("reviewAt", "<=", session.now)
      .orderBy("reviewAt")
      .orderBy("messageKey")
      .limit(MESSAGES_PER_SLICE)
      .execute();
    return { more: due.length > 0, ended: (await age(session, due, aging)).ended };
  },

  /** Starts the last period of a slice of the dead letters whose alert has been raised. Returns where to go on. */
  async markAnnounced(
    session: Session,
    { after, removeAt }: { after: Key; removeAt: number },
  ): Promise<Key | undefined> {
    const keys = await unannounced(session, after);
    await session.db
      .updateTable("keptMessages")
      .set({ reviewAt: removeAt })
      .where(session.oneOf("messageKey", keys))
      .execute();
    return keys.at(-1);
  },

  /** Deletes a slice of the old rejected outbox rows and of the idle rate limits. Returns whether there were any. */
  async removeLeftovers({ db, now }: Session, period: number): Promise<boolean> {
    const rejected = db.selectFrom("outbox").select("position").where("rejection", "is not", null);
    const old = rejected.where((where) =>
      where.or([where("key", "<", keyAt(now - period)), where("payloadExpiresAt", "<=", now)]),
    );
    const idle = db.selectFrom("allowances").select("name").where("fullAt", "<", now).limit(MESSAGES_PER_SLICE);
    const removed = [
      await db.deleteFrom("outbox").where("position", "in", old.limit(MESSAGES_PER_SLICE)).executeTakeFirst(),
      await db.deleteFrom("allowances").where("name", "in", idle).where("fullAt", "<", now).executeTakeFirst(),
    ];
    return removed.some(({ numDeletedRows }) => numDeletedRows > 0);
  },
};

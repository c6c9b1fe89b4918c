import { sql } from "kysely";
import type { EndedAt } from "../../model/events.ts";
import type { AttemptAddress, Key } from "../../model/ids.ts";
import { OUTCOME } from "../../model/records.ts";
import { HOUR } from "../../model/units.ts";
import type { Session } from "../session.ts";
import { probeAtOnce } from "./deliveries.ts";
import {
  endPending,
  keysOf,
  MESSAGES_PER_SLICE,
  REMOVABLE,
  type Removable,
  removePayloads,
  sliceOf,
} from "./removal.ts";

export interface Expunged {
  /** The last message dealt with, unless there was none. */
  last: Key | undefined;
  count: number;
  /** How many of those still had their payload. */
  purged: number;
  ended: EndedAt[];
}

/** How long an expired payload that a pending delivery needs is left alone. */
const REPRIEVE = HOUR;

/** Expunges a slice of the candidates. `key` dates the ending of their pending deliveries. */
async function expunge(session: Session, candidates: Removable[], key: Key): Promise<Expunged> {
  const { db, oneOf } = session;
  const { messages, pending } = await sliceOf(session, candidates);
  const ended = await endPending(session, pending, { key, outcome: OUTCOME.cancelled, cause: "expunged" });
  await removePayloads(session, keysOf(messages));
  for (const endpoint of new Set(pending.map(({ endpoint }) => endpoint))) {
    const deliveries = pending.filter((delivery) => delivery.endpoint === endpoint);
    if (endpoint.kind === "pull") {
      const cancelled = deliveries.map(({ messageKey }) => messageKey);
      const positions = db.deleteFrom("pullPositions").where(sql`endpoint_key + 0`, "=", endpoint.key);
      await positions.where(oneOf("messageKey", cancelled)).execute();
    }
    // A lane has the payload in memory, and lets go of what it holds when it starts afresh.
    if (deliveries.some(({ owner }) => owner !== null)) await probeAtOnce(session, endpoint.key);
  }
  const purged = messages.filter(({ size }) => size !== null).length;
  return { last: messages.at(-1)?.key, count: messages.length, purged, ended };
}

/** Expunges a slice of an application's messages with keys after `after` and before `before`. */
export async function expungeRange(
  session: Session,
  { appKey, after, before, key }: { appKey: number; after: Key; before: Key; key: Key },
): Promise<Expunged> {
  const { db } = session;
  const candidates = await db
    .selectFrom("messages")
    .select(REMOVABLE)
    .where("appKey", "=", appKey)
    .where("key", ">", after)
    .where("key", "<", before)
    .orderBy("key")
    .limit(MESSAGES_PER_SLICE)
    .execute();
  if (candidates.length > 0) return expunge(session, candidates, key);
  const { numUpdatedRows } = await db
    .updateTable("outbox")
    .set({ payload: sql`null` })
    .where("rejection", "is not", null)
    .where("appKey", "=", appKey)
    .where("key", "<", before)
    .where("payload", "is not", null)
    .executeTakeFirst();
  return { last: undefined, count: 0, purged: Number(numUpdatedRows), ended: [] };
}

export const expungeWrites = {
  async expungeMessages(session: Session, { keys, key }: { keys: Key[]; key: Key }): Promise<Expunged> {
    const messages = session.db.selectFrom("messages").select(REMOVABLE).where(session.oneOf("key", keys));
    return expunge(session, await messages.orderBy("key").execute(), key);
  },

  async expungeAttempt({ db }: Session, { key, messageKey, endpointKey }: AttemptAddress): Promise<void> {
    await db
      .updateTable("attempts")
      .set({ response: null })
      .where("messageKey", "=", messageKey)
      .where("endpointKey", "=", endpointKey)
      .where("key", "=", key)
      .execute();
  },

  /** Removes a slice of the payloads whose own retention is over. Returns whether there were any. */
  async expirePayloads(session: Session, _: null): Promise<boolean> {
    const { db, now, oneOf } = session;
    const candidates = await db
      .selectFrom("messages")
      .select(REMOVABLE)
      .where("payloadExpiresAt", "<=", now)
      .orderBy("payloadExpiresAt")
      .limit(MESSAGES_PER_SLICE)
      .execute();
    const { messages, pending } = await sliceOf(session, candidates);
    const needed = new Set(pending.map(({ messageKey }) => messageKey));
    if (needed.size > 0) {
      const later = db.updateTable("messages").set({ payloadExpiresAt: now + REPRIEVE });
      await later.where(oneOf("key", [...needed])).execute();
    }
    await removePayloads(
      session,
      keysOf(messages).filter((key) => !needed.has(key)),
    );
    return candidates.length > 0;
  },
};

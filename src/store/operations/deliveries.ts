import { type RawBuilder, sql } from "kysely";
import type { FailureCause } from "../../model/failure.ts";
import { type Key, keyAt, LAST_KEY } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { closedAs, type Flag, OUTCOME, type Outcome } from "../../model/records.ts";
import type { Session } from "../session.ts";
import { atEndpoint } from "./history.ts";
import { revise } from "./installation.ts";

/** How deliveries end without an attempt. */
export interface Ending {
  endpointKey: number;
  /** A new key, which dates the ending. */
  key: Key;
  outcome: Outcome;
  cause: FailureCause;
}

export interface Ended {
  outcome: Outcome;
  cause: FailureCause;
  count: number;
}

interface Revival {
  endpointKey: number;
  messageKeys: Key[];
  /** Whether somebody asked for it. Then a delivery that is still pending starts over too. */
  manual: Flag;
}

/** Moves deliveries from the queue into history. Returns how many were still pending. */
export async function endDeliveries({ db, oneOf }: Session, ending: Ending, messageKeys: Key[]): Promise<number> {
  if (messageKeys.length === 0) return 0;
  const ended = await db
    .deleteFrom("queue")
    .where("endpointKey", "=", ending.endpointKey)
    .where(oneOf("messageKey", messageKeys))
    .returning(["messageKey", "manual"])
    .execute();
  if (ended.length === 0) return 0;
  const deadType = (key: Key): RawBuilder<string> | null =>
    ending.outcome === OUTCOME.dead ? sql`(select event_type from ${sql.table("messages")} where key = ${key})` : null;
  await db
    .insertInto("attempts")
    .values(
      ended.map((delivery) => ({
        ...ending,
        ...delivery,
        statusCode: 0,
        durationMs: 0,
        deadType: deadType(delivery.messageKey),
      })),
    )
    .execute();
  return ended.length;
}

/** Ends a slice of an endpoint's backlog: all of it, or what has been owed since before a time. */
export async function endBacklog(session: Session, ending: Ending & { owedBefore?: number }): Promise<Ended> {
  const { owedBefore, ...rest } = ending;
  let query = session.db
    .selectFrom("queue")
    .select("messageKey")
    .where("endpointKey", "=", ending.endpointKey)
    .where("owner", "is", null);
  if (owedBefore !== undefined) {
    query = query.where("messageKey", "<", keyAt(owedBefore)).where(sql`coalesce(since, 0)`, "<", owedBefore);
    // A scheduled message is not owed before its time.
    query = query.where((where) => where.or([where("failures", ">", 0), where("dueAt", "<", owedBefore)]));
  }
  const rows = await query.orderBy("messageKey").limit(LIMITS.endingsPerWrite).forUpdate().skipLocked().execute();
  const keys = rows.map(({ messageKey }) => messageKey);
  return { outcome: ending.outcome, cause: ending.cause, count: await endDeliveries(session, rest, keys) };
}

/** A deleted endpoint's deliveries are cancelled. A disabled one's become dead letters, which a recovery can send. */
export async function closeDeliveries(
  session: Session,
  { endpointKey, key }: { endpointKey: number; key: Key },
): Promise<Ended | undefined> {
  const endpoint = await session.db
    .selectFrom("endpoints")
    .select(["deletedAt", "disabledReason"])
    .where("key", "=", endpointKey)
    .executeTakeFirst();
  const cause = closedAs(endpoint);
  if (!cause) return undefined;
  return endBacklog(session, {
    endpointKey,
    key,
    outcome: cause === "deleted" ? OUTCOME.cancelled : OUTCOME.dead,
    cause,
  });
}

/** Gives a place in the order, by age and ahead of what was accepted in order, to the deliveries that have none. */
export async function orderUnordered({ db, oneOf }: Session, endpointKey: number, among?: Key[]): Promise<boolean> {
  const resource = sql<string>`coalesce((select resource_id from ${sql.table("messages")}
    where key = ${sql.ref("queue.messageKey")}), '')`;
  const { numUpdatedRows } = await db
    .updateTable("queue")
    .set({ orderKey: resource, position: sql`message_key - ${LAST_KEY}` })
    .where("endpointKey", "=", endpointKey)
    .where("orderKey", "is", null)
    .$if(among !== undefined, (query) => query.where(oneOf("messageKey", among ?? [])))
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Makes deliveries pending, with their whole schedule ahead. Returns how many it changed. */
export async function reviveDeliveries(session: Session, revival: Revival): Promise<number> {
  const { db, now, oneOf } = session;
  const { endpointKey, messageKeys, manual } = revival;
  if (messageKeys.length === 0) return 0;
  const afresh = { owner: null, dueAt: now, since: now, failures: 0, manual };
  const revived = await db
    .insertInto("queue")
    .values(messageKeys.map((messageKey) => ({ endpointKey, messageKey, ...afresh })))
    .onConflict((conflict) =>
      manual ? conflict.columns(["endpointKey", "messageKey"]).doUpdateSet(afresh) : conflict.doNothing(),
    )
    .returning("messageKey")
    .execute();
  const keys = revived.map(({ messageKey }) => messageKey);
  // After the insert, which waits for a result that is ending the same delivery right now.
  await db
    .updateTable("attempts")
    .set({ outcome: null })
    .where(oneOf("messageKey", keys))
    .where(atEndpoint(endpointKey))
    .where("outcome", "is not", null)
    .execute();
  const endpoint = await db.selectFrom("endpoints").select("ordered").where("key", "=", endpointKey).executeTakeFirst();
  if (endpoint?.ordered) await orderUnordered(session, endpointKey, keys);
  return keys.length;
}

/** Asks the endpoint's lanes, on every node, to close their breakers and try at once. */
export async function probeAtOnce(session: Session, endpointKey: number): Promise<void> {
  const endpoint = await session.db
    .updateTable("endpoints")
    .set({ restarts: sql`restarts + 1` })
    .where("key", "=", endpointKey)
    .returning("appKey")
    .executeTakeFirst();
  if (endpoint) await revise(session, endpoint.appKey);
}

export const deliveryWrites = {
  endBacklog,
  closeDeliveries,

  async resendDelivery(
    session: Session,
    { endpointKey, messageKey }: { endpointKey: number; messageKey: Key },
  ): Promise<void> {
    await reviveDeliveries(session, { endpointKey, messageKeys: [messageKey], manual: 1 });
    await probeAtOnce(session, endpointKey);
  },
};

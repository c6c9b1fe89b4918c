import { sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import { MIB } from "../../model/units.ts";
import type { Session } from "../session.ts";
import type { OutboxRecord } from "../tables.ts";
import { fitting, type Listing, type Range, ranged } from "./paging.ts";

const RELAY_BYTES = 16 * MIB;

/** One application's rows, up to and including this position. */
export interface OutboxMark {
  appKey: number;
  position: number;
}

async function readOutbox(
  { db, oneOf }: Session,
  rows: Array<{ position: number; size: number }>,
): Promise<OutboxRecord[]> {
  if (rows.length === 0) return [];
  const positions = fitting(rows, RELAY_BYTES).map(({ position }) => position);
  return db.selectFrom("outbox").selectAll().where(oneOf("position", positions)).orderBy("position").execute();
}

const SIZES = ["position", sql<number>`length(payload)`.as("size")] as const;

export const outboxReads = {
  /** The oldest rows that wait. There is no cursor, so a transaction that commits late is never skipped. */
  async peekOutbox(session: Session, { limit, only }: { limit: number; only?: OutboxMark }): Promise<OutboxRecord[]> {
    let waiting = session.db.selectFrom("outbox").select(SIZES).where("rejection", "is", null);
    if (only) waiting = waiting.where("appKey", "=", only.appKey).where("position", "<=", only.position);
    return readOutbox(session, await waiting.orderBy("position").limit(limit).execute());
  },

  /** The position of the last row that waits, for each application that has one. */
  newestInOutbox({ db }: Session, _: null): Promise<OutboxMark[]> {
    return db
      .selectFrom("outbox")
      .select(({ fn }) => ["appKey", fn.max("position").as("position")])
      .where("rejection", "is", null)
      .groupBy("appKey")
      .execute();
  },

  async listRejections(session: Session, query: Range<number> & { appKey: number }): Promise<Listing<OutboxRecord>> {
    const rejected = session.db
      .selectFrom("outbox")
      .select(SIZES)
      .where("rejection", "is not", null)
      .where("appKey", "=", query.appKey);
    const sizes = await ranged(rejected, "position", query).execute();
    const rows = await readOutbox(session, sizes);
    return { rows: query.descending ? rows.reverse() : rows, cut: rows.length < sizes.length };
  },

  /** Whether any node delivers, and the oldest thing that waits for one. */
  async findUnattended(
    { db, leaseClock }: Session,
    silence: number,
  ): Promise<{ attended: boolean; waiting: Key | undefined }> {
    const node = await db
      .selectFrom("nodes")
      .select("owner")
      .where("heartbeatAt", ">", sql<number>`${leaseClock} - ${silence}`)
      .limit(1)
      .executeTakeFirst();
    if (node) return { attended: true, waiting: undefined };
    const waiting =
      (await db.selectFrom("outbox").select("key").where("rejection", "is", null).limit(1).executeTakeFirst()) ??
      (await db.selectFrom("queue").select("messageKey as key").limit(1).executeTakeFirst());
    return { attended: false, waiting: waiting?.key };
  },
};

export const outboxWrites = {
  /**
   * A row stays, payload and all, until retention or its payload's expiry, so that what a transaction committed can be
   * seen. Returns the positions of those that no other node rejected first.
   */
  async rejectOutboxRows({ db }: Session, rejections: Array<{ position: number; reason: string }>): Promise<number[]> {
    const rejected: number[] = [];
    for (const { position, reason } of rejections) {
      const waiting = db.updateTable("outbox").where("position", "=", position).where("rejection", "is", null);
      if (await waiting.set({ rejection: reason }).returning("position").executeTakeFirst()) rejected.push(position);
    }
    return rejected;
  },
};

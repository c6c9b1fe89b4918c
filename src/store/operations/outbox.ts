import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import { MIB } from "../../model/units.ts";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";
import type { OutboxRecord, Tables } from "../tables.ts";
import { fitting, type Listing, type Range, ranged } from "./paging.ts";

const RELAY_BYTES = 16 * MIB;

/** One application's rows, up to and including this position. */
export interface OutboxMark {
  appKey: number;
  position: number;
}

const SIZES = ["position", sql<number>`length(payload)`.as("size")] as const;

function waitingRows(db: Session["db"]): SelectQueryBuilder<Tables, "outbox", object> {
  return db.selectFrom("outbox").where("rejection", "is", null);
}

const oldestRows = prepared(({ db }, { limit }: { limit: number }) =>
  waitingRows(db).select(SIZES).orderBy("position").limit(limit),
);

const rowsAt = prepared(({ db, oneOf }, { positions }: { positions: number[] }) =>
  db.selectFrom("outbox").selectAll().where(oneOf("position", positions)).orderBy("position"),
);

/** One index hop for each application. */
const newestRows = prepared(() => {
  const last = (column: string, condition: RawBuilder<unknown>): RawBuilder<number> =>
    sql`(select ${sql.ref(column)} from ${sql.table("outbox")} where rejection is null and ${condition}
      order by app_key desc, position desc limit 1)`;
  return sql<OutboxMark>`
    with recursive apps (key) as (
      select ${last("appKey", sql`app_key > 0`)}
      union all
      select ${last("appKey", sql`app_key < apps.key`)} from apps where key is not null
    )
    select key as app_key, ${last("position", sql`app_key = apps.key`)} as position from apps where key is not null`;
});

async function readOutbox(session: Session, rows: Array<{ position: number; size: number }>): Promise<OutboxRecord[]> {
  if (rows.length === 0) return [];
  return rowsAt(session, { positions: fitting(rows, RELAY_BYTES).map(({ position }) => position) });
}

export const outboxReads = {
  /** The oldest rows that wait. There is no cursor, so a transaction that commits late is never skipped. */
  async peekOutbox(session: Session, { limit, only }: { limit: number; only?: OutboxMark }): Promise<OutboxRecord[]> {
    if (!only) return readOutbox(session, await oldestRows(session, { limit }));
    const marked = waitingRows(session.db).where("appKey", "=", only.appKey).where("position", "<=", only.position);
    return readOutbox(session, await marked.select(SIZES).orderBy("position").limit(limit).execute());
  },

  /** The position of the last row that waits, for each application that has one. */
  newestInOutbox(session: Session, _: null): Promise<OutboxMark[]> {
    return newestRows(session, {});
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
      (await waitingRows(db).select("key").limit(1).executeTakeFirst()) ??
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

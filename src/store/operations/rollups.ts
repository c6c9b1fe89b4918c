import { sql } from "kysely";
import { KEY_EPOCH, type Key, keyAt } from "../../model/ids.ts";
import { PEAKS, type RollupRecord, SUMS, type Subject } from "../schema/rollups.ts";
import type { Session } from "../session.ts";
import { endpointKeysOf } from "./subjects.ts";

/** One endpoint's part of a slice of the queue. */
export interface BacklogShare {
  endpointKey: number;
  appKey: number | null;
  size: number;
  /** When the oldest of them became owed: at its acceptance, its scheduled time or its replay. */
  owedSince: number;
  lastKey: Key;
}

export interface BacklogSlice {
  limit: number;
  after?: Pick<BacklogShare, "endpointKey" | "lastKey">;
}

const PRIMARY_KEY = ["span", "start", "appKey", "endpointKey"] as const;
const KEYS_PER_MS = keyAt(KEY_EPOCH + 1);
const OWED_SINCE = sql<number>`case when since is not null then since when failures = 0 and due_at > 0 then due_at
  else message_key / ${sql.lit(KEYS_PER_MS)} + ${sql.lit(KEY_EPOCH)} end`;

export const rollupReads = {
  readRollups({ db, oneOf }: Session, query: Subject & { span: number; starts: number[] }): Promise<RollupRecord[]> {
    return db
      .selectFrom("rollups")
      .selectAll()
      .where("span", "=", query.span)
      .where(oneOf("start", query.starts))
      .where("appKey", "=", query.appKey)
      .where("endpointKey", "=", query.endpointKey)
      .execute();
  },

  async sliceBacklog(session: Session, { limit, after, ...subject }: Subject & BacklogSlice): Promise<BacklogShare[]> {
    const { db, oneOf } = session;
    const endpointKeys = await endpointKeysOf(session, subject);
    let slice = db.selectFrom("queue").select(["endpointKey", "messageKey", OWED_SINCE.as("owedSince")]);
    if (endpointKeys) slice = slice.where(oneOf("endpointKey", endpointKeys));
    if (after)
      slice = slice.where(sql<boolean>`(endpoint_key, message_key) > (${after.endpointKey}, ${after.lastKey})`);
    return db
      .selectFrom(slice.orderBy("endpointKey").orderBy("messageKey").limit(limit).as("slice"))
      .select(({ fn, selectFrom }) => [
        "endpointKey",
        selectFrom("endpoints").select("appKey").whereRef("key", "=", "slice.endpointKey").as("appKey"),
        fn.countAll<number>().as("size"),
        fn.min("owedSince").as("owedSince"),
        fn.max("messageKey").as("lastKey"),
      ])
      .groupBy("endpointKey")
      .orderBy("endpointKey")
      .execute();
  },

  /** The start of the oldest rollup of a span. */
  async oldestRollup({ db }: Session, span: number): Promise<number | undefined> {
    const rollups = db.selectFrom("rollups").select("start").where("span", "=", span);
    return (await rollups.orderBy("start").limit(1).executeTakeFirst())?.start;
  },
};

export const rollupWrites = {
  /** No two rows may have one key. They are sorted, so that two nodes wait for each other in one order. */
  async addRollups({ db }: Session, rows: RollupRecord[]): Promise<void> {
    const stored = (name: string): unknown => sql.ref(`rollups.${name}`);
    const given = (name: string): unknown => sql.ref(`excluded.${name}`);
    const merged = Object.fromEntries([
      ...SUMS.map((name) => [name, sql`${stored(name)} + ${given(name)}`]),
      ...PEAKS.map((name) => [
        name,
        sql`case when ${stored(name)} > ${given(name)} then ${stored(name)} else ${given(name)} end`,
      ]),
    ]);
    const sorted = rows.toSorted(
      (a, b) => a.span - b.span || a.start - b.start || a.appKey - b.appKey || a.endpointKey - b.endpointKey,
    );
    await db
      .insertInto("rollups")
      .values(sorted)
      .onConflict((conflict) => conflict.columns(PRIMARY_KEY).doUpdateSet(merged))
      .execute();
  },

  /** Deletes a slice of the rollups that begin at one time. */
  async expireRollups({ db }: Session, query: { span: number; start: number; limit: number }): Promise<void> {
    const { span, start, limit } = query;
    const step = sql<boolean>`span = ${span} and start = ${start}`;
    const slice = db.selectFrom("rollups").select("appKey").where(step).orderBy("appKey").limit(limit);
    const last = db.selectFrom(slice.as("slice")).select(({ fn }) => fn.max("slice.appKey").as("appKey"));
    await db.deleteFrom("rollups").where(step).where("appKey", "<=", last).execute();
  },
};

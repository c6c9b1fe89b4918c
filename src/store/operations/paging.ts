import { type SelectQueryBuilder, sql } from "kysely";
import type { Session } from "../session.ts";

/** A stretch of an ordered list. Callers ask for one row more than they show, to learn whether the list goes on. */
export interface Range<Cursor> {
  limit: number;
  descending: boolean;
  /** Rows come strictly after this one, in the direction of reading. */
  past?: Cursor;
}

export interface Listing<Row> {
  rows: Row[];
  /** The page ended early, because its payloads were large. */
  cut: boolean;
}

export function ranged<Database, Table extends keyof Database, Row>(
  query: SelectQueryBuilder<Database, Table, Row>,
  column: string,
  { limit, descending, past }: Range<string | number | bigint>,
): SelectQueryBuilder<Database, Table, Row> {
  const rest = past === undefined ? query : query.where(sql.ref(column), descending ? "<" : ">", past);
  return rest.orderBy(sql.ref(column), descending ? "desc" : "asc").limit(limit);
}

export async function countUpTo<Database, Table extends keyof Database>(
  { db }: Session,
  limit: number,
  rows: SelectQueryBuilder<Database, Table, object>,
): Promise<number> {
  const found = rows.select(sql`1`.as("one")).limit(limit).as("found");
  return (await db.selectFrom(found).select(db.fn.countAll<number>().as("count")).executeTakeFirstOrThrow()).count;
}

/** The longest run from the start, of at least one row, whose sizes fit. */
export function fitting<Row extends { size: number | null }>(rows: Row[], bytes: number): Row[] {
  let used = 0;
  const over = rows.findIndex((row) => {
    used += row.size ?? 0;
    return used > bytes;
  });
  return over < 0 ? rows : rows.slice(0, Math.max(1, over));
}

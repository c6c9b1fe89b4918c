import { sql } from "kysely";
import { badRequest, editConflict, notFound } from "../../model/errors.ts";
import type { Key } from "../../model/ids.ts";
import type { ApplicationRecord } from "../../model/records.ts";
import type { ReconciliationRecord, RejectionRecord, SourceCount } from "../schema/receiving.ts";
import type { Session } from "../session.ts";
import { type ApplicationFields, applicationWrites } from "./applications.ts";
import { type ListedMessage, MESSAGE_FACTS, type TimeWindow, within, withPayloads } from "./messages.ts";
import { type Listing, type Range, ranged } from "./paging.ts";
import { endpointsOf } from "./subjects.ts";

const REJECTIONS_KEPT = 100;
/** One page of unhandled events looks at no more than this many. */
const UNHANDLED_SCAN = 20_000;

export interface Tally {
  appKey: number;
  counts: SourceCount[];
  sample: RejectionRecord[];
}

export interface SourceUpdate {
  before: ApplicationRecord;
  fields: Partial<ApplicationFields>;
  /** Raised by the write itself, so that a repeated request still gets its first answer. */
  refusal?: string;
}

function readCounts({ db }: Session, appKey: number): Promise<SourceCount[]> {
  return db.selectFrom("sourceCounts").selectAll().where("appKey", "=", appKey).orderBy("name").execute();
}

export const sourceReads = {
  async readRejections(session: Session, appKey: number): Promise<Omit<Tally, "appKey">> {
    const rejections = session.db.selectFrom("rejections").selectAll().where("appKey", "=", appKey);
    const sample = await rejections.orderBy("key", "desc").limit(REJECTIONS_KEPT).execute();
    return { sample, counts: await readCounts(session, appKey) };
  },

  async readSourceStats(
    session: Session,
    appKey: number,
  ): Promise<{ counts: SourceCount[]; superseded: number; reconciliations: ReconciliationRecord[] }> {
    const { db } = session;
    const { superseded } = await db
      .selectFrom("marks")
      .select(db.fn.countAll<number>().as("superseded"))
      .where("appKey", "=", appKey)
      .where("superseded", "=", sql.lit(1))
      .executeTakeFirstOrThrow();
    const reconciliations = db.selectFrom("reconciliations").selectAll().where("appKey", "=", appKey).orderBy("name");
    return { counts: await readCounts(session, appKey), superseded, reconciliations: await reconciliations.execute() };
  },

  /** Events that were never owed to any endpoint. `scannedTo` is set when the search stopped short of the end. */
  async listUnhandled(
    session: Session,
    query: Range<Key> & TimeWindow & { appKey: number; withContent: boolean },
  ): Promise<Listing<ListedMessage> & { scannedTo: Key | undefined }> {
    const { db } = session;
    const all = db.selectFrom("messages").where("appKey", "=", query.appKey).where(within("messages.key", query));
    const edge = await ranged(all.select("key"), "messages.key", { ...query, limit: 1 })
      .offset(UNHANDLED_SCAN)
      .executeTakeFirst();
    const endpoints = endpointsOf(session, query.appKey);
    const message = sql.ref<Key>("messages.key");
    const attempts = db.selectFrom("attempts").select("messageKey").where("messageKey", "=", message);
    const owed = db.selectFrom("queue").select("messageKey").where("endpointKey", "in", endpoints);
    const unhandled = all
      .select(MESSAGE_FACTS)
      .$if(edge !== undefined, (rows) => rows.where("key", query.descending ? ">=" : "<=", edge?.key as Key))
      .where(({ not, exists }) => not(exists(attempts)))
      .where(({ not, exists }) => not(exists(owed.where("messageKey", "=", message))));
    const rows = await ranged(unhandled, "messages.key", query).execute();
    const listing = await withPayloads(session, rows, query.withContent);
    return { ...listing, scannedTo: listing.cut || rows.length === query.limit ? undefined : edge?.key };
  },
};

export const sourceWrites = {
  /** Refuses when the source is no longer what `fields` were worked out from. */
  async updateSource(session: Session, { before, fields, refusal }: SourceUpdate): Promise<ApplicationRecord> {
    const { key } = before;
    const sources = session.db.selectFrom("applications").selectAll().where("key", "=", key);
    const stored = await sources.forUpdate().executeTakeFirst();
    if (stored?.deletedAt !== null) throw notFound("Source");
    if (stored.secrets !== before.secrets || stored.config !== before.config || stored.updatedAt !== before.updatedAt) {
      throw editConflict("The source");
    }
    if (refusal) throw badRequest(refusal, "too_many_rotations");
    return applicationWrites.updateApplication(session, { key, kind: "source", fields });
  },

  async saveTally({ db }: Session, { appKey, counts, sample }: Tally): Promise<void> {
    const source = db.selectFrom("applications").select("key").where("key", "=", appKey);
    if (!(await source.where("deletedAt", "is", null).executeTakeFirst())) return;
    await db
      .insertInto("sourceCounts")
      .values(counts.toSorted((a, b) => (a.name < b.name ? -1 : 1)))
      .onConflict((conflict) =>
        conflict.columns(["appKey", "name"]).doUpdateSet(({ eb, ref }) => ({
          count: eb("sourceCounts.count", "+", ref("excluded.count")),
          lastAt: ref("excluded.lastAt"),
        })),
      )
      .execute();
    if (sample.length === 0) return;
    await db
      .insertInto("rejections")
      .values(sample)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const kept = db.selectFrom("rejections").select("key").where("appKey", "=", appKey).orderBy("key", "desc");
    await db
      .deleteFrom("rejections")
      .where("appKey", "=", appKey)
      .where("key", "<=", kept.limit(1).offset(REJECTIONS_KEPT))
      .execute();
  },
};

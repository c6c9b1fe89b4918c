import type { AuditKind, AuditRecord, SessionRecord } from "../../model/access.ts";
import type { Key } from "../../model/ids.ts";
import type { Session } from "../session.ts";
import { type Range, ranged } from "./paging.ts";

export interface AuditSelection extends Range<Key> {
  from: Key;
  before: Key;
  appKey: number | undefined;
  kind: AuditKind | undefined;
}

export const accessReads = {
  findSession({ db }: Session, hash: string): Promise<SessionRecord | undefined> {
    return db.selectFrom("sessions").selectAll().where("hash", "=", hash).executeTakeFirst();
  },

  listAudit({ db }: Session, query: AuditSelection): Promise<AuditRecord[]> {
    let entries = db.selectFrom("audit").selectAll().where("key", ">=", query.from).where("key", "<", query.before);
    if (query.appKey !== undefined) entries = entries.where("appKey", "=", query.appKey);
    if (query.kind !== undefined) entries = entries.where("kind", "=", query.kind);
    return ranged(entries, "key", query).execute();
  },
};

export const accessWrites = {
  async createSession({ db }: Session, record: SessionRecord): Promise<void> {
    await db.insertInto("sessions").values(record).execute();
  },

  async endSession({ db }: Session, hash: string): Promise<void> {
    await db.deleteFrom("sessions").where("hash", "=", hash).execute();
  },

  async recordAudit({ db }: Session, record: AuditRecord): Promise<void> {
    await db.insertInto("audit").values(record).execute();
  },

  /** Deletes up to `limit` each of expired tokens, expired sessions and old audit entries. True if more may be left. */
  async sweepAccess(
    { db, now }: Session,
    { auditBefore, limit }: { auditBefore: Key; limit: number },
  ): Promise<boolean> {
    const expired = (table: "tokens" | "sessions"): Promise<unknown[]> =>
      db
        .deleteFrom(table)
        .where("hash", "in", db.selectFrom(table).select("hash").where("expiresAt", "<=", now).limit(limit))
        .returning("hash")
        .execute();
    const old = db.selectFrom("audit").select("key").where("key", "<", auditBefore).orderBy("key").limit(limit);
    const deleted = [
      await expired("tokens"),
      await expired("sessions"),
      await db.deleteFrom("audit").where("key", "in", old).returning("key").execute(),
    ];
    return deleted.some((rows) => rows.length === limit);
  },
};

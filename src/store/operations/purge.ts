import { type RawBuilder, sql } from "kysely";
import type { EndedAt } from "../../model/events.ts";
import type { Key } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { OUTCOME } from "../../model/records.ts";
import { SCOPES } from "../../model/scopes.ts";
import type { Session } from "../session.ts";
import { revise } from "./installation.ts";
import { endPending, MESSAGES_PER_SLICE, REMOVABLE, removeEndpoints, removeMessages, sliceOf } from "./removal.ts";
import { endpointsOf } from "./subjects.ts";

export interface Purged {
  more: boolean;
  after: Key;
  ended: EndedAt[];
}

/** An attempt that was in flight at the deletion is still recorded, and its endpoint's row is how it is found. */
const GRACE = 2 * LIMITS.requestTimeout;
const ENDPOINTS_PER_SLICE = 200;
const ENDPOINTS_PER_SCAN = 2000;

/** Deletes a slice of what a deleted source holds beside its messages. True when nothing is left. */
async function deleteSourceRows({ db }: Session, appKey: number): Promise<boolean> {
  const slice = db.selectFrom("resourceVersions").select(["scope", "resource"]).where("appKey", "=", appKey);
  const { numDeletedRows } = await db
    .deleteFrom("resourceVersions")
    .where("appKey", "=", appKey)
    .where(sql<boolean>`(scope, resource) in ${slice.limit(MESSAGES_PER_SLICE)}`)
    .executeTakeFirst();
  if (numDeletedRows >= MESSAGES_PER_SLICE) return false;
  for (const table of ["rejections", "sourceCounts", "handlers", "reconciliations"] as const) {
    await db.deleteFrom(table).where("appKey", "=", appKey).execute();
  }
  return true;
}

/** Removes a slice of what a deleted application holds beside messages, and says whether there was any. */
async function removeBelongings(session: Session, appKey: number): Promise<boolean> {
  const { db } = session;
  const rejected = db.selectFrom("outbox").select("position").where("rejection", "is not", null);
  const rejections = await db
    .deleteFrom("outbox")
    .where("position", "in", rejected.where("appKey", "=", appKey).limit(MESSAGES_PER_SLICE))
    .executeTakeFirst();
  const tokens = await db
    .deleteFrom("tokens")
    .where("id", "in", db.selectFrom("tokens").select("id").where("appKey", "=", appKey).limit(MESSAGES_PER_SLICE))
    .executeTakeFirst();
  const ownTasks = db.selectFrom("tasks").select("key").where("appKey", "=", appKey).limit(MESSAGES_PER_SLICE);
  const tasks = await db.deleteFrom("tasks").where("key", "in", ownTasks).executeTakeFirst();
  const sourceRowsLeft = !(await deleteSourceRows(session, appKey));
  if (tokens.numDeletedRows > 0) await revise(session, SCOPES.tokens);
  return sourceRowsLeft || [rejections, tokens, tasks].some(({ numDeletedRows }) => numDeletedRows > 0);
}

export const purgeReads = {
  async nextDeletedApplication({ db }: Session, after: number): Promise<number | undefined> {
    const deleted = db.selectFrom("applications").where("deletedAt", "is not", null).where(sql`key + 0`, ">", after);
    const next = await deleted.select(sql<number | null>`min(key + 0)`.as("key")).executeTakeFirstOrThrow();
    return next.key ?? undefined;
  },

  /** Among the next endpoints by key, the deleted ones that nothing refers to. `last` is where to go on. */
  async findUnusedEndpoints(
    { db, now }: Session,
    after: number,
  ): Promise<{ keys: number[]; last: number | undefined }> {
    // The order keeps PostgreSQL on the index, where it might hope for an early hit in a scan.
    const lacks = (table: string, order: string): RawBuilder<unknown> =>
      sql`(select 1 from ${sql.table(table)} where endpoint_key = ${sql.ref("endpoints.key")}
        order by ${sql.ref(order)} limit 1) is null`;
    const unused = sql<number>`case when deleted_at < ${now - GRACE} and ${lacks("queue", "messageKey")}
      and ${lacks("attempts", "attempts.key")} then 1 else 0 end`;
    const rows = await db
      .selectFrom("endpoints")
      .select(["key", unused.as("unused")])
      .where("key", ">", after)
      .orderBy("key")
      .limit(ENDPOINTS_PER_SCAN)
      .execute();
    return { keys: rows.filter((row) => row.unused).map(({ key }) => key), last: rows[ENDPOINTS_PER_SCAN - 1]?.key };
  },
};

export const purgeWrites = {
  removeEndpoints,

  /** Removes a slice of a deleted application. `more` is false when it is gone, or has only its grace to wait out. */
  async purgeApplication(
    session: Session,
    { appKey, after, key }: { appKey: number; after: Key; key: Key },
  ): Promise<Purged> {
    const { db, now, oneOf } = session;
    const app = await db.selectFrom("applications").select("deletedAt").where("key", "=", appKey).executeTakeFirst();
    const progress = (more: boolean): Purged => ({ more, after, ended: [] });
    if (!app?.deletedAt) return progress(false);
    const owned = db.selectFrom("messages").select(REMOVABLE).where("appKey", "=", appKey).where("key", ">", after);
    const { messages, pending } = await sliceOf(
      session,
      await owned.orderBy("key").limit(MESSAGES_PER_SLICE).execute(),
    );
    const last = messages.at(-1);
    if (last) {
      const ended = await endPending(session, pending, { key, outcome: OUTCOME.cancelled, cause: "deleted" });
      await removeMessages(session, messages);
      return { more: true, after: last.key, ended };
    }
    if (await removeBelongings(session, appKey)) return progress(true);
    if (app.deletedAt >= now - GRACE) return progress(false);
    const endpoints = endpointsOf(session, appKey).limit(ENDPOINTS_PER_SLICE);
    const keys = (await endpoints.execute()).map((endpoint) => endpoint.key);
    for (const table of ["queue", "attempts"] as const) {
      await db.deleteFrom(table).where(oneOf("endpointKey", keys)).execute();
    }
    await removeEndpoints(session, keys);
    // Its row in `revisions` stays: that is how a process with an old cache learns of the deletion.
    if (keys.length === 0) await db.deleteFrom("applications").where("key", "=", appKey).execute();
    return progress(keys.length > 0);
  },
};

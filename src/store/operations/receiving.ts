import { sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import type { Session } from "../session.ts";
import { handlerReads, handlerWrites } from "./handlers.ts";
import { sourceReads, sourceWrites } from "./sources.ts";

const ROWS_PER_WRITE = 1000;

/** For whoever deletes these messages, in the same transaction. */
export async function deleteMarks({ db, oneOf }: Session, messageKeys: Key[]): Promise<void> {
  if (messageKeys.length > 0) await db.deleteFrom("marks").where(oneOf("messageKey", messageKeys)).execute();
}

/** Deletes a slice of what a deleted source holds beside its messages. True when nothing is left. */
export async function deleteSourceRows({ db }: Session, appKey: number): Promise<boolean> {
  const slice = db.selectFrom("resourceVersions").select(["scope", "resource"]).where("appKey", "=", appKey);
  const { numDeletedRows } = await db
    .deleteFrom("resourceVersions")
    .where("appKey", "=", appKey)
    .where(sql<boolean>`(scope, resource) in ${slice.limit(ROWS_PER_WRITE)}`)
    .executeTakeFirst();
  if (numDeletedRows >= ROWS_PER_WRITE) return false;
  for (const table of ["rejections", "sourceCounts", "handlers", "reconciliations"] as const) {
    await db.deleteFrom(table).where("appKey", "=", appKey).execute();
  }
  return true;
}

export const receivingReads = { ...sourceReads, ...handlerReads };

export const receivingWrites = { ...sourceWrites, ...handlerWrites };

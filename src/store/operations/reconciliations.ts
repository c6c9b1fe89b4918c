import type { ReconciliationRecord } from "../schema/receiving.ts";
import type { Session } from "../session.ts";
import { holdLease, holdOwner } from "./nodes.ts";

export const reconciliationReads = {
  readReconciliation(
    { db }: Session,
    { appKey, name }: Pick<ReconciliationRecord, "appKey" | "name">,
  ): Promise<ReconciliationRecord | undefined> {
    const reconciliations = db.selectFrom("reconciliations").selectAll();
    return reconciliations.where("appKey", "=", appKey).where("name", "=", name).executeTakeFirst();
  },
};

export const reconciliationWrites = {
  /** False, with nothing written, when this node no longer holds the lease. */
  async saveReconciliation(
    session: Session,
    { record, lease, owner }: { record: ReconciliationRecord; lease: string; owner: number },
  ): Promise<boolean> {
    if (!(await holdOwner(session, owner)) || !(await holdLease(session, lease, owner))) return false;
    await session.db
      .insertInto("reconciliations")
      .values(record)
      .onConflict((conflict) => conflict.columns(["appKey", "name"]).doUpdateSet(record))
      .execute();
    return true;
  },
};

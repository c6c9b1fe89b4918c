import { sql } from "kysely";
import type { FailureCause } from "../../model/failure.ts";
import type { AttemptAddress, Key } from "../../model/ids.ts";
import type { EndpointRecord } from "../../model/records.ts";
import type { OutageRecord } from "../schema/recovery.ts";
import type { Session } from "../session.ts";
import { type DeadLetter, described, type Place, placesOf } from "./dead-letters.ts";

function findOutages({ db, oneOf }: Session, endpointKeys: number[]): Promise<OutageRecord[]> {
  return db.selectFrom("outages").selectAll().where(oneOf("endpointKey", endpointKeys)).execute();
}

export const alertReads = {
  findOutages,

  /** The deliveries that expired together next, after a key. */
  async nextExpired(
    session: Session,
    { endpointKey, after }: { endpointKey: number; after: Key },
  ): Promise<DeadLetter[]> {
    const expired = session.db
      .selectFrom("attempts")
      .where("endpointKey", "=", endpointKey)
      .where("cause", "=", "expired");
    const lines = await expired
      .select(["key", "messageKey", "endpointKey", "statusCode", sql<FailureCause>`cause`.as("cause")])
      .where("key", "=", expired.select("key").where("key", ">", after).orderBy("key").limit(1))
      .execute();
    return described(session, lines);
  },

  /** For each attempt, whether its delivery's line of history before it was a failure. */
  async followFailures({ db, oneOf }: Session, attempts: AttemptAddress[]): Promise<boolean[]> {
    const lines = await db
      .selectFrom("attempts")
      .select(["messageKey", "endpointKey", "key", "cause"])
      .where(
        oneOf(
          "messageKey",
          attempts.map(({ messageKey }) => messageKey),
        ),
      )
      .orderBy("messageKey")
      .orderBy("endpointKey")
      .orderBy("key")
      .execute();
    const after = lines.filter((line, index) => {
      const before = lines[index - 1];
      return before?.cause && before.messageKey === line.messageKey && before.endpointKey === line.endpointKey;
    });
    const keys = new Set(after.map(({ key }) => key));
    return attempts.map(({ key }) => keys.has(key));
  },

  /** These applications' endpoints whose deliveries wait for proof of ownership. */
  async findHeld(session: Session, appKeys: number[]): Promise<Array<Place & Pick<EndpointRecord, "createdAt">>> {
    const { db, oneOf } = session;
    const owed = db
      .selectFrom("queue")
      .select("messageKey")
      .where("endpointKey", "=", sql.ref<number>("endpoints.key"));
    const held = await db
      .selectFrom("endpoints")
      .select(["key", "createdAt"])
      .where(oneOf("appKey", appKeys))
      .where("unverified", "=", 1)
      .where("deletedAt", "is", null)
      .where(owed.limit(1), "is not", null)
      .execute();
    const places = await placesOf(
      session,
      held.map(({ key }) => key),
    );
    return held.flatMap(({ key, createdAt }) => {
      const place = places.get(key);
      return place ? [{ ...place, createdAt }] : [];
    });
  },
};

export const alertWrites = {
  /** An outage that another node has opened meanwhile stands. Returns them as stored. */
  async openOutages(session: Session, outages: OutageRecord[]): Promise<OutageRecord[]> {
    await session.db
      .insertInto("outages")
      .values(outages.toSorted((a, b) => a.endpointKey - b.endpointKey))
      .onConflict((conflict) =>
        conflict
          .column("endpointKey")
          .doUpdateSet(({ ref }) => ({
            open: 1,
            since: ref("excluded.since"),
            countedFrom: ref("excluded.countedFrom"),
            recent: ref("excluded.recent"),
          }))
          .where("outages.open", "=", 0),
      )
      .execute();
    return findOutages(
      session,
      outages.map(({ endpointKey }) => endpointKey),
    );
  },

  async closeOutages({ db }: Session, outages: OutageRecord[]): Promise<void> {
    for (const { endpointKey, since } of outages.toSorted((a, b) => a.endpointKey - b.endpointKey)) {
      await db
        .updateTable("outages")
        .set({ open: 0 })
        .where("endpointKey", "=", endpointKey)
        .where("since", "=", since)
        .execute();
    }
  },
};

import type { SelectQueryBuilder } from "kysely";
import type { Subject } from "../schema/rollups.ts";
import type { Session } from "../session.ts";
import type { Tables } from "../tables.ts";

/** Deleted ones too, since their deliveries and their history outlive them. */
export function endpointsOf({ db }: Session, appKey: number): SelectQueryBuilder<Tables, "endpoints", { key: number }> {
  return db.selectFrom("endpoints").select("key").where("appKey", "=", appKey);
}

/** Undefined for the installation. */
export async function endpointKeysOf(session: Session, subject: Subject): Promise<number[] | undefined> {
  if (subject.endpointKey !== 0) return [subject.endpointKey];
  if (subject.appKey === 0) return undefined;
  return (await endpointsOf(session, subject.appKey).execute()).map(({ key }) => key);
}

import { sql } from "kysely";
import { badRequest, conflict, editConflict, notFound } from "../../model/errors.ts";
import { type Key, keyAt } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import type { EndpointRecord, Flag } from "../../model/records.ts";
import { KIB, MIB } from "../../model/units.ts";
import type { Session } from "../session.ts";
import { closeDeliveries, type Ended } from "./deliveries.ts";
import { revise } from "./installation.ts";
import { endpointLease } from "./nodes.ts";
import { type Range, ranged } from "./paging.ts";

export type EndpointFields = Pick<
  EndpointRecord,
  "uid" | "url" | "config" | "secrets" | "ordered" | "paused" | "unverified" | "disabledReason"
>;

export interface EndpointUpdate {
  key: number;
  /** The version that the new values were worked out from. Absent when they do not depend on the old ones. */
  version?: number;
  fields: Partial<EndpointFields & Pick<EndpointRecord, "deletedAt">>;
  /** Forgets its failures, and tries what waits at once with a whole schedule ahead. */
  restart?: boolean;
  /** It no longer needs one decision-maker, so its lease goes. */
  release?: boolean;
  /** Why it must fail. Only the write refuses, since a repeated request is to get its first answer instead. */
  refusal?: string;
  /** Dates the ending of what a closed endpoint was owed. */
  endingKey: Key;
}

export interface EndpointHealth {
  key: number;
  failingSince: number | null;
  breakerOpen: Flag;
  /** There was a success since the last report. */
  recovered: boolean;
  /** As the lane knew it: a report from before a restart is void. */
  restarts: number;
}

async function refuseNamesake({ db }: Session, appKey: number, uid: string, ownKey: number): Promise<void> {
  const namesake = await db
    .selectFrom("endpoints")
    .select("key")
    .where("appKey", "=", appKey)
    .where("uid", "=", uid)
    .where("deletedAt", "is", null)
    .executeTakeFirst();
  if (namesake && namesake.key !== ownKey) throw conflict(`The endpoint uid "${uid}" is taken`);
}

/** So many of these fit under the limit, or nearly, that only a larger endpoint is worth adding up for. */
const SMALL_ENDPOINT = 4 * KIB;

function sizeOf({ url, config, secrets }: EndpointRecord): number {
  return url.length + config.length + secrets.length;
}

/** Call after the write, which a refusal rolls back. */
async function refuseBulk({ db }: Session, endpoint: EndpointRecord, sizeBefore: number): Promise<void> {
  if (sizeOf(endpoint) <= Math.max(SMALL_ENDPOINT, sizeBefore)) return;
  const { size } = await db
    .selectFrom("endpoints")
    .select(sql<number>`sum(length(url) + length(config) + length(secrets))`.as("size"))
    .where("appKey", "=", endpoint.appKey)
    .where("deletedAt", "is", null)
    .executeTakeFirstOrThrow();
  if (size > LIMITS.endpointBytes) {
    const limit = `${LIMITS.endpointBytes / MIB} MiB`;
    throw badRequest(`The settings of an application's endpoints may take ${limit} together`, "endpoints_too_large");
  }
}

export const endpointReads = {
  findEndpoint(
    { db }: Session,
    { appKey, name }: { appKey: number; name: string },
  ): Promise<EndpointRecord | undefined> {
    return db
      .selectFrom("endpoints")
      .selectAll()
      .where("appKey", "=", appKey)
      .where(name.startsWith("ep_") ? "id" : "uid", "=", name)
      .where("deletedAt", "is", null)
      .executeTakeFirst();
  },

  listEndpoints({ db }: Session, query: Range<string> & { appKey: number }): Promise<EndpointRecord[]> {
    const all = db
      .selectFrom("endpoints")
      .selectAll()
      .where("appKey", "=", query.appKey)
      .where("deletedAt", "is", null);
    return ranged(all, "id", query).execute();
  },

  async succeededSince(
    { db }: Session,
    { endpointKey, since }: { endpointKey: number; since: number },
  ): Promise<boolean> {
    const success = await db
      .selectFrom("attempts")
      .select("key")
      .where("endpointKey", "=", endpointKey)
      .where("key", ">=", keyAt(since))
      .where("cause", "is", null)
      .limit(1)
      .executeTakeFirst();
    return success !== undefined;
  },
};

export const endpointWrites = {
  async createEndpoint(
    session: Session,
    endpoint: EndpointFields & Pick<EndpointRecord, "id" | "appKey" | "kind">,
  ): Promise<EndpointRecord> {
    const { db, now } = session;
    const { appKey, uid, id } = endpoint;
    const app = db.selectFrom("applications").select("key").where("key", "=", appKey).where("deletedAt", "is", null);
    if (!(await app.forUpdate().executeTakeFirst())) throw notFound("Application");
    const { count } = await db
      .selectFrom("endpoints")
      .select(db.fn.countAll<number>().as("count"))
      .where("appKey", "=", appKey)
      .where("deletedAt", "is", null)
      .executeTakeFirstOrThrow();
    if (count >= LIMITS.endpointsPerApplication) {
      throw badRequest(`An application may have ${LIMITS.endpointsPerApplication} endpoints`, "too_many_endpoints");
    }
    if (uid) await refuseNamesake(session, appKey, uid, 0);
    const created = await db
      .insertInto("endpoints")
      .values({ ...endpoint, breakerOpen: 0, restarts: 0, version: 1, createdAt: now, updatedAt: now })
      .onConflict((taken) => taken.doNothing())
      .returningAll()
      .executeTakeFirst();
    if (!created) throw conflict(`The endpoint id "${id}" is taken`);
    await refuseBulk(session, created, 0);
    await revise(session, appKey);
    return created;
  },

  async updateEndpoint(
    session: Session,
    { key, version, fields, restart, release, refusal, endingKey }: EndpointUpdate,
  ): Promise<{ before: EndpointRecord; after: EndpointRecord; ended: Ended | undefined }> {
    const { db, now } = session;
    const before = await db.selectFrom("endpoints").selectAll().where("key", "=", key).forUpdate().executeTakeFirst();
    if (before?.deletedAt !== null) throw notFound("Endpoint");
    if (version !== undefined && before.version !== version) {
      throw editConflict("The endpoint");
    }
    if (refusal) throw badRequest(refusal);
    if (fields.uid) await refuseNamesake(session, before.appKey, fields.uid, key);
    const afresh = restart ? { failingSince: null, breakerOpen: 0 as Flag, restarts: before.restarts + 1 } : {};
    const after = await db
      .updateTable("endpoints")
      .set({ ...fields, ...afresh, version: before.version + 1, updatedAt: now })
      .where("key", "=", key)
      .returningAll()
      .executeTakeFirstOrThrow();
    await refuseBulk(session, after, sizeOf(before));
    if (restart) {
      await db
        .updateTable("queue")
        .set({ dueAt: now, since: now, failures: 0 })
        .where("endpointKey", "=", key)
        .where("owner", "is", null)
        .where("dueAt", ">", 0)
        .where("failures", ">", 0)
        .execute();
    }
    if (release) await db.deleteFrom("leases").where("name", "=", endpointLease(key)).execute();
    const ended = await closeDeliveries(session, { endpointKey: key, key: endingKey });
    await revise(session, before.appKey);
    return { before, after, ended };
  },

  /** What lanes have learned. It changes no routing, so it is no revision. */
  async saveHealth({ db }: Session, reports: EndpointHealth[]): Promise<void> {
    for (const { key, failingSince, breakerOpen, recovered, restarts } of reports.toSorted((a, b) => a.key - b.key)) {
      await db
        .updateTable("endpoints")
        .set({ breakerOpen, failingSince: recovered ? failingSince : sql`coalesce(failing_since, ${failingSince})` })
        .where("key", "=", key)
        .where("restarts", "=", restarts)
        .execute();
    }
  },
};

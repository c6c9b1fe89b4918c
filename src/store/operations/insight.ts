import { type Expression, type SqlBool, sql } from "kysely";
import { claimPrefix } from "../../model/claims.ts";
import { addressOfAttempt, type Key, keyOfId } from "../../model/ids.ts";
import { type ApplicationRecord, type EndpointRecord, type MessageRecord, OUTCOME } from "../../model/records.ts";
import { IS_TROUBLED } from "../schema/core.ts";
import type { Session } from "../session.ts";
import { APP_FACTS, type AppFacts } from "./applications.ts";
import { endedAs, historyReads, type ListedAttempt } from "./history.ts";
import { type Summary, summarize } from "./message-feed.ts";
import { allOf } from "./messages.ts";
import { countUpTo } from "./paging.ts";

/** `appKey` is 0 for every application. */
export interface Lookup {
  appKey: number;
  limit: number;
}

export interface Findings {
  messages: Summary[];
  /** Its message is the one in `messages`. */
  attempt: ListedAttempt | undefined;
  rejections: Array<MessageRecord & { rejection: string | null }>;
  endpoints: EndpointRecord[];
  apps: AppFacts[];
  cut: boolean;
}

const TROUBLED = sql.raw<SqlBool>(IS_TROUBLED);
/** An index into `TROUBLES`. */
const TROUBLE = sql<number>`case when disabled_reason is not null then 0 when breaker_open = 1 then 1
  when failing_since is not null then 2 when unverified = 1 then 3 else 4 end`;
const MOST_RANKED = 5000;

function ofApp(appKey: number, column = "appKey"): Expression<SqlBool> {
  return allOf([appKey !== 0 && sql`${sql.ref(column)} = ${appKey}`]);
}

async function claimedKeys({ db }: Session, id: string, { appKey, limit }: Lookup): Promise<Key[]> {
  const keys: Key[] = [];
  for (const prefix of [claimPrefix("eventId", id), claimPrefix("providerId", id)]) {
    const named = appKey
      ? sql<SqlBool>`name = ${prefix + appKey}`
      : sql<SqlBool>`name > ${prefix} and name < ${`${prefix}~`}`;
    const claims = await db.selectFrom("claims").select("value").where(named).orderBy("name").limit(limit).execute();
    keys.push(...claims.map(({ value }) => BigInt(value)));
  }
  return keys;
}

async function findRejections({ db }: Session, id: string, lookup: Lookup): Promise<Findings["rejections"]> {
  const key = keyOfId("msg_", id);
  return db
    .selectFrom("outbox")
    .select(["key", "appKey", "id", "eventType", "eventId", "providerId", "resourceId", "channels", "tags"])
    .select(["details", "payloadExpiresAt", "rejection", sql<null>`null`.as("payload")])
    .where("rejection", "is not", null)
    .where(key === undefined ? sql<SqlBool>`event_id = ${id}` : sql<SqlBool>`key = ${key} and id = ${id}`)
    .where(ofApp(lookup.appKey))
    .limit(lookup.limit)
    .execute();
}

function findEndpointsById({ db }: Session, { id, appKey, limit }: Lookup & { id: string }): Promise<EndpointRecord[]> {
  const named = db.selectFrom("endpoints").selectAll().where("id", "=", id).where("deletedAt", "is", null);
  return named.where(ofApp(appKey)).limit(limit).execute();
}

async function findApps({ db }: Session, name: string, appKey: number): Promise<AppFacts[]> {
  const live = db
    .selectFrom("applications")
    .select(APP_FACTS)
    .where(sql<SqlBool>`kind in ('tenant', 'source') and deleted_at is null`)
    .where(ofApp(appKey, "key"));
  return live
    .where("id", "=", name)
    .union(live.where("uid", "=", name))
    .execute();
}

export const insightReads = {
  findEndpointsById,

  async search(session: Session, query: Lookup & { id: string }): Promise<Findings> {
    const { id, appKey, limit } = query;
    const address = addressOfAttempt(id);
    const attempt = address && (await historyReads.findAttempt(session, address));
    const key = attempt?.message.key ?? keyOfId("msg_", id);
    const claimed = await claimedKeys(session, id, { appKey, limit: limit + 1 });
    const keys = [...new Set(key === undefined ? claimed : [key, ...claimed])];
    const { summaries, examined } = await summarize(session, keys.slice(0, limit), { appKey, endpointKey: 0 });
    // A key can be guessed, so the rest of the id must match too.
    const messages = summaries.filter((found) => attempt || found.id === id || claimed.includes(found.key));
    return {
      messages,
      attempt,
      rejections: await findRejections(session, id, query),
      endpoints: await findEndpointsById(session, query),
      apps: await findApps(session, id, appKey),
      cut: examined < keys.length,
    };
  },

  /** Worst first. One that its owner disabled needs no attention. */
  async listTroubledEndpoints(
    { db, oneOf }: Session,
    { appKey, limit }: Lookup,
  ): Promise<Array<EndpointRecord & { trouble: number }>> {
    const troubled = db
      .selectFrom("endpoints")
      .select(["key", "failingSince", TROUBLE.as("trouble")])
      .where(TROUBLED)
      .where(sql`coalesce(disabled_reason, '')`, "<>", "manual")
      .where(ofApp(appKey))
      .limit(MOST_RANKED);
    const ranked = db.selectFrom(troubled.as("troubled")).select("key");
    const order = sql`trouble, failing_since, key`;
    const keys = (await ranked.orderBy(order).limit(limit).execute()).map(({ key }) => key);
    const worst = db.selectFrom("endpoints").selectAll().select(TROUBLE.as("trouble")).where(oneOf("key", keys));
    return worst.orderBy(order).execute();
  },

  listRejectingSources(
    { db }: Session,
    { appKey, limit, span, since }: Lookup & { span: number; since: number },
  ): Promise<Array<{ appKey: number; rejected: number }>> {
    const recent = db
      .selectFrom("rollups")
      .select(["appKey", "rejected"])
      .where(sql<SqlBool>`rejected > 0 and span = ${span} and start >= ${since} and app_key + 0 <> 0`)
      .where(ofApp(appKey))
      .orderBy("start", "desc")
      .limit(MOST_RANKED);
    return db
      .selectFrom(recent.as("recent"))
      .select(({ fn }) => ["appKey", fn.sum<number>("rejected").as("rejected")])
      .groupBy("appKey")
      .orderBy(sql`sum(rejected) desc, app_key`)
      .limit(limit)
      .execute();
  },

  async gaugeOpenBreakers({ db }: Session, _: null): Promise<number> {
    const { open } = await db
      .selectFrom("endpoints")
      .select(({ fn }) => fn.countAll<number>().as("open"))
      .where(TROUBLED)
      .where(sql<SqlBool>`breaker_open = 1 and disabled_reason is null`)
      .executeTakeFirstOrThrow();
    return open;
  },

  gaugeDeadLetters(session: Session, limit: number): Promise<number> {
    return countUpTo(session, limit, session.db.selectFrom("attempts").where(endedAs(OUTCOME.dead)));
  },

  readInsightApps({ db, oneOf }: Session, keys: number[]): Promise<ApplicationRecord[]> {
    const apps = db.selectFrom("applications").selectAll().where(oneOf("key", keys));
    return apps.where(sql`coalesce(deleted_at, 0)`, "=", 0).execute();
  },
};

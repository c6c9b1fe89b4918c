import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import { type ApplicationKind, type DeliveryState, OUTCOME } from "../../model/records.ts";
import type { MessageState } from "../../model/schemas/insight.ts";
import type { Subject } from "../schema/rollups.ts";
import type { Session } from "../session.ts";
import { APP_FACTS, type AppFacts } from "./applications.ts";
import { atEndpoint, endedAs } from "./history.ts";
import { allOf, type ListedMessage, MESSAGE_FACTS, matching, withPayloads } from "./messages.ts";
import { endpointKeysOf } from "./subjects.ts";

export type DeliveryCounts = Record<DeliveryState, number>;
export type Summary = ListedMessage & { app: AppFacts; deliveries: DeliveryCounts };

export interface FeedQuery extends Subject {
  /** Both are excluded. Reading goes from `past` towards `end`, in whichever direction that is. */
  past: Key;
  end: Key;
  limit: number;
  /** Any, unless given. */
  kinds?: ApplicationKind[];
  eventTypes?: string[];
  state?: MessageState;
  withContent: boolean;
}

/** Keys worth a closer look, in order, and the key at which the search for them stopped short of the end. */
interface Candidates {
  keys: Key[];
  reached: Key | undefined;
}

/** Each bounds one kind of work that a page may do. */
const BOUNDS = { scanned: 8000, candidates: 1000, examinedAtOnce: 200, seeks: 10_000, endpoints: 3000 };

function between(column: string, { past, end }: FeedQuery): Expression<SqlBool> {
  const [low, high] = past < end ? [past, end] : [end, past];
  return sql`${sql.ref(column)} > ${low} and ${sql.ref(column)} < ${high}`;
}

function directionOf({ past, end }: FeedQuery): RawBuilder<unknown> {
  return past < end ? sql`asc` : sql`desc`;
}

/** Back to the start of the range from one of its keys. */
function through(key: Key, query: FeedQuery): FeedQuery {
  return { ...query, end: key + (query.past < query.end ? 1n : -1n) };
}

function candidatesOf(rows: Array<{ key: Key }>, edge?: Key): Candidates {
  const keys = rows.slice(0, BOUNDS.candidates).map(({ key }) => key);
  return { keys: [...new Set(keys)], reached: rows.length < BOUNDS.candidates ? edge : keys.at(-1) };
}

async function scanMessages(session: Session, query: FeedQuery): Promise<Candidates> {
  const { appKey, eventTypes } = query;
  const messages = session.db
    .selectFrom("messages")
    .select("key")
    .where(allOf([appKey !== 0 && sql`app_key = ${appKey}`]))
    .orderBy(sql`key ${directionOf(query)}`);
  // Open at the far end: without statistics, PostgreSQL takes a closed range to be small, and sorts all of it.
  const ascending = query.past < query.end;
  const onward = messages.where("key", ascending ? ">" : "<", query.past);
  const last = eventTypes && (await onward.limit(1).offset(BOUNDS.scanned).executeTakeFirst());
  const edge = last && (ascending ? last.key < query.end : last.key > query.end) ? last : undefined;
  const scanned = messages.where(between("key", edge ? through(edge.key, query) : query));
  return candidatesOf(await scanned.where(matching(session, query)).limit(BOUNDS.candidates).execute(), edge?.key);
}

/** One index hop each. Undefined when there are too many. */
async function endpointsWithBacklog({ db }: Session): Promise<number[] | undefined> {
  const next = (previous: RawBuilder<unknown>): RawBuilder<number> =>
    sql`(select min(endpoint_key) from ${sql.table("queue")} where endpoint_key > ${previous})`;
  const { rows } = await sql<{ key: number }>`
    with recursive hops (key, step) as (
      select ${next(sql`0`)}, 1
      union all
      select ${next(sql`hops.key`)}, step + 1 from hops where key is not null and step < ${BOUNDS.endpoints}
    )
    select key from hops where key is not null`.execute(db);
  return rows.length < BOUNDS.endpoints ? rows.map(({ key }) => key) : undefined;
}

/** Pending deliveries and dead letters are often few and old, so they are found from their own indexes. */
async function scanDeliveries(session: Session, query: FeedQuery): Promise<Candidates> {
  const { db, oneOf } = session;
  const dead = query.state === "dead";
  const direction = directionOf(query);
  const from = sql`from ${sql.table(dead ? "attempts" : "queue")}
    where ${allOf([dead && endedAs(OUTCOME.dead), between("messageKey", query)])}`;
  const first = (condition: Expression<SqlBool>, limit: number): RawBuilder<{ key: Key }> =>
    sql`select message_key as key ${from} and ${condition} order by message_key ${direction} limit ${sql.lit(limit)}`;
  const endpointKeys = (await endpointKeysOf(session, query)) ?? (dead ? [] : await endpointsWithBacklog(session));
  if (!endpointKeys) return scanMessages(session, query);
  if (endpointKeys.length === 1 || (dead && query.appKey === 0)) {
    const mine = allOf(endpointKeys.map((key) => sql`endpoint_key = ${key}`));
    return candidatesOf((await first(mine, BOUNDS.candidates).execute(db)).rows);
  }
  const { rows } = await sql<{ key: Key; found: number }>`
    select key, count(*) over () as found from (
      select message_key as key ${from} and ${oneOf("endpointKey", endpointKeys)}
      order by endpoint_key, message_key limit ${BOUNDS.scanned}
    ) as few order by key ${direction} limit ${BOUNDS.candidates}`.execute(db);
  if ((rows[0]?.found ?? 0) < BOUNDS.scanned) return candidatesOf(rows);
  // Too many to sort, and so common among the messages from the first of them on.
  const head = await db
    .selectFrom("endpoints")
    .select(sql<Key>`(${first(sql`endpoint_key = ${sql.ref("endpoints.key")}`, 1)})`.as("head"))
    .where(oneOf("key", endpointKeys))
    .orderBy(sql`head ${direction} nulls last`)
    .limit(1)
    .executeTakeFirst();
  const past = head?.head ? head.head + (query.past < query.end ? -1n : 1n) : query.past;
  return scanMessages(session, { ...query, past });
}

/** Drops, in one query, the keys that history shows not to be in the state. A summary of each costs far more. */
async function sift({ db, oneOf }: Session, keys: Key[], { state }: FeedQuery): Promise<Key[]> {
  if (state === undefined || state === "pending" || state === "dead") return keys;
  const lines = await db
    .selectFrom("attempts")
    .select("messageKey")
    .distinct()
    .where(oneOf("messageKey", keys))
    .where(state === "unrouted" ? sql<SqlBool>`outcome is not null` : endedAs(OUTCOME[state]))
    .execute();
  const ended = new Set(lines.map(({ messageKey }) => messageKey));
  return keys.filter((key) => ended.has(key) !== (state === "unrouted"));
}

/** The counts are subqueries, because a join would let a planner without statistics read the whole queue. */
async function countDeliveries(
  { db, oneOf }: Session,
  keys: Key[],
  endpointKey: number,
): Promise<Map<Key, DeliveryCounts>> {
  const message = sql.ref("messages.key");
  const isPending = (endpoint: unknown): RawBuilder<number | null> =>
    sql`(select 1 from ${sql.table("queue")} where endpoint_key = ${endpoint} and message_key = ${message})`;
  const pending = endpointKey
    ? sql<number>`coalesce(${isPending(endpointKey)}, 0)`
    : sql<number>`(select count(${isPending(sql`owed.key`)}) from ${sql.table("endpoints")} as owed
        where owed.app_key = ${sql.ref("messages.appKey")})`;
  const ended = (state: keyof typeof OUTCOME): RawBuilder<number> =>
    sql`(select count(*) from ${sql.table("attempts")} where message_key = ${message}
      and ${allOf([endedAs(OUTCOME[state]), endpointKey !== 0 && atEndpoint(endpointKey)])})`;
  const rows = await db
    .selectFrom("messages")
    .select(["key", pending.as("pending")])
    .select([ended("succeeded").as("succeeded"), ended("dead").as("dead"), ended("cancelled").as("cancelled")])
    .where(oneOf("key", keys))
    .execute();
  return new Map(rows.map(({ key, ...counts }) => [key, counts]));
}

/**
 * Summarises the wanted messages among these, in the order given, until their applications' endpoints have used up
 * the `seeks`. `examined` is how many of the keys that took.
 */
export async function summarize(
  session: Session,
  keys: Key[],
  query: Pick<FeedQuery, "appKey" | "endpointKey" | "kinds" | "eventTypes">,
  budget = { seeks: BOUNDS.seeks },
): Promise<{ summaries: Summary[]; examined: number }> {
  const { db, oneOf } = session;
  const found = await db.selectFrom("messages").select(MESSAGE_FACTS).where(oneOf("key", keys)).execute();
  const messages = new Map(found.map((message) => [message.key, message]));
  const owners = await db
    .selectFrom("applications")
    .select(APP_FACTS)
    .select(({ selectFrom, fn }) =>
      selectFrom("endpoints").select(fn.countAll<number>().as("n")).whereRef("appKey", "=", "applications.key").as("n"),
    )
    .where(oneOf("key", [...new Set(found.map(({ appKey }) => appKey))]))
    .where(sql`coalesce(deleted_at, 0)`, "=", 0)
    .execute();
  const apps = new Map(owners.map((app) => [app.key, app]));
  const wanted: Array<Omit<Summary, "deliveries">> = [];
  let examined = 0;
  for (const key of keys) {
    if (budget.seeks <= 0) break;
    examined++;
    const message = messages.get(key);
    const app = message && apps.get(message.appKey);
    if (!app || (query.appKey !== 0 && app.key !== query.appKey)) continue;
    if (query.kinds?.includes(app.kind) === false || query.eventTypes?.includes(message.eventType) === false) continue;
    budget.seeks -= app.n ?? 0;
    wanted.push({ ...message, app });
  }
  const wantedKeys = wanted.map(({ key }) => key);
  const counts = await countDeliveries(session, wantedKeys, query.endpointKey);
  const summaries = wanted.flatMap((message) => {
    const deliveries = counts.get(message.key);
    return deliveries ? [{ ...message, deliveries }] : [];
  });
  return { summaries, examined };
}

function isWanted({ deliveries }: Summary, { state, endpointKey }: FeedQuery): boolean {
  const routed = Object.values(deliveries).some((count) => count > 0);
  if (!routed) return endpointKey === 0 && (state === undefined || state === "unrouted");
  return state === undefined || (state !== "unrouted" && deliveries[state] > 0);
}

export const feedReads = {
  /** A page does a bounded amount of work. Unless it got to the end, `reached` is the next page's `past`. */
  async readFeed(session: Session, query: FeedQuery): Promise<{ rows: Summary[]; reached: Key | undefined }> {
    const scan = query.state === "dead" || query.state === "pending" ? scanDeliveries : scanMessages;
    const { keys: candidates, reached } = await scan(session, query);
    const keys = await sift(session, candidates, query);
    const budget = { seeks: BOUNDS.seeks };
    const found: Summary[] = [];
    let at = 0;
    while (at < keys.length && found.length < query.limit && budget.seeks > 0) {
      const next = keys.slice(at, at + (at === 0 ? query.limit : BOUNDS.examinedAtOnce));
      const { summaries, examined } = await summarize(session, next, query, budget);
      found.push(...summaries.filter((summary) => isWanted(summary, query)));
      at += examined;
    }
    const { rows } = await withPayloads(session, found.slice(0, query.limit), query.withContent);
    if (rows.length < found.length) return { rows, reached: rows.at(-1)?.key };
    return { rows, reached: at < keys.length ? keys[at - 1] : reached };
  },
};

import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";
import type { FailureCause } from "../../model/failure.ts";
import type { AttemptAddress, Key } from "../../model/ids.ts";
import { type AttemptRecord, type EndpointRecord, OUTCOME, type Outcome } from "../../model/records.ts";
import type { Session } from "../session.ts";
import {
  allOf,
  type ListedMessage,
  MESSAGE_FACTS,
  type MessageFilter,
  type MessageQuery,
  matching,
  type TimeWindow,
  within,
  withPayloads,
} from "./messages.ts";
import { type Listing, type Range, ranged } from "./paging.ts";
import { endpointsOf } from "./subjects.ts";

export interface AttemptQuery extends Range<Key>, MessageFilter, TimeWindow {
  endpointKey?: number;
  messageKey?: Key;
  /** With `messageKey`. Deleted endpoints keep their ids, so it may name several. */
  endpointId?: string;
  attemptKey?: Key;
  succeeded?: boolean;
  /** 0 for attempts without an HTTP answer, or 100 to 500. */
  statusClass?: number;
}

export interface ListedAttempt {
  attempt: AttemptRecord;
  endpointId: string;
  message: ListedMessage;
}

/** Where a delivery stands: it has either `dueAt`, from the queue, or an `outcome`, from history. */
export interface Standing {
  dueAt: number | null;
  owner: number | null;
  failures: number | null;
  outcome: Outcome | null;
  cause: FailureCause | null;
}

/** `untried` and `underway` split the pending deliveries. */
export type StandingFilter = Outcome | "untried" | "underway";

export interface EndpointCounts {
  untried: number;
  underway: number;
  succeeded: number;
  dead: number;
  cancelled: number;
  failedAttempts: number;
  successfulAttempts: number;
}

const STANDING = ["queue.dueAt", "queue.owner", "queue.failures", "attempts.outcome", "attempts.cause"] as const;
const UNDERWAY = sql<SqlBool>`(${sql.ref("queue.owner")} is not null or ${sql.ref("queue.failures")} > 0)`;

export function inStatusClass(status: Expression<unknown>, statusClass: number): Expression<SqlBool> {
  return sql`${status} between ${statusClass} and ${statusClass + 99}`;
}

/**
 * Narrows a message's history to one endpoint. Given `=`, either planner may walk that endpoint's whole history instead.
 * As a numeric range, SQLite seeks it within the message, and PostgreSQL tests it on the message's lines.
 */
export function atEndpoint(endpointKey: number): Expression<SqlBool> {
  const bound = sql`cast(${endpointKey} as numeric)`;
  return sql`${sql.ref("attempts.endpointKey")} between ${bound} and ${bound}`;
}

/** A literal, because a partial index serves only a condition that the planner can read. */
export function endedAs(outcome: Outcome): Expression<SqlBool> {
  return sql`${sql.ref("attempts.outcome")} = ${sql.lit(outcome)}`;
}

function countWhere(condition: Expression<SqlBool>): RawBuilder<number> {
  return sql<number>`count(*) filter (where ${condition})`;
}

async function listAttempts(session: Session, query: AttemptQuery): Promise<ListedAttempt[]> {
  const { db, oneOf } = session;
  const { endpointKey, endpointId, messageKey, attemptKey, succeeded, statusClass } = query;
  const message = db.selectFrom("messages").select("messages.key").where(matching(session, query));
  const conditions = allOf([
    endpointKey !== undefined &&
      (messageKey === undefined ? sql`endpoint_key = ${endpointKey}` : atEndpoint(endpointKey)),
    endpointId !== undefined &&
      sql`endpoint_key + 0 in (select key from ${sql.table("endpoints")} where id = ${endpointId})`,
    messageKey !== undefined && sql`message_key = ${messageKey}`,
    attemptKey !== undefined && sql`key = ${attemptKey}`,
    succeeded !== undefined && (succeeded ? sql`cause is null` : sql`cause is not null`),
    statusClass !== undefined && inStatusClass(sql.ref("attempts.statusCode"), statusClass),
    statusClass !== undefined && statusClass >= 300 && sql`cause is not null`,
    within("attempts.key", query),
    sql`(${message.where("messages.key", "=", sql.ref<Key>("attempts.messageKey"))}) is not null`,
  ]);
  const tried = db.selectFrom("attempts").selectAll().where("url", "is not", null).where(conditions);
  const attempts = await ranged(tried, "attempts.key", query).execute();
  if (attempts.length === 0) return [];
  const messageKeys = attempts.map((attempt) => attempt.messageKey);
  const endpointKeys = attempts.map((attempt) => attempt.endpointKey);
  const messages = await db.selectFrom("messages").select(MESSAGE_FACTS).where(oneOf("key", messageKeys)).execute();
  const endpoints = await db.selectFrom("endpoints").select(["key", "id"]).where(oneOf("key", endpointKeys)).execute();
  return attempts.flatMap((attempt) => {
    const message = messages.find(({ key }) => key === attempt.messageKey);
    const endpoint = endpoints.find(({ key }) => key === attempt.endpointKey);
    return message && endpoint ? [{ attempt, message, endpointId: endpoint.id }] : [];
  });
}

export const historyReads = {
  listAttempts,

  async findAttempt(session: Session, address: AttemptAddress): Promise<ListedAttempt | undefined> {
    const { key: attemptKey, messageKey, endpointKey } = address;
    return (await listAttempts(session, { attemptKey, messageKey, endpointKey, limit: 1, descending: true }))[0];
  },

  /** The messages that one endpoint is or was owed. */
  async listEndpointDeliveries(
    session: Session,
    query: MessageQuery & { endpointKey: number; standing?: StandingFilter },
  ): Promise<Listing<ListedMessage & Standing>> {
    const { db } = session;
    const { endpointKey, standing } = query;
    const pending = standing === "untried" || standing === "underway";
    // Pending deliveries and dead letters have indexes of their own; the rest are found from the application's messages.
    const driver = pending ? "queue" : standing === OUTCOME.dead ? "attempts" : "messages";
    const order = driver === "messages" ? "messages.key" : `${driver}.messageKey`;
    const joined = db
      .selectFrom("messages")
      .leftJoin("queue", (join) =>
        join.onRef("queue.messageKey", "=", "messages.key").on("queue.endpointKey", "=", endpointKey),
      )
      .leftJoin("attempts", (join) =>
        join
          .onRef("attempts.messageKey", "=", "messages.key")
          .on(
            driver === "attempts"
              ? sql<SqlBool>`${sql.ref("attempts.endpointKey")} = ${endpointKey}`
              : atEndpoint(endpointKey),
          )
          .on("attempts.outcome", "is not", null),
      );
    const conditions = allOf([
      driver === "messages"
        ? sql`${sql.ref("messages.appKey")} = ${query.appKey}`
        : sql`${sql.ref(`${driver}.endpointKey`)} = ${endpointKey}`,
      standing === undefined && sql`coalesce(${sql.ref("queue.dueAt")}, ${sql.ref("attempts.outcome")}) is not null`,
      pending
        ? standing === "underway"
          ? UNDERWAY
          : sql`not ${UNDERWAY}`
        : standing !== undefined && endedAs(standing),
      within(order, query),
      matching(session, query),
    ]);
    const rows = await ranged(joined.select([...MESSAGE_FACTS, ...STANDING]).where(conditions), order, query).execute();
    return withPayloads(session, rows, query.withContent);
  },

  /** The endpoints that one message is or was owed to, deleted ones too. */
  listMessageDeliveries(
    session: Session,
    query: Range<string> & { appKey: number; messageKey: Key },
  ): Promise<Array<EndpointRecord & Standing>> {
    const { appKey, messageKey } = query;
    const standings = sql<Standing & { endpointKey: number }>`(
      select endpoint_key, due_at, owner, failures, null as outcome, null as cause from ${sql.table("queue")}
      where endpoint_key in ${endpointsOf(session, appKey)} and message_key = ${messageKey}
      union all
      select endpoint_key, null, null, null, outcome, cause from ${sql.table("attempts")}
      where message_key = ${messageKey} and outcome is not null)`;
    const deliveries = session.db
      .selectFrom(standings.as("standings"))
      .crossJoin("endpoints")
      .whereRef("endpoints.key", "=", "standings.endpointKey")
      .selectAll("endpoints")
      .select(["dueAt", "owner", "failures", "outcome", "cause"]);
    return ranged(deliveries, "endpoints.id", query).execute();
  },

  /** Pending deliveries count by their message's time, the rest by when they were tried or ended. */
  async countEndpoint({ db }: Session, query: TimeWindow & { endpointKey: number }): Promise<EndpointCounts> {
    const pending = await db
      .selectFrom("queue")
      .select([countWhere(UNDERWAY).as("underway"), countWhere(sql`not ${UNDERWAY}`).as("untried")])
      .where("endpointKey", "=", query.endpointKey)
      .where(within("queue.messageKey", query))
      .executeTakeFirstOrThrow();
    const history = db.selectFrom("attempts").where("endpointKey", "=", query.endpointKey).where(within("key", query));
    const { lines, ...ended } = await history
      .select([
        sql<number>`count(*)`.as("lines"),
        countWhere(endedAs(OUTCOME.succeeded)).as("succeeded"),
        countWhere(endedAs(OUTCOME.dead)).as("dead"),
        countWhere(endedAs(OUTCOME.cancelled)).as("cancelled"),
      ])
      .executeTakeFirstOrThrow();
    const { unsuccessful, failedAttempts } = await history
      .select([sql<number>`count(*)`.as("unsuccessful"), sql<number>`count(url)`.as("failedAttempts")])
      .where("cause", "is not", null)
      .executeTakeFirstOrThrow();
    return { ...pending, ...ended, failedAttempts, successfulAttempts: lines - unsuccessful };
  },
};

import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { idClaim } from "../../model/claims.ts";
import type { FailureCause } from "../../model/failure.ts";
import { type AttemptAddress, type Key, keyOfId } from "../../model/ids.ts";
import { type EndpointRecord, OUTCOME } from "../../model/records.ts";
import type { Session } from "../session.ts";
import type { Tables } from "../tables.ts";
import { APP_FACTS, type AppFacts } from "./applications.ts";
import { endedAs } from "./history.ts";
import { allOf, type ListedMessage, MESSAGE_FACTS, type TimeWindow, within } from "./messages.ts";
import type { Range } from "./paging.ts";
import { endpointsOf } from "./subjects.ts";

/** Tasks store it as JSON, so message keys are text. The window is of the messages' times. */
export interface DeadLetterSelection extends TimeWindow {
  appKey?: number;
  endpointKey?: number;
  eventType?: string;
  cause?: FailureCause;
  messageKeys?: string[];
  deliveries?: Array<[messageKey: string, endpointKey: number]>;
}

/** An endpoint, with what names its application. */
export type Place = Pick<EndpointRecord, "key" | "id" | "uid" | "kind" | "url" | "disabledReason" | "deletedAt"> & {
  app: AppFacts;
};

export interface DeadLetter extends AttemptAddress {
  cause: FailureCause;
  statusCode: number;
  message: ListedMessage;
  place: Place;
}

export interface DeadLetterGroup {
  place: Place;
  cause: FailureCause;
  count: number;
  oldest: Key;
  newest: Key;
}

export const isDead = endedAs(OUTCOME.dead);
const CAUSE = sql<FailureCause>`cause`.as("cause");

/** The endpoints that a selection reaches. What a deleted application still holds is nobody's. */
export async function inScope(
  session: Session,
  { appKey, endpointKey }: DeadLetterSelection,
): Promise<Expression<SqlBool>> {
  if (endpointKey !== undefined) return sql`${sql.ref("attempts.endpointKey")} = ${endpointKey}`;
  const { db, oneOf } = session;
  const deleted = db.selectFrom("applications").select("key").where("deletedAt", "is not", null);
  const rows = await (appKey === undefined
    ? db.selectFrom("endpoints").select("key").where("appKey", "in", deleted)
    : endpointsOf(session, appKey)
  ).execute();
  const among = oneOf(
    "attempts.endpointKey",
    rows.map(({ key }) => key),
  );
  if (appKey !== undefined) return among;
  return allOf([rows.length > 0 && sql`not ${among}`]);
}

export function amongNamed({ oneOf }: Session, { messageKeys, deliveries }: DeadLetterSelection): Expression<SqlBool> {
  const pairs = deliveries?.map(
    ([message, endpoint]) => sql`(cast(${BigInt(message)} as bigint), cast(${endpoint} as bigint))`,
  );
  return allOf([
    messageKeys && oneOf("attempts.messageKey", messageKeys.map(BigInt)),
    deliveries &&
      oneOf(
        "attempts.messageKey",
        deliveries.map(([message]) => BigInt(message)),
      ),
    pairs && sql`(message_key, endpoint_key) in (values ${sql.join(pairs)})`,
  ]);
}

/** A lower bound keeps SQLite on the dead letters in order of time, and off the endpoint's whole history. */
function bounded(selection: DeadLetterSelection): DeadLetterSelection {
  return { ...selection, since: selection.since ?? 0 };
}

/** An object around the query, which would refuse to be awaited. */
async function selected(
  session: Session,
  selection: DeadLetterSelection,
): Promise<{ letters: SelectQueryBuilder<Tables, "attempts", object> }> {
  const { eventType, cause } = selection;
  const conditions = allOf([
    isDead,
    await inScope(session, selection),
    amongNamed(session, selection),
    within("attempts.messageKey", selection),
    cause !== undefined && sql`cause || '' = ${cause}`,
    eventType !== undefined && sql`dead_type = ${eventType}`,
  ]);
  return { letters: session.db.selectFrom("attempts").where(conditions) };
}

export async function placesOf({ db, oneOf }: Session, endpointKeys: number[]): Promise<Map<number, Place>> {
  const endpoints = await db
    .selectFrom("endpoints")
    .select(["key", "id", "uid", "kind", "url", "disabledReason", "deletedAt", "appKey"])
    .where(oneOf("key", [...new Set(endpointKeys)]))
    .execute();
  const apps = await db
    .selectFrom("applications")
    .select(APP_FACTS)
    .where(
      oneOf(
        "key",
        endpoints.map(({ appKey }) => appKey),
      ),
    )
    .execute();
  const byKey = new Map(apps.map((app) => [app.key, app]));
  return new Map(
    endpoints.flatMap(({ appKey, ...endpoint }) => {
      const app = byKey.get(appKey);
      return app ? [[endpoint.key, { ...endpoint, app }]] : [];
    }),
  );
}

/** Adds to lines of history their messages and endpoints. */
export async function described(
  session: Session,
  lines: Array<Omit<DeadLetter, "message" | "place">>,
): Promise<DeadLetter[]> {
  if (lines.length === 0) return [];
  const found = await session.db
    .selectFrom("messages")
    .select(MESSAGE_FACTS)
    .where(
      session.oneOf(
        "key",
        lines.map(({ messageKey }) => messageKey),
      ),
    )
    .execute();
  const messages = new Map(found.map((message) => [message.key, message]));
  const places = await placesOf(
    session,
    lines.map(({ endpointKey }) => endpointKey),
  );
  return lines.flatMap((line) => {
    const [message, place] = [messages.get(line.messageKey), places.get(line.endpointKey)];
    return message && place ? [{ ...line, message, place }] : [];
  });
}

export const deadLetterReads = {
  async listDeadLetters(session: Session, query: DeadLetterSelection & Range<AttemptAddress>): Promise<DeadLetter[]> {
    const { past, descending, limit } = query;
    const [direction, beyond] = descending ? (["desc", sql`<`] as const) : (["asc", sql`>`] as const);
    const { letters } = await selected(session, bounded(query));
    // The page is cut from the indexes alone, and only its own rows are read.
    const page = letters
      .select(["messageKey", "endpointKey"])
      .where(allOf([past && sql`(message_key, endpoint_key) ${beyond} (${past.messageKey}, ${past.endpointKey})`]))
      .orderBy("messageKey", direction)
      .orderBy("endpointKey", direction)
      .limit(limit);
    const lines = await session.db
      .selectFrom(page.as("page"))
      .innerJoin("attempts", (join) =>
        join
          .onRef("attempts.messageKey", "=", "page.messageKey")
          .onRef("attempts.endpointKey", "=", "page.endpointKey"),
      )
      .select(["page.messageKey", "page.endpointKey", "key", "statusCode", CAUSE])
      .where(isDead)
      .orderBy("page.messageKey", direction)
      .orderBy("page.endpointKey", direction)
      .execute();
    return described(session, lines);
  },

  async countDeadLetters(session: Session, selection: DeadLetterSelection): Promise<number> {
    const { letters } = await selected(session, bounded(selection));
    return (await letters.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow()).count;
  },

  /** By endpoint and cause, largest first. */
  async groupDeadLetters(
    session: Session,
    query: DeadLetterSelection & { limit: number },
  ): Promise<{ groups: DeadLetterGroup[]; total: number }> {
    const { letters } = await selected(session, query);
    const rows = await letters
      .select([
        "endpointKey",
        CAUSE,
        sql<number>`count(*)`.as("count"),
        sql<number>`sum(count(*)) over ()`.as("total"),
        sql<Key>`min(message_key)`.as("oldest"),
        sql<Key>`max(message_key)`.as("newest"),
      ])
      .groupBy(["endpointKey", "cause"])
      .orderBy(sql`count(*)`, "desc")
      .orderBy("endpointKey")
      .orderBy("cause")
      .limit(query.limit)
      .execute();
    const places = await placesOf(
      session,
      rows.map(({ endpointKey }) => endpointKey),
    );
    const groups = rows.flatMap((row) => {
      const place = places.get(row.endpointKey);
      return place ? [{ ...row, place }] : [];
    });
    return { groups, total: rows[0]?.total ?? 0 };
  },

  /** The endpoints with an id, deleted ones too, as their dead letters outlive them. Newest first. */
  endpointsById(
    { db }: Session,
    { id, appKey }: { id: string; appKey: number | undefined },
  ): Promise<Array<Pick<EndpointRecord, "key" | "appKey" | "deletedAt">>> {
    const named = db
      .selectFrom("endpoints")
      .innerJoin("applications", "applications.key", "endpoints.appKey")
      .select(["endpoints.key", "appKey", "endpoints.deletedAt"])
      .where("endpoints.id", "=", id)
      .where("applications.deletedAt", "is", null);
    return (appKey === undefined ? named : named.where("appKey", "=", appKey))
      .orderBy("endpoints.key", "desc")
      .execute();
  },

  /** By name, the keys of those that exist. An event id or a provider's id needs the application. */
  async messageKeysOf(
    { db, oneOf }: Session,
    { names, appKey }: { names: string[]; appKey: number | undefined },
  ): Promise<Map<string, Key>> {
    const byId = await db
      .selectFrom("messages")
      .select(["id", "key", "appKey"])
      .where(
        oneOf(
          "key",
          names.flatMap((name) => keyOfId("msg_", name) ?? []),
        ),
      )
      .execute();
    const keys = new Map(byId.filter((row) => row.appKey === (appKey ?? row.appKey)).map(({ id, key }) => [id, key]));
    if (appKey === undefined) return keys;
    const claimed = new Map(
      names.flatMap((name) =>
        (["eventId", "providerId"] as const).map((kind) => [idClaim(kind, name, appKey).name, name]),
      ),
    );
    const claims = await db
      .selectFrom("claims")
      .select(["name", "value"])
      .where(oneOf("name", [...claimed.keys()]))
      .execute();
    for (const { name, value } of claims) keys.set(claimed.get(name) as string, BigInt(value));
    return keys;
  },
};

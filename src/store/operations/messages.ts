import { type Expression, type SqlBool, sql } from "kysely";
import { idClaim } from "../../model/claims.ts";
import { type Key, keyAt, keyOfId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import type { MessageRecord } from "../../model/records.ts";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";
import { fitting, type Listing, type Range, ranged } from "./paging.ts";

export interface MessageFilter {
  eventTypes?: string[];
  channel?: string;
  tag?: string;
}

/** `since` is included, `until` is not. */
export interface TimeWindow {
  since?: number;
  until?: number;
}

export type MessageQuery = Range<Key> & MessageFilter & TimeWindow & { appKey: number; withContent: boolean };

/** A message whose `payload` is there only if it was asked for. `size` is null once the payload is gone. */
export type ListedMessage = MessageRecord & { size: number | null };

/** Every column but the payload. */
export const MESSAGE_FACTS = [
  "messages.key",
  "messages.appKey",
  "messages.id",
  "messages.eventType",
  "messages.eventId",
  "messages.providerId",
  "messages.resourceId",
  "messages.channels",
  "messages.tags",
  "messages.details",
  "messages.payloadExpiresAt",
  sql<null>`null`.as("payload"),
  sql<number | null>`length(${sql.ref("messages.payload")})`.as("size"),
] as const;

export function allOf(conditions: Array<Expression<SqlBool> | false | undefined>): Expression<SqlBool> {
  const given = conditions.filter((condition) => !!condition);
  return given.length > 0 ? sql`(${sql.join(given, sql` and `)})` : sql`1 = 1`;
}

export function within(keyColumn: string, { since, until }: TimeWindow): Expression<SqlBool> {
  return allOf([
    since !== undefined && sql`${sql.ref(keyColumn)} >= ${keyAt(since)}`,
    until !== undefined && sql`${sql.ref(keyColumn)} < ${keyAt(until)}`,
  ]);
}

function hasLabel(column: string, label: string): Expression<SqlBool> {
  return sql`${sql.ref(column)} is not null and replace(${sql.ref(column)}, ${`,${label},`}, '') <> ${sql.ref(column)}`;
}

/** For a query that has the `messages` table. */
export function matching({ oneOf }: Session, { eventTypes, channel, tag }: MessageFilter): Expression<SqlBool> {
  return allOf([
    eventTypes !== undefined && oneOf("messages.eventType", eventTypes),
    channel !== undefined && hasLabel("messages.channels", channel),
    tag !== undefined && hasLabel("messages.tags", tag),
  ]);
}

const messagesByKey = prepared(({ db, oneOf }, { keys }: { keys: Key[] }) =>
  db.selectFrom("messages").selectAll().where(oneOf("key", keys)).orderBy("key"),
);

const payloadsByKey = prepared(({ db, oneOf }, { keys }: { keys: Key[] }) =>
  db.selectFrom("messages").select(["key", "payload"]).where(oneOf("key", keys)),
);

export function readMessages(session: Session, keys: Key[]): Promise<MessageRecord[]> {
  return messagesByKey(session, { keys });
}

export async function withPayloads<Row extends ListedMessage>(
  session: Session,
  all: Row[],
  wanted: boolean,
): Promise<Listing<Row>> {
  if (!wanted || all.length === 0) return { rows: all, cut: false };
  const rows = fitting(all, LIMITS.pageBytes);
  const keys = rows.map(({ key }) => key);
  const found = await payloadsByKey(session, { keys });
  const payloads = new Map(found.map(({ key, payload }) => [key, payload]));
  for (const row of rows) row.payload = payloads.get(row.key) ?? null;
  return { rows, cut: rows.length < all.length };
}

/** `name` is a message's id, its `eventId`, or its provider's id. */
export async function findMessage(
  session: Session,
  { appKey, name, withContent }: { appKey: number; name: string; withContent: boolean },
): Promise<ListedMessage | undefined> {
  const { db, oneOf } = session;
  const messages = db.selectFrom("messages").select(MESSAGE_FACTS).where(sql`app_key + 0`, "=", appKey);
  const key = keyOfId("msg_", name);
  let message = key && (await messages.where("key", "=", key).where("id", "=", name).executeTakeFirst());
  if (!message) {
    const names = [idClaim("eventId", name, appKey).name, idClaim("providerId", name, appKey).name];
    const claim = await db.selectFrom("claims").select("value").where(oneOf("name", names)).executeTakeFirst();
    message = claim && (await messages.where("key", "=", BigInt(claim.value)).executeTakeFirst());
  }
  return message ? (await withPayloads(session, [message], withContent)).rows[0] : undefined;
}

export const messageReads = {
  findMessage,

  readMessages,

  async listMessages(session: Session, query: MessageQuery): Promise<Listing<ListedMessage>> {
    const messages = session.db
      .selectFrom("messages")
      .select(MESSAGE_FACTS)
      .where("appKey", "=", query.appKey)
      .where(within("messages.key", query))
      .where(matching(session, query));
    return withPayloads(session, await ranged(messages, "messages.key", query).execute(), query.withContent);
  },
};

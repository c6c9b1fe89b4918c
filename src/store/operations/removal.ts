import { sql } from "kysely";
import { idClaim } from "../../model/claims.ts";
import type { EndedAt } from "../../model/events.ts";
import type { Key } from "../../model/ids.ts";
import type { EndpointRecord, MessageRecord, QueueRecord } from "../../model/records.ts";
import { MIB } from "../../model/units.ts";
import type { Session } from "../session.ts";
import { type Ending, endDeliveries } from "./deliveries.ts";
import { endpointLease } from "./nodes.ts";
import { countUpTo, fitting } from "./paging.ts";

export type Removable = Pick<MessageRecord, "key" | "appKey" | "eventId" | "providerId"> & { size: number | null };

export type Pending = Pick<QueueRecord, "messageKey" | "owner" | "dueAt" | "since" | "failures"> & {
  endpoint: Pick<EndpointRecord, "key" | "appKey" | "kind" | "paused" | "unverified">;
};

export const MESSAGES_PER_SLICE = 1000;
const BYTES_PER_SLICE = 16 * MIB;
/** Attempts and deliveries together. Each endpoint with a pending delivery takes statements of its own, and counts more. */
const ROWS_PER_SLICE = 5000;
const ROWS_PER_ENDPOINT = 50;
const MOST_PROBES = 20_000;

export const REMOVABLE = [
  "messages.key",
  "messages.appKey",
  "messages.eventId",
  "messages.providerId",
  sql<number | null>`length(payload)`.as("size"),
] as const;

export function keysOf(rows: Array<{ key: Key }>): Key[] {
  return rows.map(({ key }) => key);
}

/** The queue has no index by message, so this goes by the endpoints that are owed anything in the keys' range. */
async function pendingOf({ db, oneOf }: Session, messages: Removable[]): Promise<Pending[] | undefined> {
  const keys = new Set(keysOf(messages));
  const sorted = [...keys].sort((a, b) => (a < b ? -1 : 1));
  const inRange = sql<boolean>`message_key between ${sorted[0]} and ${sorted.at(-1)}`;
  const owed = await db
    .selectFrom("endpoints")
    .select(["key", "appKey", "kind", "paused", "unverified"])
    .where(oneOf("appKey", [...new Set(messages.map(({ appKey }) => appKey))]))
    .where(
      sql`(select 1 from ${sql.table("queue")} where endpoint_key = ${sql.ref("endpoints.key")} and ${inRange}
        order by message_key limit 1)`,
      "is not",
      null,
    )
    .execute();
  if (owed.length === 0) return [];
  const endpoints = new Map(owed.map((endpoint) => [endpoint.key, endpoint]));
  const rows = await db
    .selectFrom("queue")
    .select(["endpointKey", "messageKey", "owner", "dueAt", "since", "failures"])
    .where(oneOf("endpointKey", [...endpoints.keys()]))
    .where(owed.length * keys.size <= MOST_PROBES ? oneOf("messageKey", sorted) : inRange)
    .$if(keys.size > 1, (query) => query.limit(ROWS_PER_SLICE + 1))
    .execute();
  if (keys.size > 1 && rows.length > ROWS_PER_SLICE) return undefined;
  return rows
    .filter(({ messageKey }) => keys.has(messageKey))
    .map(({ endpointKey, ...row }) => ({ ...row, endpoint: endpoints.get(endpointKey) as Pending["endpoint"] }));
}

/** As many of the messages, from the first on, as one short write can deal with, and their pending deliveries. */
export async function sliceOf<Row extends Removable>(
  session: Session,
  candidates: Row[],
): Promise<{ messages: Row[]; pending: Pending[] }> {
  let messages = fitting(candidates, BYTES_PER_SLICE);
  while (messages.length > 0) {
    const history = session.db.selectFrom("attempts").where(session.oneOf("messageKey", keysOf(messages)));
    const attempts = await countUpTo(session, ROWS_PER_SLICE + 1, history);
    const alone = messages.length === 1;
    const pending = alone || attempts <= ROWS_PER_SLICE ? await pendingOf(session, messages) : undefined;
    const endpoints = new Set(pending?.map(({ endpoint }) => endpoint)).size;
    if (pending && (alone || attempts + pending.length + endpoints * ROWS_PER_ENDPOINT <= ROWS_PER_SLICE)) {
      return { messages, pending };
    }
    messages = messages.slice(0, Math.ceil(messages.length / 4));
  }
  return { messages, pending: [] };
}

export async function endPending(
  session: Session,
  pending: Pending[],
  ending: Omit<Ending, "endpointKey">,
): Promise<EndedAt[]> {
  const byEndpoint = new Map<Pending["endpoint"], Key[]>();
  for (const { endpoint, messageKey } of pending) {
    const keys = byEndpoint.get(endpoint) ?? [];
    keys.push(messageKey);
    byEndpoint.set(endpoint, keys);
  }
  const ended: EndedAt[] = [];
  for (const [{ key, appKey }, keys] of byEndpoint) {
    const count = await endDeliveries(session, { ...ending, endpointKey: key }, keys);
    if (count > 0) ended.push({ endpointKey: key, appKey, count, outcome: ending.outcome, cause: ending.cause });
  }
  return ended;
}

/** With every row that belongs to them. None may have a pending delivery. */
export async function removeMessages({ db, oneOf }: Session, messages: Removable[]): Promise<void> {
  if (messages.length === 0) return;
  const keys = keysOf(messages);
  const claims = messages.flatMap((message) =>
    (["eventId", "providerId"] as const).flatMap((kind) => {
      const id = message[kind];
      return id === null ? [] : [idClaim(kind, id, message.appKey).name];
    }),
  );
  if (claims.length > 0) await db.deleteFrom("claims").where(oneOf("name", claims)).execute();
  for (const table of ["attempts", "pullPositions", "keptMessages", "marks"] as const) {
    await db.deleteFrom(table).where(oneOf("messageKey", keys)).execute();
  }
  await db.deleteFrom("messages").where(oneOf("key", keys)).execute();
}

/** The answers go too, since a receiver's answer may quote what it was sent. */
export async function removePayloads({ db, oneOf }: Session, keys: Key[]): Promise<void> {
  if (keys.length === 0) return;
  await db.updateTable("messages").set({ payload: null, payloadExpiresAt: null }).where(oneOf("key", keys)).execute();
  await db
    .updateTable("attempts")
    .set({ response: null })
    .where(oneOf("messageKey", keys))
    .where("response", "is not", null)
    .execute();
}

/** With every row that belongs to them but their history. */
export async function removeEndpoints({ db, oneOf }: Session, keys: number[]): Promise<void> {
  if (keys.length === 0) return;
  for (const table of ["pullHeads", "pullPositions", "pullConsumers", "proofs", "outages", "handlers"] as const) {
    await db.deleteFrom(table).where(oneOf("endpointKey", keys)).execute();
  }
  const leases = keys.map(endpointLease);
  await db.deleteFrom("leases").where(oneOf("name", leases)).execute();
  await db.deleteFrom("endpoints").where(oneOf("key", keys)).execute();
}

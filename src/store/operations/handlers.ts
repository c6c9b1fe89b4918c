import { notFound } from "../../model/errors.ts";
import { type Key, timeOfKey } from "../../model/ids.ts";
import { compilePatterns } from "../../model/patterns.ts";
import { configOf, detailsOf, type EndpointConfig, type EndpointRecord, type Flag } from "../../model/records.ts";
import type { ResourceVersion } from "../marks.ts";
import type { HandlerRecord } from "../schema/receiving.ts";
import type { Session } from "../session.ts";
import { reviveDeliveries } from "./deliveries.ts";
import { endpointReads, endpointWrites } from "./endpoints.ts";

export type DeclaredConfig = Pick<EndpointConfig, "timeout" | "retrySchedule"> & { eventTypes: string[] };

export interface HandlerDeclaration {
  name: string;
  config: DeclaredConfig;
  /** These are used only if the endpoint has to be created. */
  id: string;
  uid: string | null;
  secrets: string;
}

export interface RegisteredHandler {
  endpoint: EndpointRecord;
  state: HandlerRecord;
  created: boolean;
}

/** A handler's search for the events from before its registration. */
export type Backfill = Pick<HandlerRecord, "endpointKey" | "appKey" | "since">;

const BACKFILL_SLICE = 1000;
const URL_PREFIX = "handler:";

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

async function register(
  session: Session,
  appKey: number,
  since: Key,
  { name, config, id, uid, secrets }: HandlerDeclaration,
): Promise<RegisteredHandler> {
  const { db } = session;
  const url = URL_PREFIX + name;
  const declared = JSON.stringify(config);
  const known = await db
    .selectFrom("endpoints")
    .selectAll()
    .where("appKey", "=", appKey)
    .where("kind", "=", "handler")
    .where("url", "=", url)
    .where("deletedAt", "is", null)
    .forUpdate()
    .executeTakeFirst();
  const isUidFree = !known && uid !== null && !(await endpointReads.findEndpoint(session, { appKey, name: uid }));
  let endpoint =
    known ??
    (await endpointWrites.createEndpoint(session, {
      ...{ id, appKey, kind: "handler", uid: isUidFree ? uid : null, url, config: declared, secrets },
      ...{ ordered: 0, paused: 0, unverified: 0, disabledReason: null },
    }));
  const endpointKey = endpoint.key;
  const before = await db.selectFrom("handlers").selectAll().where("endpointKey", "=", endpointKey).executeTakeFirst();
  const was: Partial<DeclaredConfig> = JSON.parse(before?.declared ?? "{}");
  // The patterns are always the code's. An operator's other edits give way only when the code itself changes.
  const merged: EndpointConfig = { ...configOf(endpoint), eventTypes: config.eventTypes };
  if (differ(was.timeout, config.timeout)) merged.timeout = config.timeout;
  if (differ(was.retrySchedule, config.retrySchedule)) merged.retrySchedule = config.retrySchedule;
  const hadPatterns = configOf(endpoint).eventTypes;
  if (JSON.stringify(merged) !== endpoint.config) {
    const update = { key: endpointKey, fields: { config: JSON.stringify(merged) }, endingKey: since };
    endpoint = (await endpointWrites.updateEndpoint(session, update)).after;
  }
  const state: HandlerRecord =
    before && !differ(hadPatterns, config.eventTypes)
      ? { ...before, declared }
      : { endpointKey, appKey, declared, since, filledTo: null, filled: 0 };
  await db
    .insertInto("handlers")
    .values(state)
    .onConflict((conflict) => conflict.column("endpointKey").doUpdateSet(state))
    .execute();
  return { endpoint, state, created: !known };
}

/**
 * Of these events, those that this handler has never been owed and that no other had run when it was registered.
 * Handlers that are registered together therefore all get an event, however quick one of them is.
 */
async function stillOwed({ db, oneOf }: Session, { endpointKey, since }: Backfill, keys: Key[]): Promise<Key[]> {
  if (keys.length === 0) return [];
  const among = oneOf("messageKey", keys);
  const newcomers = await db
    .selectFrom("handlers")
    .innerJoin("endpoints", "endpoints.key", "handlers.endpointKey")
    .select("url")
    .where("since", "=", since)
    .execute();
  const isRival = (url: string | null): boolean =>
    url?.startsWith(URL_PREFIX) === true && !newcomers.some((newcomer) => newcomer.url === url);
  // The queue first, since a delivery may move from there into history meanwhile.
  const queued = db.selectFrom("queue").select("messageKey").where("endpointKey", "=", endpointKey).where(among);
  const pending = await queued.execute();
  const attempts = await db
    .selectFrom("attempts")
    .select(["messageKey", "endpointKey", "key", "url"])
    .where(among)
    .execute();
  const marks = await db.selectFrom("marks").select(["messageKey", "handler", "markedAt"]).where(among).execute();
  const had = [
    ...pending,
    ...attempts.filter((row) => row.endpointKey === endpointKey || (row.key < since && isRival(row.url))),
    ...marks.filter(({ markedAt, handler }) => markedAt < timeOfKey(since) && isRival(URL_PREFIX + handler)),
  ];
  const hadKeys = new Set(had.map(({ messageKey }) => messageKey));
  return keys.filter((key) => !hadKeys.has(key));
}

export const handlerReads = {
  /** Looks at the next slice of a source's events. `last` is undefined once there are no more. */
  async findEarlierEvents(
    session: Session,
    query: Backfill & { patterns: string[]; after: Key | null; before: Key },
  ): Promise<{ keys: Key[]; last: Key | undefined }> {
    const slice = await session.db
      .selectFrom("messages")
      .select(["key", "eventType", "details"])
      .where("appKey", "=", query.appKey)
      .where("key", ">", query.after ?? 0n)
      .where("key", "<", query.before)
      .orderBy("key")
      .limit(BACKFILL_SLICE)
      .execute();
    const matches = compilePatterns(query.patterns);
    // A test event was meant for one endpoint only.
    const matching = slice
      .filter((event) => matches(event.eventType) && !detailsOf(event).example)
      .map(({ key }) => key);
    return { keys: await stillOwed(session, query, matching), last: slice[BACKFILL_SLICE - 1]?.key };
  },

  readResourceVersion(
    { db }: Session,
    { appKey, scope, resource }: Pick<ResourceVersion, "scope" | "resource"> & { appKey: number },
  ): Promise<{ version: string; messageKey: Key } | undefined> {
    return db
      .selectFrom("resourceVersions")
      .select(["version", "messageKey"])
      .where("appKey", "=", appKey)
      .where("scope", "=", scope)
      .where("resource", "=", resource)
      .executeTakeFirst();
  },
};

export const handlerWrites = {
  /** All in one transaction, under the source's lock, so that processes which start together agree. */
  async registerHandlers(
    session: Session,
    { appKey, since, handlers }: { appKey: number; since: Key; handlers: HandlerDeclaration[] },
  ): Promise<RegisteredHandler[]> {
    const source = session.db.selectFrom("applications").select("key").where("key", "=", appKey);
    if (!(await source.where("deletedAt", "is", null).forUpdate().executeTakeFirst())) throw notFound("Source");
    const registered: RegisteredHandler[] = [];
    for (const handler of handlers) registered.push(await register(session, appKey, since, handler));
    return registered;
  },

  /** Hands over earlier events and notes the progress together. False when this backfill is no longer wanted. */
  async backfillHandler(
    session: Session,
    { keys, filledTo, filled, ...backfill }: Backfill & { keys: Key[]; filledTo: Key | null; filled: Flag },
  ): Promise<boolean> {
    const { db } = session;
    const { endpointKey, since } = backfill;
    // The update takes the row's lock, so that two processes never hand over the same event.
    const { numUpdatedRows } = await db
      .updateTable("handlers")
      .set({ filledTo, filled })
      .where("endpointKey", "=", endpointKey)
      .where("since", "=", since)
      .where("filled", "=", 0)
      .where("endpointKey", "in", (builder) =>
        builder.selectFrom("endpoints").select("key").where("key", "=", endpointKey).where("deletedAt", "is", null),
      )
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return false;
    // Retention may have taken some since they were found.
    const stored = await db.selectFrom("messages").select("key").where(session.oneOf("key", keys)).execute();
    const messageKeys = await stillOwed(
      session,
      backfill,
      stored.map(({ key }) => key),
    );
    await reviveDeliveries(session, { endpointKey, messageKeys, manual: 0 });
    return true;
  },

  /** Ends the wait of a delivery that was put off, unless a failure is why it waits. False if it was not waiting. */
  async hastenDelivery({ db, now }: Session, delivery: { endpointKey: number; messageKey: Key }): Promise<boolean> {
    const { numUpdatedRows } = await db
      .updateTable("queue")
      .set({ dueAt: now })
      .where("endpointKey", "=", delivery.endpointKey)
      .where("messageKey", "=", delivery.messageKey)
      .where("owner", "is", null)
      .where("failures", "=", 0)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  },
};

import { type RawBuilder, sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import { type EndpointKind, type Flag, OUTCOME, type QueueRecord, type WholeMessage } from "../../model/records.ts";
import type { Session } from "../session.ts";
import { endDeliveries, orderUnordered } from "./deliveries.ts";
import { type Changes, changesSince } from "./installation.ts";
import { holdLease, holdOwner } from "./nodes.ts";
import { fitting } from "./paging.ts";

export interface WaitingEndpoint {
  key: number;
  appKey: number;
  kind: EndpointKind;
  dueAt: number;
  /** Deleted or disabled: what it is owed must end. */
  closed: Flag;
  /** Paused, unproved or served by another node. */
  held: Flag;
}

export interface ClaimSize {
  limit: number;
  bytes: number;
  /** The first payload may exceed `bytes`, up to this size. */
  largest: number;
  /** On an ordered endpoint: the most deliveries of one resource. */
  run: number;
}

export interface ClaimRequest extends ClaimSize {
  endpointKey: number;
  /** Of the endpoint, as the lane knows it. */
  version: number;
  owner: number;
  exclusive: boolean;
  /** Whether a retry leads, or a fresh delivery. It decides when only one is taken. */
  retryFirst: boolean;
  /** On an ordered endpoint: the resource after which to go on looking. */
  after: string | null;
  /** On an ordered endpoint: look through its whole queue for deliveries that have no place in the order. */
  tidy: boolean;
  /** Dates the ending of a delivery whose payload is gone. */
  key: Key;
}

export type ClaimedDelivery = Pick<QueueRecord, "dueAt" | "since" | "failures" | "manual" | "orderKey"> & {
  message: WholeMessage;
};

export type ClaimResult =
  | { kind: "lost" | "stale" | "elsewhere" | "no room" }
  | {
      kind: "claimed";
      deliveries: ClaimedDelivery[];
      nextDueAt: number | null;
      after: string | null;
      failingSince: number | null;
    };

type Candidate = Omit<ClaimedDelivery, "message"> & { messageKey: Key; size: number | null };

type Line = Candidate & Pick<QueueRecord, "owner">;

interface Selection {
  chosen: Candidate[];
  nextDueAt: number | null;
  after: string | null;
}

const ENDPOINTS_PER_SCAN = 1000;
const RESOURCES_PER_CLAIM = 512;
const RESOURCES_WITH_RUNS = 16;
const queue = sql.table("queue");

function sizeOf(messageKey: string): RawBuilder<number | null> {
  return sql`(select length(payload) from ${sql.table("messages")} where key = ${sql.ref(messageKey)})`;
}

const LINE = sql`line.message_key, line.owner, line.due_at, line.since, line.failures, line.manual, line.order_key,
  ${sizeOf("line.messageKey")} as size`;

function byTurns<T>(first: T[], second: T[]): T[] {
  return [...first.flatMap((item, index) => [item, ...second.slice(index, index + 1)]), ...second.slice(first.length)];
}

/** Fresh backlog takes turns with retries and replays, so that neither can starve the other. */
async function selectDue({ db, now }: Session, request: ClaimRequest): Promise<Selection> {
  const { endpointKey, limit, bytes, retryFirst } = request;
  const waiting = db
    .selectFrom("queue")
    .where("endpointKey", "=", endpointKey)
    .where("owner", "is", null)
    .orderBy("dueAt")
    .orderBy("messageKey");
  const candidates = waiting
    .select(["messageKey", "dueAt", "since", "failures", "manual", "orderKey", sizeOf("queue.messageKey").as("size")])
    .forUpdate()
    .skipLocked();
  const due = await candidates.where("dueAt", ">", 0).where("dueAt", "<=", now).limit(limit).execute();
  const fresh = await candidates
    .where("dueAt", "=", 0)
    .limit(limit - Math.min(due.length, (limit + Number(retryFirst)) >> 1))
    .execute();
  const chosen = fitting((retryFirst ? byTurns(due, fresh) : byTurns(fresh, due)).slice(0, limit), bytes);
  if (chosen.length === limit || chosen.length < fresh.length + due.length)
    return { chosen, nextDueAt: 0, after: null };
  const next = await waiting.select("dueAt").where("dueAt", ">", now).limit(1).executeTakeFirst();
  return { chosen, nextDueAt: next?.dueAt ?? null, after: null };
}

/** With few resources ready, one claim takes a run of each, so that a message does not cost a claim of its own. */
async function selectFollowers(
  { db, now }: Session,
  { endpointKey, limit, run }: ClaimRequest,
  heads: Candidate[],
): Promise<Candidate[]> {
  const length = Math.min(run, Math.floor(limit / heads.length));
  if (heads.length === 0 || heads.length > RESOURCES_WITH_RUNS || length < 2) return [];
  const runs = heads.map(
    ({ orderKey }) => sql`select * from (
      select * from ${queue} where endpoint_key = ${endpointKey} and order_key = ${orderKey} order by position limit ${length}
    ) as run`,
  );
  const { rows } =
    await sql<Line>`select ${LINE} from (${sql.join(runs, sql` union all `)}) as line order by position`.execute(db);
  const headKeys = new Set(heads.map(({ messageKey }) => messageKey));
  const begun = new Set<string | null>();
  const stopped = new Set<string | null>();
  return rows.filter(({ messageKey, orderKey, owner, dueAt }) => {
    const isHead = headKeys.has(messageKey);
    if (isHead) begun.add(orderKey);
    if (!begun.has(orderKey) || owner !== null || dueAt > now) stopped.add(orderKey);
    return !isHead && !stopped.has(orderKey);
  });
}

/** Hops through the index from one resource's head to the next, however much waits behind each. */
async function selectHeads(session: Session, request: ClaimRequest): Promise<Selection> {
  const { endpointKey, after, limit, bytes } = request;
  const nextResource = (condition: RawBuilder<unknown>): RawBuilder<string> =>
    sql`(select order_key from ${queue} where endpoint_key = ${endpointKey} and order_key is not null and ${condition}
      order by order_key limit 1)`;
  const { rows: heads } = await sql<Line>`
    with recursive resources (name, step) as (
      select ${nextResource(after === null ? sql`order_key >= ''` : sql`order_key > ${after}`)}, 1
      union all
      select ${nextResource(sql`order_key > resources.name`)}, step + 1
      from resources where name is not null and step < ${RESOURCES_PER_CLAIM}
    )
    select ${LINE} from resources cross join ${queue} as line
    where line.endpoint_key = ${endpointKey} and line.message_key = (
      select message_key from ${queue} where endpoint_key = ${endpointKey} and order_key = resources.name
      order by position limit 1)
    order by resources.step`.execute(session.db);
  const waiting = heads.filter(({ owner }) => owner === null);
  const due = waiting.filter(({ dueAt }) => dueAt <= session.now);
  const chosen = fitting(due.slice(0, limit), bytes);
  const later = waiting.map(({ dueAt }) => dueAt).filter((dueAt) => dueAt > session.now);
  const last = chosen.length < due.length ? chosen.at(-1) : heads[RESOURCES_PER_CLAIM - 1];
  // A commit that raced with the switch to ordered may have left deliveries without a place in the order.
  const placed = heads.length === 0 && after === null && (await orderUnordered(session, endpointKey));
  if (placed) return selectHeads(session, request);
  const followers = await selectFollowers(session, request, chosen);
  return {
    chosen: fitting([...chosen, ...followers], bytes),
    nextDueAt: later.length > 0 ? Math.min(...later) : null,
    after: last?.orderKey ?? null,
  };
}

async function take(session: Session, request: ClaimRequest, chosen: Candidate[]): Promise<ClaimedDelivery[]> {
  if (chosen.length === 0) return [];
  const { db, oneOf } = session;
  const { endpointKey, owner, key } = request;
  const keys = chosen.map(({ messageKey }) => messageKey);
  const taken = await db
    .updateTable("queue")
    .set({ owner })
    .where("endpointKey", "=", endpointKey)
    .where(oneOf("messageKey", keys))
    .where(sql`coalesce(owner, 0)`, "=", 0)
    .returning("messageKey")
    .execute();
  const owned = new Set(taken.map(({ messageKey }) => messageKey));
  const rows = await db.selectFrom("messages").selectAll().where(oneOf("key", keys)).execute();
  const messages = new Map(rows.filter(({ payload }) => payload !== null).map((row) => [row.key, row as WholeMessage]));
  const expunged = [...owned].filter((messageKey) => !messages.has(messageKey));
  await endDeliveries(session, { endpointKey, key, outcome: OUTCOME.cancelled, cause: "expunged" }, expunged);
  return chosen.flatMap(({ messageKey, dueAt, since, failures, manual, orderKey }) => {
    const message = owned.has(messageKey) && messages.get(messageKey);
    return message ? [{ message, dueAt, since, failures, manual, orderKey }] : [];
  });
}

export const backlogReads = {
  /** What changed, and which endpoints have a backlog: one index hop each, a slice of them at a time. */
  async pulse(
    session: Session,
    { revision, owner, after }: { revision: number; owner: number; after: number },
  ): Promise<{ changes: Changes; waiting: WaitingEndpoint[]; after: number }> {
    const nextEndpoint = (previous: unknown): RawBuilder<number> =>
      sql`(select endpoint_key from ${queue} where owner is null and endpoint_key > ${previous} order by endpoint_key limit 1)`;
    const { rows: waiting } = await sql<WaitingEndpoint>`
      with recursive waiting (key, step) as (
        select ${nextEndpoint(after)}, 1
        union all
        select ${nextEndpoint(sql`waiting.key`)}, step + 1 from waiting where key is not null and step < ${ENDPOINTS_PER_SCAN}
      )
      select e.key, e.app_key, e.kind,
        (select due_at from ${queue} where owner is null and endpoint_key = e.key order by due_at limit 1) as due_at,
        case when e.deleted_at is null and e.disabled_reason is null then 0 else 1 end as closed,
        case when e.paused = 1 or e.unverified = 1 or exists (
          select 1 from ${sql.table("leases")} where name = 'endpoint ' || e.key and owner <> ${owner}
        ) then 1 else 0 end as held
      from waiting cross join ${sql.table("endpoints")} as e where e.key = waiting.key
      order by e.key`.execute(session.db);
    const changes = await changesSince(session, revision);
    return { changes, waiting, after: waiting[ENDPOINTS_PER_SCAN - 1]?.key ?? 0 };
  },
};

export const backlogWrites = {
  async claimDeliveries(session: Session, request: ClaimRequest): Promise<ClaimResult> {
    const { endpointKey, owner } = request;
    if (!(await holdOwner(session, owner))) return { kind: "lost" };
    const endpoint = await session.db
      .selectFrom("endpoints")
      .select(["version", "ordered", "failingSince"])
      .where("key", "=", endpointKey)
      .executeTakeFirst();
    if (endpoint?.version !== request.version) return { kind: "stale" };
    if (request.exclusive && !(await holdLease(session, `endpoint ${endpointKey}`, owner)))
      return { kind: "elsewhere" };
    if (endpoint.ordered && request.tidy) await orderUnordered(session, endpointKey);
    const { chosen, nextDueAt, after } = await (endpoint.ordered ? selectHeads : selectDue)(session, request);
    if ((chosen[0]?.size ?? 0) > request.largest) return { kind: "no room" };
    const deliveries = await take(session, request, chosen);
    return { kind: "claimed", deliveries, nextDueAt, after, failingSince: endpoint.failingSince };
  },
};

import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import type { QueueRecord } from "../../model/records.ts";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";
import type { Tables } from "../tables.ts";
import { orderUnordered } from "./deliveries.ts";
import { fitting } from "./paging.ts";

export interface ClaimSize {
  limit: number;
  bytes: number;
  /** The first payload may exceed `bytes`, up to this size. */
  largest: number;
  /** On an ordered endpoint: the most deliveries of one resource. */
  run: number;
}

export interface Search extends ClaimSize {
  endpointKey: number;
  /** Whether a retry leads, or a fresh delivery. It decides when only one is taken. */
  retryFirst: boolean;
  /** On an ordered endpoint: the resource after which to go on looking. */
  after: string | null;
}

export type Candidate = Pick<QueueRecord, "messageKey" | "dueAt" | "since" | "failures" | "manual" | "orderKey"> & {
  size: number | null;
};

type Line = Candidate & Pick<QueueRecord, "owner">;
type Slice = { endpointKey: number; limit: number };

interface Selection {
  chosen: Candidate[];
  nextDueAt: number | null;
  after: string | null;
}

const RESOURCES_PER_CLAIM = 512;
const RESOURCES_WITH_RUNS = 16;
const CANDIDATE = ["messageKey", "dueAt", "since", "failures", "manual", "orderKey"] as const;
const queue = sql.table("queue");

function sizeOf(messageKey: string): RawBuilder<number | null> {
  return sql`(select length(payload) from ${sql.table("messages")} where key = ${sql.ref(messageKey)})`;
}

const LINE = sql`line.message_key, line.owner, line.due_at, line.since, line.failures, line.manual, line.order_key,
  ${sizeOf("line.messageKey")} as size`;

function byTurns<T>(first: T[], second: T[]): T[] {
  return [...first.flatMap((item, index) => [item, ...second.slice(index, index + 1)]), ...second.slice(first.length)];
}

function backlogOf(db: Session["db"], endpointKey: number): SelectQueryBuilder<Tables, "queue", object> {
  return db
    .selectFrom("queue")
    .where("endpointKey", "=", endpointKey)
    .where("owner", "is", null)
    .orderBy("dueAt")
    .orderBy("messageKey");
}

/** Those that are due after one time, up to and including another. */
const dueBetween = prepared(({ db }, { endpointKey, limit, after, until }: Slice & { after: number; until: number }) =>
  backlogOf(db, endpointKey)
    .select([...CANDIDATE, sizeOf("queue.messageKey").as("size")])
    .where("dueAt", ">", after)
    .where("dueAt", "<=", until)
    .limit(limit)
    .forUpdate()
    .skipLocked(),
);

const firstDue = prepared(({ db }, { endpointKey, after }: { endpointKey: number; after: number }) =>
  backlogOf(db, endpointKey).select("dueAt").where("dueAt", ">", after).limit(1),
);

/** Hops through the index from one resource's head to the next, however much waits behind each. */
const headsFrom = prepared((_, { endpointKey, from }: { endpointKey: number; from: string }) => {
  const nextResource = (condition: RawBuilder<unknown>): RawBuilder<string> =>
    sql`(select order_key from ${queue} where endpoint_key = ${endpointKey} and order_key is not null and ${condition}
      order by order_key limit 1)`;
  return sql<Line>`
    with recursive resources (name, step) as (
      select ${nextResource(sql`order_key >= ${from}`)}, 1
      union all
      select ${nextResource(sql`order_key > resources.name`)}, step + 1
      from resources where name is not null and step < ${RESOURCES_PER_CLAIM}
    )
    select ${LINE} from resources cross join ${queue} as line
    where line.endpoint_key = ${endpointKey} and line.message_key = (
      select message_key from ${queue} where endpoint_key = ${endpointKey} and order_key = resources.name
      order by position limit 1)
    order by resources.step`;
});

/** One statement for each number of resources, whose names are the numbered values. */
const RUNS = Array.from({ length: RESOURCES_WITH_RUNS + 1 }, (_, count) =>
  prepared((_session, values: Slice & Record<number, string | null>) => {
    const runs = Array.from(
      { length: count },
      (_run, index) => sql`select * from (
        select * from ${queue} where endpoint_key = ${values.endpointKey} and order_key = ${values[index]}
        order by position limit ${values.limit}) as run`,
    );
    return sql<Line>`select ${LINE} from (${sql.join(runs, sql` union all `)}) as line order by position`;
  }),
);

/** When the endpoint's earliest backlog is due, of that which is due after a time. */
export async function nextDueAt(session: Session, endpointKey: number, after: number): Promise<number | null> {
  return (await firstDue(session, { endpointKey, after }))[0]?.dueAt ?? null;
}

/** Fresh backlog takes turns with retries and replays, so that neither can starve the other. */
export async function selectDue(
  session: Session,
  { endpointKey, limit, bytes, retryFirst }: Search,
): Promise<Selection> {
  const due = await dueBetween(session, { endpointKey, limit, after: 0, until: session.now });
  const share = limit - Math.min(due.length, (limit + Number(retryFirst)) >> 1);
  const fresh = await dueBetween(session, { endpointKey, limit: share, after: -1, until: 0 });
  const chosen = fitting((retryFirst ? byTurns(due, fresh) : byTurns(fresh, due)).slice(0, limit), bytes);
  const more = chosen.length === limit || chosen.length < fresh.length + due.length;
  return { chosen, nextDueAt: more ? 0 : await nextDueAt(session, endpointKey, session.now), after: null };
}

/** With few resources ready, one claim takes a run of each, so that a message does not cost a claim of its own. */
async function selectFollowers(
  session: Session,
  { endpointKey, limit, run }: Search,
  heads: Candidate[],
): Promise<Candidate[]> {
  const length = Math.min(run, Math.floor(limit / heads.length));
  const runsOf = RUNS[heads.length];
  if (heads.length === 0 || !runsOf || length < 2) return [];
  const rows = await runsOf(session, { ...heads.map(({ orderKey }) => orderKey), endpointKey, limit: length });
  const headKeys = new Set(heads.map(({ messageKey }) => messageKey));
  const begun = new Set<string | null>();
  const stopped = new Set<string | null>();
  return rows.filter(({ messageKey, orderKey, owner, dueAt }) => {
    const isHead = headKeys.has(messageKey);
    if (isHead) begun.add(orderKey);
    if (!begun.has(orderKey) || owner !== null || dueAt > session.now) stopped.add(orderKey);
    return !isHead && !stopped.has(orderKey);
  });
}

export async function selectHeads(session: Session, search: Search): Promise<Selection> {
  const { endpointKey, after, limit, bytes } = search;
  // No name holds a NUL, so none lies between `after` and this.
  const heads = await headsFrom(session, { endpointKey, from: after === null ? "" : `${after}\x01` });
  const waiting = heads.filter(({ owner }) => owner === null);
  const due = waiting.filter(({ dueAt }) => dueAt <= session.now);
  const chosen = fitting(due.slice(0, limit), bytes);
  const later = waiting.map(({ dueAt }) => dueAt).filter((dueAt) => dueAt > session.now);
  const last = chosen.length < due.length ? chosen.at(-1) : heads[RESOURCES_PER_CLAIM - 1];
  // A commit that raced with the switch to ordered may have left deliveries without a place in the order.
  const placed = heads.length === 0 && after === null && (await orderUnordered(session, endpointKey));
  if (placed) return selectHeads(session, search);
  const followers = await selectFollowers(session, search, chosen);
  return {
    chosen: fitting([...chosen, ...followers], bytes),
    nextDueAt: later.length > 0 ? Math.min(...later) : null,
    after: last?.orderKey ?? null,
  };
}

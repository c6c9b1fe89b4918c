import { type RawBuilder, sql } from "kysely";
import type { EndpointKind, Flag } from "../../model/records.ts";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";
import { type Changes, changesSince } from "./installation.ts";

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

const ENDPOINTS_PER_SCAN = 1000;
const queue = sql.table("queue");

function nextEndpoint(previous: unknown): RawBuilder<number> {
  return sql`(select endpoint_key from ${queue} where owner is null and endpoint_key > ${previous} order by endpoint_key limit 1)`;
}

const waitingEndpoints = prepared(
  (_, { owner, after }: { owner: number; after: number }) => sql<WaitingEndpoint>`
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
    order by e.key`,
);

/** Each column is null when there is nothing of its kind. */
const glance = prepared(
  (_, { after }: { after: number }) => sql<Record<"revision" | "backlog" | "outbox", number | null>>`
    select (select max(revision) from ${sql.table("revisions")}) as revision, ${nextEndpoint(after)} as backlog,
      (select position from ${sql.table("outbox")} where rejection is null order by position limit 1) as outbox`,
);

export const pulseReads = {
  /**
   * What changed, whether the outbox has rows, and which endpoints have a backlog: one index hop each, a slice of them
   * at a time. With nothing to tell, it is one statement.
   */
  async pulse(
    session: Session,
    { revision, owner, after }: { revision: number; owner: number; after: number },
  ): Promise<{ changes: Changes; outbox: boolean; waiting: WaitingEndpoint[]; after: number }> {
    const [seen] = await glance(session, { after });
    const waiting = seen?.backlog ? await waitingEndpoints(session, { owner, after }) : [];
    const changes = (seen?.revision ?? 0) > revision ? await changesSince(session, revision) : { revision, scopes: [] };
    return { changes, outbox: Boolean(seen?.outbox), waiting, after: waiting[ENDPOINTS_PER_SCAN - 1]?.key ?? 0 };
  },
};

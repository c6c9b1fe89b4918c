import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";
import { parseForFilter } from "../../model/filter.ts";
import { type Key, keyAt } from "../../model/ids.ts";
import { closedAs, configOf, detailsOf, type EndpointConfig } from "../../model/records.ts";
import type { TaskType } from "../../model/schemas/tasks.ts";
import { compileSelection } from "../../model/selection.ts";
import { MIB } from "../../model/units.ts";
import { atEndpoint, inStatusClass, type StandingFilter } from "../operations/history.ts";
import {
  allOf,
  type ListedMessage,
  MESSAGE_FACTS,
  type MessageFilter,
  matching,
  type TimeWindow,
  withPayloads,
} from "../operations/messages.ts";
import { fitting } from "../operations/paging.ts";
import type { Session } from "../session.ts";
import { endOf, type TaskKind } from "./kind.ts";
import { holdEndpoint, NEW_WALK, revive, SLICE_ROWS, type Walk, walkData } from "./revival.ts";

export interface ReplayParams extends TimeWindow {
  endpointKey: number;
}

export interface BulkReplayParams extends ReplayParams, MessageFilter {
  standing?: StandingFilter;
  statusClass?: number;
}

/** Payload bytes that one slice parses for a filter. */
const SLICE_BYTES = MIB;

interface Rule<Params> {
  condition(session: Session, params: Params): Expression<SqlBool>;
  /** Whether choosing needs the payloads. */
  reads?(config: EndpointConfig): boolean;
  choose?(config: EndpointConfig, messages: ListedMessage[]): ListedMessage[];
}

function fromQueue<T>(column: RawBuilder<T>, endpointKey: number): RawBuilder<T | null> {
  return sql`(select ${column} from ${sql.table("queue")}
    where endpoint_key = ${endpointKey} and message_key = ${sql.ref("messages.key")})`;
}

function fromHistory<T>(column: RawBuilder<T>, endpointKey: number, rest = sql``): RawBuilder<T | null> {
  return sql`(select ${column} from ${sql.table("attempts")}
    where message_key = ${sql.ref("messages.key")} and ${atEndpoint(endpointKey)} ${rest} limit 1)`;
}

/** A task that goes through an application's messages, oldest first, and sends one endpoint those that a rule picks. */
function replayBy<Params extends ReplayParams>(type: TaskType, rule: Rule<Params>): TaskKind<Params, Walk> {
  return {
    type,
    initial: NEW_WALK,
    data: walkData,
    async slice(session, { key: created, params, state }) {
      const { db, oneOf } = session;
      const { endpointKey, since = 0 } = params;
      const endpoint = await holdEndpoint(session, endpointKey);
      const closed = closedAs(endpoint);
      if (closed || !endpoint) return { state, done: 0, finished: true, error: `The endpoint was ${closed}` };
      const next = await db
        .selectFrom("messages")
        .select("key")
        .where("appKey", "=", endpoint.appKey)
        .where("key", ">=", state.after === "0" ? keyAt(since) : BigInt(state.after) + 1n)
        .where("key", "<", endOf(params, created))
        .orderBy("key")
        .limit(SLICE_ROWS)
        .execute();
      const keys = next.map(({ key }) => key);
      const candidates = await db
        .selectFrom("messages")
        .select(MESSAGE_FACTS)
        .where(oneOf("messages.key", keys))
        .where(rule.condition(session, params))
        .orderBy("messages.key")
        .execute();
      const config = configOf(endpoint);
      const reads = rule.reads?.(config) === true;
      const { rows } = await withPayloads(session, reads ? fitting(candidates, SLICE_BYTES) : candidates, reads);
      const cut = rows.length < candidates.length;
      const last: Key = (cut ? rows.at(-1)?.key : keys.at(-1)) ?? 0n;
      const chosen = rule.choose?.(config, rows) ?? rows;
      const walk = await revive(session, state, endpointKey, chosen);
      return {
        state: { ...walk, after: `${last}` },
        done: keys.indexOf(last) + 1,
        finished: !cut && keys.length < SLICE_ROWS,
      };
    },
  };
}

export const replayMissing = replayBy<ReplayParams>("endpoint.replay", {
  condition: (_, { endpointKey }) =>
    sql`${fromQueue(sql`1`, endpointKey)} is null and ${fromHistory(sql`1`, endpointKey)} is null`,
  reads: ({ filter }) => filter !== undefined,
  choose(config, messages) {
    const wants = compileSelection(config);
    return messages.filter((message) => {
      const { payload } = message;
      // A test event was meant for one endpoint only.
      return !detailsOf(message).example && wants(message, payload ? () => parseForFilter(payload) : undefined);
    });
  },
});

export const bulkReplay = replayBy<BulkReplayParams>("endpoint.bulk-replay", {
  condition(session, params) {
    const { endpointKey, standing, statusClass } = params;
    const outcome = fromHistory(sql`outcome`, endpointKey, sql`and outcome is not null`);
    const status = fromHistory(sql`status_code`, endpointKey, sql`and url is not null order by key + 0 desc`);
    // Of the pending deliveries, only those that wait for a retry can be hurried.
    const retrying = sql<SqlBool>`${fromQueue(sql`case when owner is null then failures end`, endpointKey)} > 0`;
    return allOf([
      matching(session, params),
      standing === undefined && sql`(${outcome} is not null or ${retrying})`,
      standing === "untried" && sql`1 = 0`,
      standing === "underway" && retrying,
      typeof standing === "number" && sql`${outcome} = ${standing}`,
      statusClass !== undefined && inStatusClass(status, statusClass),
    ]);
  },
});

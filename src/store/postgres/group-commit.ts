import { CLAIM_KINDS } from "../../model/claims.ts";
import { OUTCOME } from "../../model/records.ts";
import { aheadOfLine, type Commit, MESSAGE_COLUMNS } from "../commit.ts";
import { DURABLY } from "./dialect.ts";

const COLUMNS = {
  claims: "name text, value text, expires_at bigint",
  messages: `key bigint, app_key bigint, id text, event_type text, event_id text, provider_id text,
    resource_id text, channels text, tags text, details text, payload_expires_at bigint, start int, length int`,
  deliveries: "endpoint_key bigint, message_key bigint, owned int, due_at bigint, order_key text",
  results: `endpoint_key bigint, message_key bigint, owner bigint, since bigint, outcome smallint, due_at bigint,
    failures smallint, key bigint, url text, status_code smallint, duration_ms bigint, cause text, manual smallint,
    start int, length int`,
} as const;

type Part = keyof typeof COLUMNS;

const PARTS = Object.keys(COLUMNS) as Part[];

function columnsOf(part: Part): Array<{ name: string; type: string }> {
  return COLUMNS[part].split(",").map((column) => {
    const [name = "", type = ""] = column.trim().split(" ");
    return { name, type };
  });
}

/** The rows of one part, put together again from its arrays. */
function rowsOf(part: Part): string {
  const names = columnsOf(part).map(({ name }) => name);
  return `unnest(${names.map((name) => `${part}_${name}`).join(", ")}) as given(${names.join(", ")})`;
}

const ARRAYS = PARTS.flatMap((part) => columnsOf(part).map(({ name, type }) => `${part}_${name} ${type}[]`));
const WIDTHS = PARTS.map((part) => columnsOf(part).length);
// Adding 0 keeps the planner on the primary key and off the index of owners.
const HELD = `q.endpoint_key = given.endpoint_key and q.message_key = given.message_key
  and q.owner + 0 = given.owner and q.since is not distinct from given.since`;

function recordResults(onConflict: string): string {
  return `with given as materialized (select * from ${rowsOf("results")} where key is not null),
    ended as (
      delete from hookwright.queue q using given
      where given.outcome is not null and ${HELD} returning given.key),
    added as (
      insert into hookwright.attempts
        (message_key, endpoint_key, key, url, status_code, duration_ms, cause, manual, outcome, response, dead_type)
      select message_key, endpoint_key, key, url, status_code, duration_ms, cause, manual,
        case when key in (select key from ended) then outcome end, substring(bytes from start + 1 for length),
        case when outcome = ${OUTCOME.dead} then (select event_type from hookwright.messages m where m.key = message_key) end
      from given ${onConflict} returning key, outcome)
    select coalesce(json_agg(key::text), '[]') into voided from added
    where outcome is null and (key in (select key from given where outcome is not null)) is true`;
}

/**
 * A whole group commit is one call: one round trip, no transaction that a frozen node could hold open, and plans that
 * stay cached behind PgBouncer. Scans and hash joins are ruled out because the queue is tiny whenever it is analysed,
 * and full of dead rows a minute later.
 */
export const GROUP_COMMIT_FUNCTION = `
create function hookwright.group_commit(
  node bigint, known_revision bigint, scopes bigint[], outbox_positions bigint[], needs_empty_outbox boolean,
  bytes bytea, ${ARRAYS.join(", ")}
) returns json language plpgsql
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off
set enable_hashjoin = off set enable_mergejoin = off set jit = off
as $$
declare
  stale bigint[];
  won text[];
  alive boolean;
  ahead json := '[]';
  voided json := '[]';
begin
  if current_setting('synchronous_commit') = 'off' then perform ${DURABLY}; end if;

  if cardinality(scopes) > 0 then
    select array_agg(scope) into stale from hookwright.revisions where revision > known_revision and scope + 0 = any(scopes);
    if stale is not null then return json_build_object('kind', 'stale', 'scopes', stale); end if;
  end if;

  if needs_empty_outbox then
    perform from hookwright.outbox where rejection is null limit 1;
    if found then return '{"kind":"overtaking"}'; end if;
  end if;

  -- The lock makes whoever retires this node wait, and then see the rows written here.
  perform from hookwright.nodes where owner = node for key share;
  alive := found;

  if cardinality(outbox_positions) > 0 then
    if cardinality(outbox_positions) > (select count(*) from (
      select from hookwright.outbox where position = any(outbox_positions) order by position for update) as held)
    then return '{"kind":"relayed"}'; end if;
  end if;

  -- The SDKs' random keys sort first. When there are no others, all are almost surely new, and a plain insert searches
  -- the index once where "on conflict" does it twice.
  if starts_with(claims_name[cardinality(claims_name)], '${CLAIM_KINDS.sdkKey}') then
    begin
      insert into hookwright.claims (name, value, expires_at) select * from ${rowsOf("claims")};
      claims_name := '{}';
    exception when unique_violation then null;
    end;
  end if;

  if cardinality(claims_name) > 0 then
    with inserted as (
      insert into hookwright.claims (name, value, expires_at) select * from ${rowsOf("claims")}
      on conflict do nothing returning name)
    select coalesce(array_agg(name), '{}') into won from inserted;
    if cardinality(won) < cardinality(claims_name) then
      delete from hookwright.claims where name = any(won);
      return json_build_object('kind', 'taken', 'claims', (
        select coalesce(json_agg(json_build_array(name, value)), '[]') from hookwright.claims where name = any(claims_name)));
    end if;
  end if;

  if cardinality(messages_key) > 0 then
    insert into hookwright.messages (${MESSAGE_COLUMNS})
    select ${MESSAGE_COLUMNS.replace(/payload$/, "substring(bytes from start + 1 for length)")} from ${rowsOf("messages")};

    insert into hookwright.queue (endpoint_key, message_key, owner, due_at, order_key, position)
    select endpoint_key, message_key, case when owned = 1 and alive then node end, due_at, order_key,
      case when order_key is not null then nextval('hookwright.positions') end
    from ${rowsOf("deliveries")};

    if cardinality(deliveries_order_key) > 0 then
      select coalesce(json_agg(${aheadOfLine("hookwright.queue")} order by line.position), '[]') into ahead
      from ${rowsOf("deliveries")} join hookwright.queue line using (endpoint_key, message_key)
      where given.owned = 1 and given.order_key is not null;
    end if;
  end if;

  if cardinality(outbox_positions) > 0 then
    delete from hookwright.outbox where position = any(outbox_positions);
  end if;

  if cardinality(results_owner) > 0 then
    if cardinality(results_outcome) = 0 or array_position(results_outcome, null) is not null then
      update hookwright.queue q set owner = null, due_at = given.due_at, failures = given.failures
      from ${rowsOf("results")} where given.outcome is null and ${HELD};
    end if;

    -- Only after a commit whose answer was lost are some there already.
    begin ${recordResults("")};
    exception when unique_violation then ${recordResults("on conflict do nothing")};
    end;
  end if;

  return json_build_object('kind', 'committed', 'ownerAlive', alive, 'ahead', ahead, 'voided', voided);
end $$`;

const CALL = `select hookwright.group_commit(${Array.from({ length: 6 + ARRAYS.length }, (_, index) => `$${index + 1}`)}) as outcome,
  pg_backend_pid() as backend`;

function arrayLiteral(rows: unknown[][], column: number): string {
  // `unnest` fills a short array up with nulls, and most columns are null in most commits.
  if (rows.every((row) => row[column] === null)) return "{}";
  let text = "";
  for (const row of rows) {
    const value = row[column];
    if (typeof value !== "string") text += `,${value}`;
    else text += /["\\]/.test(value) ? `,"${value.replace(/["\\]/g, "\\$&")}"` : `,"${value}"`;
  }
  return `{${text.slice(1)}}`;
}

export function groupCommitCall(commit: Commit): { text: string; values: unknown[] } {
  const { owner, revision, scopes, outbox, needsEmptyOutbox, bytes } = commit;
  const values: unknown[] = [owner, revision, `{${scopes}}`, `{${outbox}}`, needsEmptyOutbox, bytes];
  PARTS.forEach((part, index) => {
    for (let column = 0; column < (WIDTHS[index] as number); column++) values.push(arrayLiteral(commit[part], column));
  });
  return { text: CALL, values };
}

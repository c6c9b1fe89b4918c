import { OUTCOME } from "../../model/records.ts";
import type { Schema, Spelling } from "./ddl.ts";

/** SQLite uses a partial index only for a query that repeats its condition to the letter. */
export const IS_TROUBLED = `deleted_at is null
          and (failing_since is not null or disabled_reason <> 'manual' or paused = 1 or unverified = 1)`;

function messageColumns({ integer, bytes, name }: Spelling): string {
  return `app_key ${integer} not null, payload_expires_at ${integer}, id ${name} not null, event_type ${name} not null,
    event_id text, provider_id text, resource_id text, channels text, tags text, details text, payload ${bytes}`;
}

// There are no foreign keys: each would cost the hot path a look-up and a lock.
export const coreSchema: Schema = (spelling) => {
  const { serial, integer, small, bytes, name } = spelling;
  return {
    facts: { columns: `name ${name} primary key, value text not null`, clustered: true },
    counters: { columns: `name ${name} primary key, value ${integer} not null`, clustered: true },
    revisions: {
      columns: `scope ${integer} primary key, revision ${integer} not null`,
      indexes: { since: "(revision)" },
    },
    nodes: { columns: `owner ${serial}, presence text not null, heartbeat_at ${integer} not null` },
    leases: { columns: `name ${name} primary key, owner ${integer} not null`, clustered: true },
    applications: {
      columns: `key ${serial}, id ${name} not null, kind text not null, uid ${name}, name text not null,
        throttle_rate ${integer}, metadata text not null, config text, secrets text,
        created_at ${integer} not null, updated_at ${integer} not null, deleted_at ${integer}`,
      indexes: {
        id_unique: "(kind, id) where deleted_at is null",
        uid_unique: "(kind, uid) where deleted_at is null",
        deleted: "(deleted_at) where deleted_at is not null",
      },
    },
    endpoints: {
      columns: `key ${serial}, id ${name} not null, app_key ${integer} not null, uid ${name}, kind text not null,
        url text not null, config text not null, secrets text not null, ordered ${small} not null,
        paused ${small} not null, unverified ${small} not null, disabled_reason text, failing_since ${integer},
        breaker_open ${small} not null, restarts ${integer} not null, version ${integer} not null,
        created_at ${integer} not null, updated_at ${integer} not null, deleted_at ${integer}`,
      indexes: {
        app: "(app_key)",
        id: "(id)",
        troubled: `(key) where ${IS_TROUBLED}`,
        id_unique: "(app_key, id) where deleted_at is null",
        uid_unique: "(app_key, uid) where deleted_at is null",
      },
    },
    event_types: {
      columns: `name ${name} primary key, archived ${small} not null, definition text not null,
        version ${integer} not null, created_at ${integer} not null, updated_at ${integer} not null`,
    },
    messages: {
      columns: `key ${integer} primary key, ${messageColumns(spelling)}`,
      indexes: {
        app: "(app_key, key, event_type)",
        labelled: "(app_key, key, channels, tags) where channels is not null or tags is not null",
        expiring: "(payload_expires_at) where payload_expires_at is not null",
      },
    },
    claims: { columns: `name ${name} primary key, expires_at ${integer}, value text not null`, clustered: true },
    queue: {
      columns: `endpoint_key ${integer} not null, message_key ${integer} not null, owner ${integer},
        due_at ${integer} not null, since ${integer}, position ${integer}, failures ${small} not null default 0,
        manual ${small} not null default 0, order_key ${name}, primary key (endpoint_key, message_key)`,
      clustered: true,
      indexes: {
        waiting: "(endpoint_key, due_at, message_key) where owner is null",
        owned: "(owner) where owner is not null",
        ordered: "(endpoint_key, order_key, position) where order_key is not null",
      },
    },
    attempts: {
      columns: `message_key ${integer} not null, endpoint_key ${integer} not null, key ${integer} not null,
        duration_ms ${integer} not null, status_code ${small} not null, manual ${small} not null, outcome ${small},
        cause text, url text, dead_type ${name}, response ${bytes}, primary key (message_key, endpoint_key, key)`,
      clustered: true,
      indexes: {
        endpoint: "(endpoint_key, key, outcome)",
        failed: "(endpoint_key, key) where cause is not null",
        dead: `(message_key, endpoint_key, cause, dead_type) where outcome = ${OUTCOME.dead}`,
        dead_by_endpoint: `(endpoint_key, message_key, cause, dead_type) where outcome = ${OUTCOME.dead}`,
        dead_by_cause: `(endpoint_key, cause, message_key, dead_type) where outcome = ${OUTCOME.dead}`,
      },
    },
    outbox: {
      columns: `position ${serial}, key ${integer} not null, rejection text, ${messageColumns(spelling)}`,
      indexes: {
        waiting: "(position) where rejection is null",
        waiting_app: "(app_key, position) where rejection is null",
        rejected: "(position) where rejection is not null",
        rejected_key: "(key) where rejection is not null",
        rejected_event: "(event_id) where rejection is not null",
      },
    },
  };
};

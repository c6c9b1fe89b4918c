import { sql } from "kysely";
import { FORMAT_VERSION, MigrationNeeded, migrateFrom, storedVersion } from "../schema/migrations.ts";
import type { Session } from "../session.ts";
import { postgresSpelling } from "./dialect.ts";
import { GROUP_COMMIT_FUNCTION } from "./group-commit.ts";
import { ADD_TO_OUTBOX_FUNCTION } from "./outbox.ts";
import { SEND_FUNCTIONS } from "./send-function.ts";

const MIGRATION_LOCK = 0x686f6f6b;
const CHURNING = "autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false";

/** What the first format has on PostgreSQL beside its tables. */
const FIRST_FORMAT = [
  "create sequence hookwright.positions",
  ...["queue", "outbox", "claims", "nodes"].map((table) => `alter table hookwright.${table} set (${CHURNING})`),
  // The default compression would cost more than the rest of a commit.
  `do $$ begin
    alter table hookwright.messages alter payload set compression lz4;
  exception when feature_not_supported then
    alter table hookwright.messages alter payload set storage external;
  end $$`,
  "alter table hookwright.outbox alter payload set storage external",
  GROUP_COMMIT_FUNCTION,
  ADD_TO_OUTBOX_FUNCTION,
  ...SEND_FUNCTIONS,
];

async function inspect(session: Session): Promise<{ version: number; hasSchema: boolean }> {
  const { rows } = await sql<{ hasTables: boolean; hasSchema: boolean }>`select
    exists (select from pg_tables where schemaname = 'hookwright' and tablename = 'facts') as has_tables,
    exists (select from pg_namespace where nspname = 'hookwright') as has_schema`.execute(session.db);
  return { version: await storedVersion(session, rows[0]?.hasTables === true), hasSchema: rows[0]?.hasSchema === true };
}

/** Runs inside a transaction. A database that is up to date needs no right to change its definition. */
export async function migrate(session: Session, allowed: boolean): Promise<void> {
  const seen = await inspect(session);
  if (seen.version === FORMAT_VERSION) return;
  if (!allowed) throw new MigrationNeeded(seen.version);
  // Limits that suit the application's queries would fail a node that only waits for another's migration.
  await sql`select set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true)`.execute(
    session.db,
  );
  await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(session.db);
  const { version, hasSchema } = await inspect(session);
  if (!hasSchema) await sql`create schema hookwright`.execute(session.db);
  await migrateFrom(version, session, postgresSpelling);
  if (version === 0) for (const statement of FIRST_FORMAT) await sql.raw(statement).execute(session.db);
}

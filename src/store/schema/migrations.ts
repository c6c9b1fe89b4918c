import { sql } from "kysely";
import { ALERTS_APP } from "../../model/records.ts";
import type { Session } from "../session.ts";
import { accessSchema } from "./access.ts";
import { coreSchema } from "./core.ts";
import { type Schema, type Spelling, statementsOf } from "./ddl.ts";
import { ownershipSchema } from "./ownership.ts";
import { pullSchema } from "./pull.ts";
import { receivingSchema } from "./receiving.ts";
import { recoverySchema } from "./recovery.ts";
import { retentionSchema } from "./retention.ts";
import { rollupSchema } from "./rollups.ts";

const PARTS = [
  coreSchema,
  accessSchema,
  pullSchema,
  ownershipSchema,
  retentionSchema,
  receivingSchema,
  recoverySchema,
  rollupSchema,
];

export const fullSchema: Schema = (spelling) => Object.assign({}, ...PARTS.map((part) => part(spelling)));

type Migration = (session: Session, spelling: Spelling) => Promise<void>;

/** The nth entry takes the stored format from version n-1 to n. A released entry never changes. */
const MIGRATIONS: Migration[] = [
  async ({ db, now }, spelling) => {
    for (const statement of statementsOf(fullSchema, spelling)) await sql.raw(statement).execute(db);
    await db
      .insertInto("counters")
      .values(["revision", "slot", "position"].map((name) => ({ name, value: 0 })))
      .execute();
    await db.insertInto("facts").values({ name: "installation", value: crypto.randomUUID() }).execute();
    await db
      .insertInto("applications")
      .values({ id: ALERTS_APP.id, kind: "alerts", name: "Alerts", metadata: "{}", createdAt: now, updatedAt: now })
      .execute();
  },
];

export const FORMAT_VERSION = MIGRATIONS.length;

/** `hasTables` is asked of the catalog, since a failed query would abort a PostgreSQL transaction. */
export async function storedVersion({ db }: Session, hasTables: boolean): Promise<number> {
  if (!hasTables) return 0;
  const row = await db.selectFrom("facts").select("value").where("name", "=", "format").executeTakeFirst();
  const version = Number(row?.value ?? 0);
  if (version > FORMAT_VERSION) {
    throw new Error(
      `The database was written by a newer release of Hookwright (format ${version}; this release reads up to ${FORMAT_VERSION}). It was left untouched: upgrade Hookwright.`,
    );
  }
  return version;
}

export class MigrationNeeded extends Error {
  constructor(version: number) {
    super(`The database has format ${version} and needs ${FORMAT_VERSION}: run \`hookwright migrate\` first.`);
  }
}

/** Runs inside one transaction that no other process can run beside. */
export async function migrateFrom(version: number, session: Session, spelling: Spelling): Promise<void> {
  for (const migration of MIGRATIONS.slice(version)) await migration(session, spelling);
  await session.db
    .insertInto("facts")
    .values({ name: "format", value: String(FORMAT_VERSION) })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value: String(FORMAT_VERSION) }))
    .execute();
}

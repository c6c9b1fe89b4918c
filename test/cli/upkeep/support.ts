import Database from "better-sqlite3";
import { Cipher } from "../../../src/model/cipher.ts";
import { isPostgres } from "../../../src/store/open.ts";
import { fullSchema } from "../../../src/store/schema/migrations.ts";
import { sqliteSpelling } from "../../../src/store/sqlite/dialect.ts";
import { ENCRYPTION_KEY } from "../../support/harness.ts";
import { queryOnce } from "../../support/postgres.ts";

export const OTHER_KEY = Buffer.alloc(32, 9).toString("base64");
export const SECRET = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;

export function databaseEnv(database: string, key: string | null = ENCRYPTION_KEY) {
  return { HOOKWRIGHT_DATABASE: database, HOOKWRIGHT_ENCRYPTION_KEY: key ?? undefined };
}

/** Tables are written as `hookwright.name` for either database. */
export async function sql(database: string, text: string): Promise<Array<Record<string, unknown>>> {
  if (isPostgres(database)) return queryOnce(database, text);
  const connection = new Database(database);
  try {
    const statement = connection.prepare(text.replaceAll("hookwright.", "hookwright_")).safeIntegers();
    if (statement.reader) return statement.all() as Array<Record<string, unknown>>;
    statement.run();
    return [];
  } finally {
    connection.close();
  }
}

/** Every row of every table, spelled the same for either database. */
export async function dump(database: string) {
  const text = (value: unknown) =>
    Buffer.isBuffer(value) ? value.toString("hex") : value === null ? null : String(value);
  const tables: Record<string, Array<Record<string, string | null>>> = {};
  for (const table of Object.keys(fullSchema(sqliteSpelling))) {
    const rows = await sql(database, `select * from hookwright.${table}`);
    tables[table] = rows
      .map((row) =>
        Object.fromEntries(
          Object.keys(row)
            .sort()
            .map((name) => [name, text(row[name])]),
        ),
      )
      .sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  }
  return tables;
}

/** The columns in which some value opens with this key. */
export async function sealedUnder(database: string, key: string) {
  const cipher = new Cipher(Buffer.from(key, "base64"));
  const opens = (value: string | null) => {
    try {
      return Boolean(cipher.openBytes(value ?? ""));
    } catch {
      return false;
    }
  };
  const found = Object.entries(await dump(database)).flatMap(([table, rows]) =>
    rows.flatMap((row) =>
      Object.keys(row).flatMap((column) => (opens(row[column] ?? null) ? `${table}.${column}` : [])),
    ),
  );
  return [...new Set(found)].sort();
}

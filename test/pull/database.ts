import Database from "better-sqlite3";
import pg from "pg";
import { fullSchema } from "../../src/store/schema/migrations.ts";
import { sqliteSpelling } from "../../src/store/sqlite/dialect.ts";

import type { Acme } from "./support.ts";

const isPostgres = (database: string) => database.startsWith("postgres");

/** `@name` stands for one of Hookwright's tables. */
export async function query(database: string, text: string): Promise<Array<Record<string, unknown>>> {
  if (isPostgres(database)) {
    const client = new pg.Client(database);
    await client.connect();
    return (await client.query(text.replaceAll("@", "hookwright.")).finally(() => client.end())).rows;
  }
  const connection = new Database(database, { readonly: !text.startsWith("insert") });
  try {
    const statement = connection.prepare<[], Record<string, unknown>>(text.replaceAll("@", "hookwright_"));
    if (statement.reader) return statement.all();
    statement.run();
    return [];
  } finally {
    connection.close();
  }
}

/** By table: how many rows have a value in this column that meets the condition. Tables without any are left out. */
export async function rowsWith(database: string, column: string, condition = "is not null") {
  const counts = Object.entries(fullSchema(sqliteSpelling))
    .filter(([, { columns }]) => new RegExp(`\\b${column} `).test(columns))
    .map(([table]) => `select '${table}' as name, count(*) as count from @${table} where ${column} ${condition}`);
  const rows = await query(database, counts.join(" union all "));
  return Object.fromEntries(rows.map(({ name, count }) => [name, Number(count)]).filter(([, count]) => count));
}

export async function sizeOf(database: string) {
  // What autovacuum does by itself, a minute later.
  if (isPostgres(database)) await query(database, "vacuum (truncate false, index_cleanup on)");
  const [{ size }] = await query(
    database,
    isPostgres(database)
      ? `select sum(pg_total_relation_size(oid)) as size from pg_class
         where relkind = 'r' and relnamespace = 'hookwright'::regnamespace`
      : "select page_count * page_size as size from pragma_page_count, pragma_page_size",
  );
  return Number(size);
}

export async function sendInTransaction(
  { hooks, database }: Acme,
  message: Parameters<Acme["hooks"]["messages"]["send"]>[1],
) {
  if (isPostgres(database)) {
    const transaction = new pg.Client(database);
    await transaction.connect();
    await transaction.query("begin");
    await hooks.messages.send("acme", message, { transaction });
    await transaction.query("commit").finally(() => transaction.end());
  } else {
    const transaction = new Database(database);
    transaction.transaction(() => hooks.messages.sendSync("acme", message, { transaction }))();
    transaction.close();
  }
}

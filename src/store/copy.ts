import type pg from "pg";
import { conflict } from "../model/errors.ts";
import { ALERTS_APP } from "../model/records.ts";
import { MIB } from "../model/units.ts";
import { type PostgresAddress, withClient } from "./postgres/admin.ts";
import { DURABLY, postgresSpelling } from "./postgres/dialect.ts";
import { fullSchema } from "./schema/migrations.ts";
import type { SqliteFile } from "./sqlite/file.ts";

export interface TableCount {
  table: string;
  source: number;
  target: number;
}

interface Column {
  name: string;
  type: string;
  /** Set on a column that counts up by itself. */
  sequence: string | null;
}

const BATCH_ROWS = 5000;
const BATCH_BYTES = 4 * MIB;

const TABLES = Object.keys(fullSchema(postgresSpelling));
/** They describe processes, and none of those comes along. For the same reason no row keeps its `owner`. */
const LEFT_BEHIND = ["nodes", "leases"];
/** The rows that `migrate` makes, which an empty database has too. */
const FRESH_ROWS: Record<string, string> = {
  facts: "name in ('format', 'installation')",
  counters: "true",
  applications: `key = ${ALERTS_APP.key}`,
};

const qualified = postgresSpelling.table;

async function refuseUsed(client: pg.Client): Promise<void> {
  for (const table of TABLES) {
    const used = await client.query(
      `select from ${qualified(table)} where not (${FRESH_ROWS[table] ?? false}) limit 1`,
    );
    if (used.rowCount === 0) continue;
    throw conflict(
      `The target is not empty: Hookwright has been used on it (${qualified(table)} has rows). Copy into another ` +
        "database or, if nothing there is needed, run `drop schema hookwright cascade` on it first",
    );
  }
}

async function columnsOf(client: pg.Client, table: string): Promise<Column[]> {
  const { rows } = await client.query(
    `select quote_ident(attname) as name, format_type(atttypid, null) as type, pg_get_serial_sequence($1, attname) as sequence
    from pg_attribute where attrelid = $1::regclass and attnum > 0 and not attisdropped and attname <> 'owner' order by attnum`,
    [qualified(table)],
  );
  return rows;
}

function* batchesOf(rows: Iterable<unknown[]>): Generator<unknown[][]> {
  let batch: unknown[][] = [];
  let bytes = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) bytes += (value as { length?: number } | null)?.length ?? 0;
    if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

const BYTEA = 17;

/** PostgreSQL's binary form of a `bytea[]`. As text, every payload would travel in hex. */
function byteaArray(values: Array<Buffer | null>): Buffer {
  const array = Buffer.allocUnsafe(values.reduce((size, value) => size + 4 + (value?.length ?? 0), 20));
  let at = 0;
  // Dimensions, "has nulls", the element's type, the length and the first index.
  for (const field of [1, 1, BYTEA, values.length, 1]) at = array.writeInt32BE(field, at);
  for (const value of values) {
    at = array.writeInt32BE(value?.length ?? -1, at);
    at += value?.copy(array, at) ?? 0;
  }
  return array;
}

async function copyTable(
  source: SqliteFile,
  client: pg.Client,
  table: string,
  copied: (rows: number) => void,
): Promise<void> {
  const columns = await columnsOf(client, table);
  const names = columns.map(({ name }) => name);
  const arrays = columns.map(({ type }, index) => `$${index + 1}::${type}[]`);
  const insert = `insert into ${qualified(table)} (${names}) select * from unnest(${arrays})`;
  await client.query(`delete from ${qualified(table)}`);

  // One batch is read while the one before it is written.
  let writing: Promise<void> | undefined;
  for (const batch of batchesOf(source.rows(table, names))) {
    const values = columns.map(({ type }, index) => {
      const column = batch.map((row) => row[index]);
      return type === "bytea" ? byteaArray(column as Array<Buffer | null>) : column;
    });
    await writing;
    writing = client.query(insert, values).then(() => copied(batch.length));
    // A large write leaves the socket's buffer only while the event loop turns.
    const { stream } = client.connection;
    if (stream.writableNeedDrain)
      await Promise.race([new Promise((drained) => stream.once("drain", drained)), writing]);
  }
  await writing;
  for (const { sequence } of columns) if (sequence) await continueAfter(client, sequence, source.lastSerial(table));
}

async function continueAfter(client: pg.Client, sequence: string, last: number): Promise<void> {
  if (last > 0) await client.query("select setval($1, $2)", [sequence, last]);
}

/** Fills freshly migrated tables in one transaction, which commits only if every table's count matches. */
export function copyToPostgres(
  source: SqliteFile,
  target: PostgresAddress,
  onProgress: (done: number, total: number) => void,
): Promise<TableCount[]> {
  return withClient(target, async (client) => {
    await client.query(`begin isolation level read committed; select ${DURABLY}; set local statement_timeout = 0;
      set local idle_in_transaction_session_timeout = 0; lock table ${TABLES.map(qualified)} in access exclusive mode`);
    await refuseUsed(client);

    const carried = TABLES.filter((table) => !LEFT_BEHIND.includes(table));
    const counts = carried.map((table) => ({ table, source: source.count(table), target: 0 }));
    const total = counts.reduce((sum, count) => sum + count.source, 0);
    let done = 0;
    for (const count of counts) {
      const { table } = count;
      await copyTable(source, client, table, (rows) => {
        done += rows;
        onProgress(done, total);
      }).catch((error: Error) => {
        throw new Error(`Nothing was copied, because ${table} failed: ${error.message}`);
      });
      count.target = Number((await client.query(`select count(*) from ${qualified(table)}`)).rows[0].count);
      if (count.target !== count.source) {
        throw new Error(`Nothing was copied, because ${table} has ${count.source} rows and ${count.target} arrived`);
      }
    }
    await continueAfter(client, "hookwright.positions", source.lastPosition);
    await client.query(`analyze ${carried.map(qualified)}`);
    await client.query("commit");
    return counts;
  });
}

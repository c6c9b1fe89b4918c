import { badRequest, type HookwrightError } from "../../model/errors.ts";

type Row = Record<string, unknown>;

/**
 * Runs one statement with `$1`-style parameters and returns its rows. Values are strings, numbers, null or Buffers,
 * and the SQL casts them. A database error carries its SQLSTATE as `code`.
 */
export type Query = (text: string, values: unknown[]) => Promise<Row[]>;

interface PgClient {
  query(text: string, values: unknown[]): Promise<{ rows: Row[] }>;
  /** A pool lacks this. */
  escapeIdentifier(name: string): string;
  getTransactionStatus?(): string | null;
}

interface PostgresJsTransaction {
  unsafe(text: string, values: never[]): PromiseLike<Iterable<Row>>;
  savepoint: unknown;
}

interface KyselyTransaction {
  isTransaction: true;
  withoutPlugins(): { executeQuery(query: object): Promise<{ rows: unknown[] }> };
}

interface DrizzleTransaction {
  _: { session: object };
  rollback(): never;
}

interface KnexTransaction {
  isCompleted(): boolean;
  client: { acquireConnection(): Promise<unknown> };
}

interface PrismaTransaction {
  $queryRawUnsafe(text: string, ...values: unknown[]): PromiseLike<unknown>;
  /** Only the root client has this. */
  $connect?: never;
}

/** The caller's open transaction. For a library not listed, pass a function that runs a statement inside it. */
export type PostgresTransaction =
  | PgClient
  | PostgresJsTransaction
  | KyselyTransaction
  | DrizzleTransaction
  | KnexTransaction
  | PrismaTransaction
  | Query;

/** Recognises a transaction by its shape, so that no library is imported. Refuses whatever would commit alone. */
export function queryOf(transaction: unknown): Query {
  const has = (method: string): boolean => typeof (transaction as Row | null | undefined)?.[method] === "function";

  if (has("$queryRawUnsafe")) {
    if (has("$connect")) throw wouldCommitAlone("the Prisma client", "prisma.$transaction(async (tx) => ...)");
    return prismaQuery(transaction as PrismaTransaction);
  }
  if (has("withoutPlugins") && has("executeQuery")) {
    const kysely = transaction as KyselyTransaction;
    if (!kysely.isTransaction) throw wouldCommitAlone("a Kysely instance", "db.transaction().execute((tx) => ...)");
    return kyselyQuery(kysely);
  }
  if (has("queryBuilder") && has("raw")) {
    if (!has("isCompleted")) throw wouldCommitAlone("a Knex instance", "knex.transaction((tx) => ...)");
    return knexQuery(transaction as KnexTransaction);
  }
  if (has("selectDistinctOn")) {
    if (!has("rollback")) throw wouldCommitAlone("a Drizzle database", "db.transaction((tx) => ...)");
    // Straight to its driver: Drizzle would copy the payload into its logs and errors.
    return queryOf(((transaction as DrizzleTransaction)._.session as Row).client);
  }
  if (has("unsafe") && typeof transaction === "function") {
    if (!has("savepoint")) throw wouldCommitAlone("a postgres.js instance", "sql.begin((tx) => ...)");
    const sql = transaction as unknown as PostgresJsTransaction;
    return async (text, values) => [...(await sql.unsafe(text, values as never[]))];
  }
  if (has("query") && has("escapeIdentifier")) return pgQuery(transaction as PgClient);
  if (has("query") && "totalCount" in (transaction as object)) {
    throw wouldCommitAlone("a pg Pool", "pool.connect(), after BEGIN");
  }
  if (typeof transaction === "function") return transaction as Query;
  throw badRequest(
    "`transaction` must be a pg client, a PostgreSQL transaction of Kysely, Drizzle, Knex, Prisma or postgres.js, " +
      "or a function (text, values) => Promise<rows> that runs a statement in your transaction.",
  );
}

function wouldCommitAlone(what: string, source: string): HookwrightError {
  return badRequest(
    `\`transaction\` is ${what}, not a transaction, so the message would commit alone. Pass what you get from ${source}.`,
  );
}

function notOpen(): HookwrightError {
  return badRequest(
    "`transaction` is not open, so the message would commit alone. Await BEGIN before the send, and the send before COMMIT.",
  );
}

function pgQuery(client: PgClient): Query {
  const assertOpen = (): void => {
    // Older versions of pg do not tell. Null is a client that has not connected.
    const status = client.getTransactionStatus?.();
    if (status === "I" || status === null) throw notOpen();
  };
  assertOpen();
  return async (text, values) => {
    assertOpen();
    return (await client.query(text, values)).rows;
  };
}

function kyselyQuery(transaction: KyselyTransaction): Query {
  // Plugins may rename the columns of our rows.
  const plain = transaction.withoutPlugins();
  return async (sql, parameters) => {
    const query = { kind: "RawNode", sqlFragments: [sql], parameters: [] };
    const { rows } = await plain.executeQuery({ sql, parameters, query, queryId: { queryId: "hookwright" } });
    return rows as Row[];
  };
}

function knexQuery(transaction: KnexTransaction): Query {
  return async (text, values) => {
    // Straight to its connection: Knex has other placeholders, and would copy the payload into its errors.
    const connection = await transaction.client.acquireConnection();
    if (transaction.isCompleted()) throw notOpen();
    return queryOf(connection)(text, values);
  };
}

interface PrismaError {
  meta?: { code?: string; driverAdapterError?: { cause?: { originalCode?: string } } };
  message: string;
}

function prismaQuery(transaction: PrismaTransaction): Query {
  return async (text, values) => {
    try {
      const rows = (await transaction.$queryRawUnsafe(text, ...values)) as Row[];
      return rows.map((row) =>
        Object.fromEntries(Object.entries(row).map(([name, value]) => [name, asPgGives(value)])),
      );
    } catch (cause) {
      const { meta, message } = cause as PrismaError;
      const code = meta?.driverAdapterError?.cause?.originalCode ?? meta?.code;
      throw code ? Object.assign(new Error(message.trim(), { cause }), { code }) : cause;
    }
  };
}

function asPgGives(value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  return value instanceof Uint8Array ? Buffer.from(value) : value;
}

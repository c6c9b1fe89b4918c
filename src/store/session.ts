import {
  type CompiledQuery,
  type DatabaseConnection,
  type DialectAdapter,
  type Expression,
  Kysely,
  type QueryCompiler,
  type QueryResult,
  type RawBuilder,
  type SqlBool,
} from "kysely";
import { recordOf } from "./names.ts";
import type { Tables } from "./tables.ts";

/** Says at once whether a node's process is gone, where the database can tell. */
export interface Presence {
  hold(name: string): void;
  drop(name: string): void;
  isGone(name: string): boolean;
}

export interface Dialect {
  compiler: QueryCompiler;
  adapter: DialectAdapter;
  /** `column in (values)`, with the same statement text for any number of values. */
  oneOf(column: string, values: ReadonlyArray<string | number | bigint>): Expression<SqlBool>;
  /** The clock that all nodes share, given the calling node's. */
  leaseClock(now: number): RawBuilder<number>;
}

export type Statement = Pick<CompiledQuery, "sql" | "parameters">;
export type Execute = (statement: Statement) => Promise<QueryResult<Record<string, unknown>>>;

/** One connection, whose transactions the store begins and ends itself. */
export interface Queries extends Pick<Dialect, "oneOf"> {
  /** Row locks (`forUpdate`, `skipLocked`) may be asked for freely: SQLite, which has one writer, leaves them out. */
  db: Kysely<Tables>;
  dialect: Dialect;
  execute: Execute;
}

/** What an operation works with: one connection and, for a write, one transaction. */
export interface Session extends Queries {
  /** The calling node's clock. */
  now: number;
  /** The database's clock, which all nodes share. */
  leaseClock: RawBuilder<number>;
  presence: Presence;
  /** The cached scopes that this write changed; see `revise`. */
  revised: number[];
}

export function queriesOn(dialect: Dialect, run: Execute): Queries {
  const { compiler, adapter, oneOf } = dialect;
  const execute: Execute = async (statement) => {
    const { rows, numAffectedRows } = await run(statement);
    return { rows: rows.map(recordOf), numAffectedRows };
  };
  const connection = { executeQuery: execute, streamQuery: unsupported } as unknown as DatabaseConnection;
  const nothing = async (): Promise<void> => {};
  const db = new Kysely<Tables>({
    dialect: {
      createQueryCompiler: () => compiler,
      createAdapter: () => adapter,
      createIntrospector: unsupported,
      createDriver: () => ({
        init: nothing,
        destroy: nothing,
        releaseConnection: nothing,
        acquireConnection: async () => connection,
        beginTransaction: unsupported,
        commitTransaction: unsupported,
        rollbackTransaction: unsupported,
      }),
    },
  });
  return { db, dialect, execute, oneOf };
}

function unsupported(): never {
  throw new Error("An operation may only run statements: the store owns the connection and its transaction");
}

/** Keys stay bigint; every other integer fits a number. */
export function narrowInteger(value: bigint): number | bigint {
  return value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

import {
  CamelCasePlugin,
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
import type { Tables } from "./tables.ts";

/** Says at once whether a node's process is gone, where the database can tell. */
export interface Presence {
  hold(name: string): void;
  drop(name: string): void;
  isGone(name: string): boolean;
}

/** What an operation works with: one connection and, for a write, one transaction. */
export interface Session {
  /** Row locks (`forUpdate`, `skipLocked`) may be asked for freely: SQLite, which has one writer, leaves them out. */
  db: Kysely<Tables>;
  /** The calling node's clock. */
  now: number;
  /** The database's clock, which all nodes share. */
  leaseClock: RawBuilder<number>;
  presence: Presence;
  /** `column in (values)`, with the same statement text for any number of values. */
  oneOf(column: string, values: ReadonlyArray<string | number | bigint>): Expression<SqlBool>;
  /** The cached scopes that this write changed; see `revise`. */
  revised: number[];
}

export type Execute = (query: CompiledQuery) => Promise<QueryResult<unknown>>;

/** A query builder over one connection whose transactions the store begins and ends itself. */
export function queryBuilder(compiler: QueryCompiler, adapter: DialectAdapter, execute: Execute): Kysely<Tables> {
  const connection = { executeQuery: execute, streamQuery: unsupported } as DatabaseConnection;
  const nothing = async (): Promise<void> => {};
  return new Kysely<Tables>({
    plugins: [new CamelCasePlugin()],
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
}

function unsupported(): never {
  throw new Error("An operation may only run statements: the store owns the connection and its transaction");
}

/** Keys stay bigint; every other integer fits a number. */
export function narrowInteger(value: bigint): number | bigint {
  return value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

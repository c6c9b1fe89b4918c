// The mark "handled", written inside the application's own transaction. The statements are the same on both databases.
import type { Key } from "../model/ids.ts";
import type { PostgresTransaction } from "./postgres/transactions.ts";
import type { SqliteConnection } from "./sqlite/connection.ts";

/** Where an event stands among those of its resource. */
export interface ResourceVersion {
  scope: string;
  resource: string;
  /** Text that sorts. */
  version: string;
  /** Whether another event with an equal version counts as newer, as one with an equal time does. */
  tiesRun: boolean;
}

export interface Mark {
  appKey: number;
  messageKey: Key;
  /** Undefined records only the version. */
  handler: string | undefined;
  now: number;
  version: ResourceVersion | undefined;
  /** A snapshot is skipped when it is outdated; an action never is. */
  isSnapshot: boolean;
}

/** Only `first` lets the business change go ahead. */
export type MarkVerdict = "first" | "repeat" | "superseded";

export interface QueryResult<Row> {
  rows: Row[];
  rowCount: number | null;
}

/** What `context.transaction` gives its function on either database. */
export interface HandlerTransaction {
  /** Takes `$1`-style parameters. The result is a promise on PostgreSQL, and immediate on SQLite. */
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): QueryResult<Row> | Promise<QueryResult<Row>>;
}

export interface PostgresHandlerTransaction extends HandlerTransaction {
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<QueryResult<Row>>;
  escapeIdentifier(name: string): string;
}

export interface SqliteHandlerTransaction extends HandlerTransaction, SqliteConnection {
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): QueryResult<Row>;
  exec(source: string): void;
}

export interface Marked<T> {
  verdict: MarkVerdict;
  value: T | undefined;
}

export interface Marks {
  /** Commits the mark together with what `work` does, which runs only if the verdict is `first`. */
  transaction<T>(mark: Mark, work: (tx: HandlerTransaction) => T | Promise<T>, timeout: number): Promise<Marked<T>>;
  /** Each database takes the caller's transaction in one of these ways, and refuses the other with the cure. */
  add(transaction: PostgresTransaction, mark: Mark): Promise<MarkVerdict>;
  addSync(connection: SqliteConnection, mark: Mark): MarkVerdict;
}

/** Yields each statement, and is told whether it returned a row. */
export function* markSteps(
  table: (name: string) => string,
  { appKey, messageKey, handler, now, version, isSnapshot }: Mark,
): Generator<[text: string, values: string[]], MarkVerdict, boolean> {
  // Every value goes as text, which all drivers bind alike.
  const integer = (index: number): string => `cast(cast($${index} as text) as bigint)`;
  const [app, message] = [`${appKey}`, `${messageKey}`];
  if (handler !== undefined) {
    const isFirst = yield [
      `insert into ${table("marks")} (message_key, handler, app_key, marked_at, superseded)
        values (${integer(1)}, $2, ${integer(3)}, ${integer(4)}, 0) on conflict do nothing returning superseded`,
      [message, handler, app, `${now}`],
    ];
    if (!isFirst) return "repeat";
  }
  if (!version) return "first";
  // The row stays locked to the commit, so the transactions of one resource run one after another.
  const isNewest = yield [
    `insert into ${table("resource_versions")} as applied (app_key, scope, resource, version, message_key)
      values (${integer(1)}, $2, $3, $4, ${integer(5)}) on conflict (app_key, scope, resource)
      do update set version = excluded.version, message_key = excluded.message_key
      where excluded.version ${version.tiesRun ? ">=" : ">"} applied.version
        or excluded.message_key = applied.message_key
      returning scope`,
    [app, version.scope, version.resource, version.version, message],
  ];
  if (isNewest || !isSnapshot || handler === undefined) return "first";
  yield [
    `update ${table("marks")} set superseded = 1 where message_key = ${integer(1)} and handler = $2 returning handler`,
    [message, handler],
  ];
  return "superseded";
}

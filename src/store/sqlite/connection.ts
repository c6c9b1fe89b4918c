/** As much of a `better-sqlite3` connection as Hookwright uses. */
export interface SqliteConnection {
  readonly name: string;
  readonly inTransaction: boolean;
  // biome-ignore lint/suspicious/noExplicitAny: stands in for the driver's own generic statement type
  prepare(source: string): any;
}

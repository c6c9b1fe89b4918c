/** What the two databases spell differently when they define a table. */
export interface Spelling {
  table(name: string): string;
  /** A primary key that counts up and never repeats. */
  serial: string;
  integer: string;
  small: string;
  bytes: string;
  /** Text that compares byte by byte. */
  name: string;
  /** Ends the definition of a table that is kept in the order of a composite or text primary key. */
  clustered: string;
}

export interface TableDefinition {
  columns: string;
  clustered?: boolean;
  /** By name: the column list, and any `where`. A name that ends in `_unique` makes a unique index. */
  indexes?: Record<string, string>;
}

/** By snake_case table name. */
export type Schema = (spelling: Spelling) => Record<string, TableDefinition>;

export function statementsOf(schema: Schema, spelling: Spelling): string[] {
  return Object.entries(schema(spelling)).flatMap(([name, { columns, clustered, indexes = {} }]) => [
    `create table ${spelling.table(name)} (${columns})${clustered ? spelling.clustered : ""}`,
    ...Object.entries(indexes).map(
      ([index, definition]) =>
        `create ${index.endsWith("_unique") ? "unique " : ""}index hookwright_${name}_${index} on ${spelling.table(name)} ${definition}`,
    ),
  ]);
}

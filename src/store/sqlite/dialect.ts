import {
  type IdentifierNode,
  type SelectModifierNode,
  SqliteAdapter,
  SqliteQueryCompiler,
  sql,
  type TableNode,
} from "kysely";
import { sqlName } from "../names.ts";
import type { Spelling } from "../schema/ddl.ts";
import { fullSchema } from "../schema/migrations.ts";
import type { Dialect } from "../session.ts";

/** Tables have a prefix, so that they can live in the application's own file. */
export const sqliteSpelling: Spelling = {
  table: (name) => `hookwright_${name}`,
  serial: "integer primary key autoincrement",
  integer: "integer",
  small: "integer",
  bytes: "blob",
  name: "text",
  clustered: " without rowid",
};

const TABLES = fullSchema(sqliteSpelling);

class PrefixingCompiler extends SqliteQueryCompiler {
  protected override compileUnwrappedIdentifier({ name }: IdentifierNode): void {
    super.compileUnwrappedIdentifier({ kind: "IdentifierNode", name: sqlName(name) });
  }

  protected override visitTable(node: TableNode): void {
    const name = sqlName(node.table.identifier.name);
    if (Object.hasOwn(TABLES, name)) this.append(sqliteSpelling.table(name));
    else super.visitTable(node);
  }

  /** A write already holds the only lock there is. */
  protected override visitSelectModifier(node: SelectModifierNode): void {
    if (node.modifier === "Distinct" || node.rawModifier) super.visitSelectModifier(node);
  }
}

export const sqliteDialect: Dialect = {
  compiler: new PrefixingCompiler(),
  adapter: new SqliteAdapter(),
  oneOf: (column, values) => sql`${sql.ref(column)} in (select value from json_each(${values}))`,
  leaseClock: (now) => sql`${now}`,
};

export function boundValue(value: unknown): unknown {
  if (Array.isArray(value)) return `[${value.map((item) => (typeof item === "string" ? JSON.stringify(item) : item))}]`;
  // The driver binds every number as a float, which would make integer arithmetic in SQL inexact.
  return Number.isInteger(value) ? BigInt(value as number) : value;
}

import { type SelectModifierNode, SqliteQueryCompiler, type TableNode } from "kysely";
import type { Spelling } from "../schema/ddl.ts";
import { fullSchema } from "../schema/migrations.ts";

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

export class PrefixingCompiler extends SqliteQueryCompiler {
  protected override visitTable(node: TableNode): void {
    const { name } = node.table.identifier;
    if (Object.hasOwn(TABLES, name)) this.append(sqliteSpelling.table(name));
    else super.visitTable(node);
  }

  /** A write already holds the only lock there is. */
  protected override visitSelectModifier(node: SelectModifierNode): void {
    if (node.modifier === "Distinct" || node.rawModifier) super.visitSelectModifier(node);
  }
}

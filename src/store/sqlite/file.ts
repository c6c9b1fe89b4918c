import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { badRequest, conflict } from "../../model/errors.ts";
import { KEY_CHECK } from "../key-check.ts";
import { connect, sqliteCode } from "./connect.ts";
import { sqliteSpelling } from "./dialect.ts";

const PAGES_PER_STEP = 4096;

/** A whole database file, for the commands that move one. Nothing here creates or upgrades tables. */
export class SqliteFile {
  private constructor(
    readonly path: string,
    private readonly connection: Database.Database,
  ) {}

  /** Reads the database as it is at this moment, whatever is written meanwhile. */
  static snapshot(path: string): SqliteFile {
    return SqliteFile.#open(path, "begin");
  }

  /** Keeps every other connection out until `close`. It fails while there is one, even an idle one. */
  static alone(path: string): SqliteFile {
    return SqliteFile.#open(
      path,
      "pragma busy_timeout = 200; pragma locking_mode = exclusive; begin exclusive; commit",
    );
  }

  static #open(path: string, first: string): SqliteFile {
    if (!existsSync(path)) throw badRequest(`There is no database at ${path}`);
    let connection: Database.Database | undefined;
    try {
      connection = new Database(path, { fileMustExist: true });
      connection.exec(first);
      if (connection.prepare("select 1 from sqlite_schema where name = 'hookwright_facts'").get()) {
        return new SqliteFile(path, connection);
      }
      throw badRequest(`${path} is not a Hookwright database`);
    } catch (error) {
      connection?.close();
      const code = sqliteCode(error);
      if (code.startsWith("SQLITE_BUSY")) throw conflict(`Another process is using ${path}. Stop it first`);
      if (!/^SQLITE_(NOTADB|CORRUPT)/.test(code)) throw error;
      throw badRequest(`${path} is damaged, or no SQLite database: ${(error as Error).message}`, "damaged");
    }
  }

  fact(name: string): string | undefined {
    return this.#value("select value from hookwright_facts where name = ?", name);
  }

  /** Undefined until a first start has sealed something. */
  get keyCheck(): string | undefined {
    return this.fact(KEY_CHECK);
  }

  count(table: string): number {
    return this.#value(`select count(*) from ${sqliteSpelling.table(table)}`);
  }

  /** The highest key that a table has ever given out, deleted rows included. */
  lastSerial(table: string): number {
    return this.#value("select seq from sqlite_sequence where name = ?", sqliteSpelling.table(table)) ?? 0;
  }

  get lastPosition(): number {
    return this.#value("select value from hookwright_counters where name = 'position'");
  }

  rows(table: string, columns: string[]): IterableIterator<unknown[]> {
    const select = this.connection.prepare(`select ${columns.join(", ")} from ${sqliteSpelling.table(table)}`);
    return select.raw().safeIntegers().iterate() as IterableIterator<unknown[]>;
  }

  get version(): string {
    return this.#value("select sqlite_version()");
  }

  /** The first damage that reading every page finds. */
  findDamage(): string | undefined {
    try {
      const verdict = this.#value<string>("pragma quick_check(1)");
      return verdict === "ok" ? undefined : verdict.replace(/^\*+ in database main \*+\s*/, "");
    } catch (error) {
      if (sqliteCode(error).startsWith("SQLITE_CORRUPT")) return (error as Error).message;
      throw error;
    }
  }

  /** Copies page by page into an empty file. The open snapshot keeps writers from making it start over. */
  async copyTo(target: string, onProgress: (share: number) => void): Promise<void> {
    await this.connection.backup(target, {
      progress({ totalPages, remainingPages }) {
        onProgress(1 - remainingPages / totalPages);
        return PAGES_PER_STEP;
      },
    });
    // Without a write-ahead log, the copy is one file that can be read from a read-only place.
    const copy = connect(target);
    try {
      copy.pragma("journal_mode = DELETE");
    } finally {
      copy.close();
    }
  }

  close(): void {
    this.connection.close();
  }

  #value<T>(source: string, ...values: unknown[]): T {
    return this.connection.prepare(source).pluck().get(values) as T;
  }
}

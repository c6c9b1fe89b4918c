import type Database from "better-sqlite3";
import type { QueryResult } from "kysely";
import { LRUCache } from "lru-cache";
import { Cipher } from "../../model/cipher.ts";
import type { Claim } from "../../model/claims.ts";
import { unavailable } from "../../model/errors.ts";
import type { Commit, CommitOutcome } from "../commit.ts";
import { performRead, performWrite } from "../perform.ts";
import { FORMAT_VERSION, MigrationNeeded, migrateFrom, storedVersion } from "../schema/migrations.ts";
import { narrowInteger, type Queries, queriesOn, type Session, type Statement } from "../session.ts";
import type { ReadName, WriteName } from "../store.ts";
import { connect, sqliteCode } from "./connect.ts";
import { boundValue, sqliteDialect, sqliteSpelling } from "./dialect.ts";
import { type GroupCommit, prepareGroupCommit } from "./group-commit.ts";
import { LockFiles } from "./presence.ts";
import { RECENT_CLAIMS_TABLE } from "./recent-claims.ts";
import { LOG_LIMIT, WriteLock } from "./write-lock.ts";

export interface EngineOptions {
  path: string;
  encryptionKey: Uint8Array;
}

export type Request =
  | { kind: "open"; now: number; migrate: boolean }
  | { kind: "read"; now: number; name: ReadName; args: unknown }
  | { kind: "write"; now: number; name: WriteName; args: unknown; once: Claim | undefined }
  | { kind: "commit"; commit: Commit }
  | { kind: "close" };

const DATABASE_TROUBLE = /^SQLITE_(BUSY|LOCKED|FULL|IOERR|CANTOPEN|NOMEM|READONLY|PROTOCOL)/;

/** Shared by a thread's engines: one that waited for another's lock would block the very thread that must free it. */
let last: Promise<unknown> = Promise.resolve();

/** One connection, and everything that runs on it, a request at a time. It waits for nothing but the disk. */
export class SqliteEngine {
  readonly #connection: Database.Database;
  readonly #statements = new LRUCache<string, Database.Statement<unknown[]>>({ max: 200 });
  readonly #queries: Queries;
  readonly #cipher: Cipher;
  readonly #presence: LockFiles;
  readonly #writeLock: WriteLock;
  #groupCommit: GroupCommit | undefined;

  constructor({ path, encryptionKey }: EngineOptions) {
    this.#connection = connect(path);
    this.#cipher = new Cipher(encryptionKey);
    this.#presence = new LockFiles(path);
    this.#writeLock = new WriteLock(this.#connection);
    this.#queries = queriesOn(sqliteDialect, async (statement) => this.#execute(statement));
  }

  handle(request: Request): Promise<unknown> {
    const answer = last.then(() => this.#perform(request));
    last = answer.catch(() => {});
    return answer;
  }

  async #perform(request: Request): Promise<unknown> {
    try {
      switch (request.kind) {
        case "commit":
          return this.#commit(request.commit);
        case "read":
          this.#run("begin");
          return await performRead(this.#session(request.now), request.name, request.args);
        case "write": {
          const { now, name, args, once } = request;
          return await this.#transaction(() => performWrite(this.#session(now), this.#cipher, name, args, once));
        }
        case "open":
          return await this.#open(this.#session(request.now), request.migrate);
        case "close":
          this.#presence.dropAll();
          return void this.#connection.close();
      }
    } catch (error) {
      throw DATABASE_TROUBLE.test(sqliteCode(error)) ? unavailable("The database is unavailable", error) : error;
    } finally {
      if (this.#connection.open && this.#connection.inTransaction) this.#run("rollback");
    }
  }

  #commit(commit: Commit): CommitOutcome {
    this.#groupCommit ??= prepareGroupCommit(this.#connection);
    this.#writeLock.take();
    const outcome = this.#groupCommit(commit);
    if (outcome.kind === "committed") this.#run("commit");
    return outcome;
  }

  async #transaction<T>(work: () => Promise<T>): Promise<T> {
    this.#writeLock.take();
    return this.#presence.unlessFailing(async () => {
      const result = await work();
      this.#run("commit");
      return result;
    });
  }

  async #open(session: Session, migrate: boolean): Promise<void> {
    const findTable = this.#connection.prepare("select 1 from sqlite_schema where name = 'hookwright_facts'");
    const readVersion = (): Promise<number> => storedVersion(session, findTable.get() !== undefined);
    const version = await readVersion();
    if (version < FORMAT_VERSION && !migrate) throw new MigrationNeeded(version);
    this.#enableWriteAheadLog();
    if (version === FORMAT_VERSION) return;
    await this.#transaction(async () => {
      const from = await readVersion();
      await migrateFrom(from, session, sqliteSpelling);
      if (from === 0) this.#connection.exec(RECENT_CLAIMS_TABLE);
    });
  }

  #enableWriteAheadLog(): void {
    // Changing the journal mode does not wait for a lock, so processes that start together take turns here.
    for (let tries = 1; ; tries++) {
      try {
        this.#connection.pragma("journal_mode = WAL");
        break;
      } catch (error) {
        if (tries === 100 || sqliteCode(error) !== "SQLITE_BUSY") throw error;
        this.#connection.exec("begin immediate; rollback");
      }
    }
    this.#connection.pragma("wal_autocheckpoint = 8000");
    this.#connection.pragma(`journal_size_limit = ${LOG_LIMIT}`);
    // Zeroes what expunging and retention delete, wherever that costs no extra write.
    this.#connection.pragma("secure_delete = FAST");
  }

  #session(now: number): Session {
    return { ...this.#queries, now, leaseClock: sqliteDialect.leaseClock(now), presence: this.#presence, revised: [] };
  }

  #prepared(source: string): Database.Statement<unknown[]> {
    let statement = this.#statements.get(source);
    if (!statement) {
      statement = this.#connection.prepare(source).safeIntegers();
      this.#statements.set(source, statement);
    }
    return statement;
  }

  #run(source: string): void {
    this.#prepared(source).run();
  }

  #execute({ sql: source, parameters }: Statement): QueryResult<Record<string, unknown>> {
    const statement = this.#prepared(source);
    const values = parameters.map(boundValue);
    if (!statement.reader) return { rows: [], numAffectedRows: BigInt(statement.run(values).changes) };
    const rows = statement.all(values) as Array<Record<string, unknown>>;
    for (const row of rows) {
      for (const column in row) {
        const value = row[column];
        if (typeof value === "bigint") row[column] = narrowInteger(value);
      }
    }
    return { rows };
  }
}

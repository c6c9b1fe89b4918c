import type Database from "better-sqlite3";
import type { Claim } from "../../model/claims.ts";
import type { Clock } from "../../model/clock.ts";
import { unavailable } from "../../model/errors.ts";
import type { Commit, CommitOutcome } from "../commit.ts";
import type { Args, ReadName, Result, Store, WriteName, Written } from "../store.ts";
import { URGENT_READS } from "../urgent-reads.ts";
import { connect } from "./connect.ts";
import type { EngineOptions, Request } from "./engine.ts";
import { SqliteMarks } from "./marks.ts";
import { SqliteOutbox } from "./outbox.ts";
import { SqliteThread } from "./thread.ts";

export interface SqliteOptions extends EngineOptions {
  clock: Clock;
  migrate: boolean;
  /** Runs everything on the calling thread, in a repeatable order. For tests: it blocks the event loop. */
  inThread?: boolean;
}

interface Runner {
  handle(request: Request): Promise<unknown>;
}

export class SqliteStore implements Store {
  readonly kind = "sqlite";
  readonly outbox: SqliteOutbox;
  readonly marks: SqliteMarks;
  #connection: Database.Database | undefined;
  #closed = false;

  private constructor(
    private readonly options: SqliteOptions,
    private readonly writer: Runner,
    private readonly reader: Runner,
  ) {
    this.outbox = new SqliteOutbox(options.path, () => this.connection);
    this.marks = new SqliteMarks(options.clock, this.outbox, () => this.connection);
  }

  static async open(options: SqliteOptions): Promise<SqliteStore> {
    const engineOptions = { path: options.path, encryptionKey: options.encryptionKey };
    const engine = options.inThread ? new (await import("./engine.ts")).SqliteEngine(engineOptions) : undefined;
    const runner = (): Runner => engine ?? new SqliteThread(engineOptions);
    const store = new SqliteStore(options, runner(), runner());
    try {
      await store.writer.handle({ kind: "open", now: options.clock.now(), migrate: options.migrate });
      return store;
    } catch (error) {
      await store.close().catch(() => {});
      throw error;
    }
  }

  /** A connection on the calling thread, for work that must be synchronous. */
  get connection(): Database.Database {
    if (this.#closed) throw unavailable("Hookwright is closed");
    this.#connection ??= connect(this.options.path);
    return this.#connection;
  }

  read<Name extends ReadName>(name: Name, args: Args<Name>): Promise<Result<Name>> {
    const runner = URGENT_READS.has(name) ? this.writer : this.reader;
    return this.#send(runner, { kind: "read", now: this.options.clock.now(), name, args });
  }

  write<Name extends WriteName>(name: Name, args: Args<Name>, once?: Claim): Promise<Written<Result<Name>>> {
    return this.#send(this.writer, { kind: "write", now: this.options.clock.now(), name, args, once });
  }

  commit(commit: Commit): Promise<CommitOutcome> {
    return this.#send(this.writer, { kind: "commit", commit });
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    this.#connection?.close();
    if (this.reader !== this.writer) await this.reader.handle({ kind: "close" });
    await this.writer.handle({ kind: "close" });
  }

  #send<T>(runner: Runner, request: Request): Promise<T> {
    return this.#closed ? Promise.reject(unavailable("Hookwright is closed")) : (runner.handle(request) as Promise<T>);
  }
}

import { statSync } from "node:fs";
import type Database from "better-sqlite3";
import { MIB, SECOND } from "../../model/units.ts";
import { BUSY_TIMEOUT, sqliteCode } from "./connect.ts";

/** The log is cut back to this whenever it starts over, so a larger one has been kept from starting over. */
export const LOG_LIMIT = 64 * MIB;
const BRIEFLY = 25;
const CHECKPOINT_TRIES = 40;

/** Begins one connection's write transactions, and bounds what other connections can make them cost. */
export class WriteLock {
  readonly #begin: Database.Statement;
  readonly #log: string;
  #toleratedLog = LOG_LIMIT;
  #impatientUntil = 0;

  constructor(private readonly connection: Database.Database) {
    this.#begin = connection.prepare("begin immediate");
    // SQLite follows symbolic links, and puts the log beside the real file.
    const [main] = connection.pragma("database_list") as Array<{ file: string }>;
    this.#log = `${main?.file}-wal`;
  }

  take(): void {
    try {
      // Requests take turns, so those behind one that waited in vain have waited too.
      if (performance.now() < this.#impatientUntil) this.#briefly(() => this.#begin.run());
      else {
        this.#boundLog();
        this.#begin.run();
      }
      this.#impatientUntil = 0;
    } catch (error) {
      if (sqliteCode(error).startsWith("SQLITE_BUSY")) this.#impatientUntil = performance.now() + SECOND;
      throw error;
    }
  }

  /** Automatic checkpoints never wait, so under reads without a gap the log would grow for ever. */
  #boundLog(): void {
    const size = statSync(this.#log, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= LOG_LIMIT) this.#toleratedLog = LOG_LIMIT;
    if (size <= this.#toleratedLog) return;
    // A reader that outlasts the tries, such as a backup, costs one pause for each further limit's worth.
    this.#toleratedLog = size + LOG_LIMIT;
    this.#briefly(() => {
      // One long wait could watch a slot that newer reads keep taking. Each try looks at the readers afresh.
      for (let tries = 0; tries < CHECKPOINT_TRIES; tries++) {
        if (this.connection.pragma("wal_checkpoint(truncate)", { simple: true }) === 0) return;
      }
    });
  }

  #briefly(work: () => void): void {
    this.connection.pragma(`busy_timeout = ${BRIEFLY}`);
    try {
      work();
    } finally {
      this.connection.pragma(`busy_timeout = ${BUSY_TIMEOUT}`);
    }
  }
}

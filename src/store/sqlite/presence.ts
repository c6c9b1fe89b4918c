import { existsSync, realpathSync, rmSync } from "node:fs";
import Database from "better-sqlite3";
import type { Presence } from "../session.ts";
import { sqliteCode } from "./connect.ts";

/** Each node locks an empty file of its own. The system frees that lock the moment the process dies. */
export class LockFiles implements Presence {
  readonly #held = new Map<string, Database.Database>();
  readonly #database: string;

  constructor(database: string) {
    // Nodes that reach one database through different symbolic links must find each other's files.
    this.#database = realpathSync(database);
  }

  hold(name: string): void {
    if (!this.#held.has(name)) this.#held.set(name, this.#lock(name));
  }

  drop(name: string): void {
    this.#held.get(name)?.close();
    this.#held.delete(name);
    rmSync(this.#path(name), { force: true });
  }

  isGone(name: string): boolean {
    if (this.#held.has(name)) return false;
    if (!existsSync(this.#path(name))) return true;
    try {
      this.#lock(name).close();
      return true;
    } catch (error) {
      // Whatever stands in the way, the heartbeat will decide.
      if (sqliteCode(error) !== "") return false;
      throw error;
    }
  }

  /** Runs a transaction, and drops the locks that it took if it fails: no row names them, so nobody else would. */
  async unlessFailing<T>(transaction: () => Promise<T>): Promise<T> {
    const before = new Set(this.#held.keys());
    try {
      return await transaction();
    } catch (error) {
      for (const name of this.#held.keys()) if (!before.has(name)) this.drop(name);
      throw error;
    }
  }

  dropAll(): void {
    for (const name of this.#held.keys()) this.drop(name);
  }

  #lock(name: string): Database.Database {
    const file = new Database(this.#path(name), { timeout: 0 });
    try {
      return file.exec("pragma journal_mode = memory; begin exclusive");
    } catch (error) {
      file.close();
      throw error;
    }
  }

  #path(name: string): string {
    return `${this.#database}-${name}`;
  }
}

import { realpathSync } from "node:fs";
import type Database from "better-sqlite3";
import { badRequest } from "../../model/errors.ts";
import type { EventTypeRecord, WholeMessage } from "../../model/records.ts";
import { MESSAGE_COLUMNS, messageValues } from "../commit.ts";
import { ELSEWHERE, type Outbox, type SqliteConnection } from "../store.ts";

export class SqliteOutbox implements Outbox {
  readonly #inserts = new WeakMap<SqliteConnection, Database.Statement<unknown[]>>();
  #lookUps: { app: Database.Statement<unknown[]>; eventType: Database.Statement<unknown[]> } | undefined;

  constructor(
    private readonly path: string,
    private readonly ownConnection: () => Database.Database,
  ) {}

  add(): Promise<never> {
    return this.lookUp();
  }

  async lookUp(): Promise<never> {
    throw badRequest("A SQLite transaction is synchronous: use messages.sendSync with your better-sqlite3 connection");
  }

  // Reading through the caller's connection would start its snapshot, and its first write could then fail as busy.
  lookUpSync(app: string, eventType: string): { appKey: number | undefined; eventType: EventTypeRecord | undefined } {
    const live = "select key from hookwright_applications where kind = 'tenant' and deleted_at is null";
    this.#lookUps ??= {
      app: this.ownConnection().prepare(`${live} and uid = ? union all ${live} and id = ?`).pluck(),
      eventType: this.ownConnection().prepare(`select name, archived, definition, version, created_at as createdAt,
        updated_at as updatedAt from hookwright_event_types where name = ?`),
    };
    return {
      appKey: this.#lookUps.app.get(app, app) as number | undefined,
      eventType: this.#lookUps.eventType.get(eventType) as EventTypeRecord | undefined,
    };
  }

  addSync(connection: SqliteConnection, message: WholeMessage): void {
    const insert = this.#inserts.get(connection) ?? this.#prepare(connection);
    if (!connection.inTransaction) {
      throw badRequest(
        "The connection is in no transaction, so the message would commit alone. Call sendSync inside db.transaction()",
      );
    }
    insert.run(messageValues(message));
  }

  /** Refuses anything but a connection to Hookwright's own file. */
  checkConnection(connection: SqliteConnection): void {
    if (typeof connection?.prepare !== "function") throw badRequest("transaction must be a better-sqlite3 connection");
    const file = connection.prepare("select file from pragma_database_list where name = 'main'").pluck().get();
    if (!file || realpathSync(file) !== realpathSync(this.path)) {
      throw badRequest(ELSEWHERE);
    }
  }

  #prepare(connection: SqliteConnection): Database.Statement<unknown[]> {
    this.checkConnection(connection);
    const insert = connection.prepare(
      `insert into hookwright_outbox (${MESSAGE_COLUMNS}) values (?,?,?,?,?,?,?,?,?,?,?,?)`,
    );
    this.#inserts.set(connection, insert);
    return insert;
  }
}

import { types } from "node:util";
import type Database from "better-sqlite3";
import type { Clock } from "../../model/clock.ts";
import { badRequest } from "../../model/errors.ts";
import {
  type HandlerTransaction,
  type Mark,
  type Marked,
  type Marks,
  type MarkVerdict,
  markSteps,
  type QueryResult,
  type SqliteHandlerTransaction,
} from "../marks.ts";
import type { SqliteConnection } from "../store.ts";
import type { SqliteOutbox } from "./outbox.ts";

const NOT_SYNCHRONOUS =
  "On SQLite, context.transaction takes a synchronous function: what follows an await would run after the commit";

/** To SQLite, `$1` is a parameter named "1". */
function byNumber(values: unknown[]): object {
  return Object.fromEntries(values.map((value, index) => [index + 1, value]));
}

/** The connection, for as long as its transaction lasts. Afterwards a statement would commit alone. */
function transactionOn(connection: Database.Database): SqliteHandlerTransaction {
  const open = (): Database.Database => {
    if (!connection.inTransaction) throw badRequest("The transaction has ended");
    return connection;
  };
  return {
    name: connection.name,
    get inTransaction(): boolean {
      return connection.inTransaction;
    },
    prepare: (source) => open().prepare(source),
    exec: (source) => void open().exec(source),
    query<Row>(text: string, values: unknown[] = []): QueryResult<Row> {
      const statement = open().prepare<unknown[], Row>(text);
      const bound = /\$\d/.test(text.replace(/'[^']*'/g, "")) ? byNumber(values) : values;
      if (!statement.reader) return { rows: [], rowCount: statement.run(bound).changes };
      const rows = statement.all(bound);
      return { rows, rowCount: rows.length };
    },
  };
}

export class SqliteMarks implements Marks {
  readonly #statements = new WeakMap<SqliteConnection, Map<string, Database.Statement<unknown[]>>>();
  #tx: SqliteHandlerTransaction | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly outbox: SqliteOutbox,
    private readonly ownConnection: () => Database.Database,
  ) {}

  async transaction<T>(mark: Mark, work: (tx: HandlerTransaction) => T | Promise<T>): Promise<Marked<T>> {
    if (types.isAsyncFunction(work)) throw badRequest(NOT_SYNCHRONOUS);
    // A turn of its own, so that waiting acknowledgements go out before the lock is taken.
    await new Promise<void>((resolve) => this.clock.soon(resolve));
    const connection = this.ownConnection();
    this.#tx ??= transactionOn(connection);
    const tx = this.#tx;
    const run = (): Marked<T> => {
      const verdict = this.addSync(connection, mark);
      const value = verdict === "first" ? work(tx) : undefined;
      if (!(value instanceof Promise)) return { verdict, value };
      value.catch(() => {});
      throw badRequest(NOT_SYNCHRONOUS);
    };
    return connection.transaction(run).immediate();
  }

  async add(): Promise<MarkVerdict> {
    throw badRequest("A SQLite transaction is synchronous: use context.markSync with your better-sqlite3 connection");
  }

  addSync(connection: SqliteConnection, mark: Mark): MarkVerdict {
    let statements = this.#statements.get(connection);
    if (!statements) {
      this.outbox.checkConnection(connection);
      statements = new Map();
      this.#statements.set(connection, statements);
    }
    if (!connection.inTransaction) throw badRequest("The connection is in no transaction: the mark would commit alone");
    const steps = markSteps((name) => `hookwright_${name}`, mark);
    let step = steps.next();
    while (!step.done) {
      const [text, values] = step.value;
      const statement = statements.get(text) ?? connection.prepare(text);
      statements.set(text, statement);
      step = steps.next(statement.all(byNumber(values)).length > 0);
    }
    return step.value;
  }
}

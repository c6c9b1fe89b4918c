import pg from "pg";
import type { Clock } from "../../model/clock.ts";
import { badRequest } from "../../model/errors.ts";
import { formatDuration } from "../../model/units.ts";
import {
  type HandlerTransaction,
  type Mark,
  type Marked,
  type Marks,
  type MarkVerdict,
  markSteps,
  type PostgresHandlerTransaction,
  type QueryResult,
} from "../marks.ts";
import { DURABLY, postgresSpelling, unlessFrozenFor } from "./dialect.ts";
import { createPool } from "./pool.ts";
import { type PostgresTransaction, queryOf } from "./transactions.ts";

export class PostgresMarks implements Marks {
  /** Apart from the engine's, so that slow handlers take no connection from an acknowledgement. */
  readonly #pool: pg.Pool;
  readonly #running = new Set<(reason: Error) => void>();

  constructor(
    config: pg.PoolConfig,
    private readonly clock: Clock,
  ) {
    this.#pool = createPool(config);
  }

  async transaction<T>(
    mark: Mark,
    work: (tx: HandlerTransaction) => T | Promise<T>,
    timeout: number,
  ): Promise<Marked<T>> {
    const client = await this.#pool.connect();
    let isOpen = true;
    let isClean = false;
    const tx: PostgresHandlerTransaction = {
      escapeIdentifier: pg.escapeIdentifier,
      async query<Row>(text: string, values?: unknown[]): Promise<QueryResult<Row>> {
        if (!isOpen) throw badRequest("The transaction has ended");
        return client.query<Row & pg.QueryResultRow>(text, values);
      },
    };
    const run = async (): Promise<Marked<T>> => {
      // The server's own limits free the mark even if this process freezes.
      await tx.query(`begin isolation level read committed; set local statement_timeout = ${timeout};
        ${unlessFrozenFor(timeout)}; select ${DURABLY}`);
      try {
        const verdict = await this.add(tx, mark);
        const value = verdict === "first" ? await work(tx) : undefined;
        if ((await end("commit")) === "COMMIT") return { verdict, value };
        throw badRequest("A statement failed inside the transaction, so PostgreSQL rolled all of it back");
      } finally {
        if (isOpen) await end("rollback").catch(() => {});
      }
    };
    const end = async (statement: string): Promise<string> => {
      if (!isOpen) throw badRequest("The transaction has ended");
      isOpen = false;
      const { command } = await client.query(statement);
      isClean = true;
      return command;
    };
    let giveUp: (reason: Error) => void = () => {};
    const givenUp = new Promise<never>((_, reject) => {
      giveUp = reject;
    });
    const timer = this.clock.after(timeout, () =>
      giveUp(new Error(`The transaction took longer than ${formatDuration(timeout)}`)),
    );
    this.#running.add(giveUp);
    try {
      return await Promise.race([run(), givenUp]);
    } finally {
      isOpen = false;
      timer.cancel();
      this.#running.delete(giveUp);
      // Closing the connection rolls back whatever is still open on it.
      client.release(!isClean);
    }
  }

  async add(transaction: PostgresTransaction, mark: Mark): Promise<MarkVerdict> {
    const query = queryOf(transaction);
    const steps = markSteps(postgresSpelling.table, mark);
    let step = steps.next();
    while (!step.done) step = steps.next((await query(...step.value)).length > 0);
    return step.value;
  }

  addSync(): never {
    throw badRequest("markSync is for SQLite. On PostgreSQL, await context.mark with your transaction");
  }

  /** Only runs that have timed out can still be in a transaction. */
  close(): Promise<void> {
    for (const giveUp of this.#running) giveUp(new Error("Hookwright is closed"));
    return this.#pool.end();
  }
}

import { badRequest, HookwrightError } from "../../model/errors.ts";
import { asBuffer, type WholeMessage } from "../../model/records.ts";
import { MESSAGE_COLUMNS, messageValues } from "../commit.ts";
import type { Outbox } from "../store.ts";
import { type PostgresTransaction, queryOf } from "./transactions.ts";

/** Tells this database from every other, a copy of it on the same server included. */
export const IDENTITY = "(select value || current_database() from hookwright.facts where name = 'installation')";

const INSERT = `insert into hookwright.outbox (${MESSAGE_COLUMNS})
  select $1::text::bigint, $2::text::bigint, $3::text, $4::text, $5::text, $6::text, $7::text, $8::text, $9::text,
    $10::text, $11::text::bigint, $12::bytea
  where ${IDENTITY} = $13::text returning id`;

const ELSEWHERE = "The transaction's connection is to another database than the one Hookwright was opened on";

export class PostgresOutbox implements Outbox {
  #identity: string | undefined;

  constructor(private readonly readIdentity: () => Promise<string>) {}

  async add(transaction: PostgresTransaction, messages: WholeMessage[]): Promise<void> {
    const query = queryOf(transaction);
    this.#identity ??= await this.readIdentity();
    for (const message of messages) {
      const values = messageValues(message).map((value) =>
        value instanceof Uint8Array ? asBuffer(value) : (value?.toString() ?? null),
      );
      const rows = await query(INSERT, [...values, this.#identity]).catch((error: Error) => {
        const missing = /relation "hookwright\.\w+" does not exist/.test(`${error.message} ${error.cause}`);
        throw missing ? new HookwrightError(400, "generic_error", ELSEWHERE, [], { cause: error }) : error;
      });
      if (rows.length === 0) throw badRequest(ELSEWHERE);
    }
  }

  addSync(): never {
    return this.lookUpSync();
  }

  lookUpSync(): never {
    throw badRequest("sendSync is for SQLite. On PostgreSQL, use messages.send with the transaction option");
  }
}

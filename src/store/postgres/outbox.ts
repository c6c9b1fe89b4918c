import { badRequest, HookwrightError } from "../../model/errors.ts";
import { isName } from "../../model/names.ts";
import { asBuffer, type EventTypeRecord, type WholeMessage } from "../../model/records.ts";
import { MESSAGE_COLUMNS, messageValues } from "../commit.ts";
import { ELSEWHERE, type Outbox } from "../store.ts";
import { type PostgresTransaction, queryOf } from "./transactions.ts";

/** Tells this database from every other, a copy of it on the same server included. */
export const IDENTITY = "(select value || current_database() from hookwright.facts where name = 'installation')";

// Everything but the payload travels as text, which each library passes on unchanged.
const TYPES = [...Array<string>(11).fill("text"), "bytea"];

/** A function keeps its plan, even behind a pooler, and planning the insert cost more than running it. */
export const ADD_TO_OUTBOX_FUNCTION = `
create function hookwright.add_to_outbox(identity text, ${TYPES}) returns boolean language plpgsql as $$
begin
  insert into hookwright.outbox (${MESSAGE_COLUMNS})
  select $2::bigint, $3::bigint, $4, $5, $6, $7, $8, $9, $10, $11, $12::bigint, $13 where ${IDENTITY} = identity;
  return found;
end $$`;

const LOOK_UP = `select
  (select key::text from hookwright.applications
    where kind = 'tenant' and deleted_at is null and (uid = $2::text or id = $2::text)) as key,
  (select coalesce(json_agg(found), '[]')::text from (
    select name, archived, definition, version, created_at as "createdAt", updated_at as "updatedAt"
    from hookwright.event_types where name = any(string_to_array($3::text, ','))) as found) as types
  where ${IDENTITY} = $1::text`;

/** SQLSTATEs of a table, schema or function that does not exist. */
const UNDEFINED = new Set<string | undefined>(["42P01", "3F000", "42883"]);

/** One statement for a whole batch, so that it is all or none and costs one round trip. */
function insertOf(messages: WholeMessage[]): string {
  let parameter = 1;
  const calls = messages.map(
    () => `hookwright.add_to_outbox($1::text, ${TYPES.map((type) => `$${++parameter}::${type}`)})`,
  );
  return `select true as added where true = all(array[${calls}])`;
}

/** Runs only on the caller's connection. */
export class PostgresOutbox implements Outbox {
  #identity: string | undefined;

  constructor(private readonly readIdentity: () => Promise<string>) {}

  async identify(): Promise<string> {
    this.#identity ??= await this.readIdentity();
    return this.#identity;
  }

  async lookUp(
    transaction: PostgresTransaction,
    app: string,
    eventTypes: string[],
  ): Promise<{ appKey: number | undefined; eventTypes: EventTypeRecord[] }> {
    // A NUL in a parameter would abort the caller's transaction.
    const name = isName(app) ? app : "";
    const { key, types } = await this.#run(transaction, LOOK_UP, [name, eventTypes.join()]);
    return { appKey: key === null ? undefined : Number(key), eventTypes: JSON.parse(types as string) };
  }

  async add(transaction: PostgresTransaction, messages: WholeMessage[]): Promise<void> {
    const values = messages
      .flatMap(messageValues)
      .map((value) => (value instanceof Uint8Array ? asBuffer(value) : (value?.toString() ?? null)));
    await this.#run(transaction, insertOf(messages), values);
  }

  addSync(): never {
    return this.lookUpSync();
  }

  lookUpSync(): never {
    throw badRequest("sendSync is for SQLite. On PostgreSQL, use messages.send with the transaction option");
  }

  /** The statement takes the identity as `$1`, and gives no row in another database. */
  async #run(transaction: PostgresTransaction, text: string, values: unknown[]): Promise<Record<string, unknown>> {
    const query = queryOf(transaction);
    const [row] = await query(text, [this.#identity ?? (await this.identify()), ...values]).catch((error: Error) => {
      const missing = UNDEFINED.has((error as { code?: string }).code);
      throw missing ? new HookwrightError(400, "generic_error", ELSEWHERE, [], { cause: error }) : error;
    });
    if (!row) throw badRequest(ELSEWHERE);
    return row;
  }
}

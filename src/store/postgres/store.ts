import pLimit, { type LimitFunction } from "p-limit";
import pg from "pg";
import { Cipher } from "../../model/cipher.ts";
import type { Claim } from "../../model/claims.ts";
import type { Clock } from "../../model/clock.ts";
import { unavailable } from "../../model/errors.ts";
import { SECOND } from "../../model/units.ts";
import type { Commit, CommitOutcome } from "../commit.ts";
import { performRead, performWrite } from "../perform.ts";
import { narrowInteger, type Presence, queriesOn, type Session } from "../session.ts";
import type { Args, ReadName, Result, Store, WriteName, Written } from "../store.ts";
import { URGENT_READS } from "../urgent-reads.ts";
import { poolConfig } from "./connection.ts";
import { DURABLY, postgresDialect, unlessFrozenFor } from "./dialect.ts";
import { groupCommitCall } from "./group-commit.ts";
import { PostgresMarks } from "./marks.ts";
import { migrate } from "./migrate.ts";
import { IDENTITY, PostgresOutbox } from "./outbox.ts";
import { createPool } from "./pool.ts";

export interface PostgresOptions {
  url: string;
  encryptionKey: Uint8Array;
  clock: Clock;
  migrate: boolean;
  poolSize?: number;
  ca?: string;
}

/** A stalled connection gives no error by itself. */
const QUERY_TIMEOUT = 20 * SECOND;
const UNLESS_FROZEN = unlessFrozenFor(5 * SECOND);
const BEGIN = `begin isolation level read committed; set local jit = off; ${UNLESS_FROZEN}; select ${DURABLY}`;
// Before a table has been analysed, compiling a plan can take a hundred times as long as running it.
const BEGIN_READING = `begin isolation level read committed read only; set local jit = off;
  set local statement_timeout = ${QUERY_TIMEOUT}; ${UNLESS_FROZEN}`;
const RETRYABLE = new Set(["40001", "40P01"]);
/** SQLSTATEs of a server that is unreachable, read-only, out of resources or shutting down. */
const DATABASE_TROUBLE = /^(08|25006|25P03|28|3D|40|53|55P03|57|58)/;
const INT8 = 20;
const NUMERIC = 1700;

const heartbeatsOnly: Presence = { hold() {}, drop() {}, isGone: () => false };

export class PostgresStore implements Store {
  readonly kind = "postgres";
  readonly outbox = new PostgresOutbox(
    async () => (await this.#using((client) => query(client, `select ${IDENTITY} as identity`))).rows[0].identity,
  );
  readonly marks: PostgresMarks;
  readonly #pool: pg.Pool;
  readonly #cipher: Cipher;
  /** Lists get half of the pool at most, so that commits and heartbeats always find a connection. */
  readonly #lists: LimitFunction;
  /** Connections that are known to reach the server itself, and so keep a prepared statement. */
  readonly #direct = new WeakSet<pg.PoolClient>();
  #closing: Promise<void> | undefined;

  private constructor(private readonly options: PostgresOptions) {
    const types = new pg.TypeOverrides();
    types.setTypeParser(INT8, (text) => narrowInteger(BigInt(text)));
    types.setTypeParser(NUMERIC, Number);
    const config = poolConfig(options.url, options);
    this.#pool = createPool({ ...config, types, query_timeout: QUERY_TIMEOUT });
    this.#lists = pLimit(Math.max(1, Math.floor((config.max ?? 0) / 2)));
    this.marks = new PostgresMarks(config, options.clock);
    this.#cipher = new Cipher(options.encryptionKey);
  }

  static async open(options: PostgresOptions): Promise<PostgresStore> {
    const store = new PostgresStore(options);
    try {
      await store.#transaction((session) => migrate(session, options.migrate));
      await store.outbox.identify();
      return store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  read<Name extends ReadName>(name: Name, args: Args<Name>): Promise<Result<Name>> {
    const read = (session: Session): Promise<Result<Name>> => performRead(session, name, args) as Promise<Result<Name>>;
    if (URGENT_READS.has(name)) return this.#using((client) => read(this.#session(client)));
    return this.#lists(() => this.#transaction(read, BEGIN_READING));
  }

  write<Name extends WriteName>(name: Name, args: Args<Name>, once?: Claim): Promise<Written<Result<Name>>> {
    const written = this.#transaction((session) => performWrite(session, this.#cipher, name, args, once));
    return written as Promise<Written<Result<Name>>>;
  }

  async commit(commit: Commit): Promise<CommitOutcome> {
    const { text, values } = groupCommitCall(commit);
    try {
      return await this.#using(async (client) => {
        const name = this.#direct.has(client) ? "hookwright_group_commit" : undefined;
        const [{ outcome, backend }] = (await query(client, { name, text }, values)).rows;
        // A pooler makes up the process id that it announces.
        if (backend === (client as { processID?: number }).processID) this.#direct.add(client);
        return outcome;
      });
    } catch (error) {
      if (error instanceof pg.DatabaseError && error.constraint === "messages_pkey") return { kind: "collision" };
      throw error;
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.marks.close().then(() => this.#pool.end());
    return this.#closing;
  }

  #transaction<T>(work: (session: Session) => Promise<T>, begin = BEGIN): Promise<T> {
    return this.#using(async (client) => {
      await query(client, begin);
      try {
        const result = await work(this.#session(client));
        await query(client, "commit");
        return result;
      } catch (error) {
        if (!(error instanceof ConnectionLost)) await query(client, "rollback");
        throw error;
      }
    });
  }

  async #using<T>(work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const client = await this.#pool.connect().catch((error: unknown) => {
        throw unavailable("The database is unavailable", error);
      });
      let broken = false;
      try {
        return await work(client);
      } catch (error) {
        const code = error instanceof pg.DatabaseError ? (error.code ?? "") : "";
        if (RETRYABLE.has(code) && tries < 5) continue;
        broken = error instanceof ConnectionLost || DATABASE_TROUBLE.test(code);
        throw broken ? unavailable("The database is unavailable", error) : error;
      } finally {
        client.release(broken);
      }
    }
  }

  #session(client: pg.PoolClient): Session {
    const now = this.options.clock.now();
    return {
      ...queriesOn(postgresDialect, async ({ sql: text, parameters }) => {
        const { rows, rowCount } = await query(client, text, [...parameters]);
        return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
      }),
      now,
      leaseClock: postgresDialect.leaseClock(now),
      presence: heartbeatsOnly,
      revised: [],
    };
  }
}

class ConnectionLost extends Error {}

/** Whatever a query throws that is not the server's own answer is the connection's fault. */
function query(client: pg.PoolClient, statement: string | pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> {
  return client.query(statement, values).catch((error: Error) => {
    if (!(error instanceof pg.DatabaseError)) throw new ConnectionLost(error.message);
    // `detail` and `where` quote rows and parameters, which must not reach a log.
    throw Object.assign(error, { detail: undefined, where: undefined });
  });
}

import type { Claim } from "../model/claims.ts";
import type { EventTypeRecord, WholeMessage } from "../model/records.ts";
import type { Commit, CommitOutcome } from "./commit.ts";
import type { Marks } from "./marks.ts";
import type { Reads, Writes } from "./operations/index.ts";
import type { PostgresTransaction } from "./postgres/transactions.ts";
import type { SqliteConnection } from "./sqlite/connection.ts";

export type { SqliteConnection };
export type ReadName = keyof Reads;
export type WriteName = keyof Writes;
type Operations = Reads & Writes;
export type Args<Name extends keyof Operations> = Parameters<Operations[Name]>[1];
export type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export interface Written<T> {
  result: T;
  /** The cached scopes that changed. */
  revised: number[];
  /** Nothing ran: `result` is what the first write under this claim returned. */
  replayed: boolean;
}

export const ELSEWHERE = "The transaction's connection is to another database than the one Hookwright was opened on";

/** Each database takes the caller's transaction in one of these ways, and refuses the other with the cure. */
export interface Outbox {
  add(transaction: PostgresTransaction, messages: WholeMessage[]): Promise<void>;
  lookUp(
    transaction: PostgresTransaction,
    app: string,
    eventTypes: string[],
  ): Promise<{ appKey: number | undefined; eventTypes: EventTypeRecord[] }>;
  addSync(connection: SqliteConnection, message: WholeMessage): void;
  lookUpSync(app: string, eventType: string): { appKey: number | undefined; eventType: EventTypeRecord | undefined };
}

/**
 * The database as whole operations, each written once in `operations/`. Arguments and results are plain data, because
 * on SQLite they cross to a worker thread. Trouble with the database itself is a 503 `HookwrightError`.
 */
export interface Store {
  readonly kind: "sqlite" | "postgres";
  readonly outbox: Outbox;
  readonly marks: Marks;
  read<Name extends ReadName>(name: Name, args: Args<Name>): Promise<Result<Name>>;
  /** One flushed transaction. With a claim, it runs once and later calls get its result. */
  write<Name extends WriteName>(name: Name, args: Args<Name>, once?: Claim): Promise<Written<Result<Name>>>;
  /** The hot path: one group commit. */
  commit(commit: Commit): Promise<CommitOutcome>;
  close(): Promise<void>;
}

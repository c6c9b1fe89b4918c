// What a user's handler sees.
import type { EndpointPatch } from "../../model/schemas/endpoints.ts";
import type { WebhookEvent } from "../../signing/payload.ts";
import type { HandlerTransaction } from "../../store/marks.ts";
import type { PostgresTransaction } from "../../store/postgres/transactions.ts";
import type { SqliteConnection } from "../../store/store.ts";

export interface HandlerEvent<Payload = unknown> extends WebhookEvent<Payload> {
  /** The id of the stored message, which an event has even when its provider gave it none. */
  messageId: string;
  receivedAt: Date;
  /** The exact bytes. */
  body: Buffer;
  /** Emitted by a reconciliation, not received. */
  reconciled: boolean;
}

export interface HandlerContext {
  /** 1 for the first try. */
  attempt: number;
  /** Aborts when the time-out passes. */
  signal: AbortSignal;
  /**
   * Commits `work` and the mark "handled" together, once for each event. When the event has been handled or superseded,
   * `work` is not called and the result is undefined. On SQLite, `work` must be synchronous.
   */
  transaction<T, Tx extends HandlerTransaction = HandlerTransaction>(
    work: (tx: Tx) => T | Promise<T>,
  ): Promise<T | undefined>;
  /** Puts the mark into your own PostgreSQL transaction. Make your change only if this gives true. */
  mark(transaction: PostgresTransaction): Promise<boolean>;
  /** The same for your own `better-sqlite3` connection, inside its transaction. */
  markSync(connection: SqliteConnection): boolean;
}

export type Handler<Payload = unknown> = (event: HandlerEvent<Payload>, context: HandlerContext) => unknown;

/** As much of https://standardschema.dev as is used here. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<Output> | Promise<SchemaResult<Output>>;
    readonly types?: { readonly output: Output } | undefined;
  };
}

type SchemaResult<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: ReadonlyArray<{
        readonly message: string;
        readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined;
      }>;
    };

type Read<Payload, Value> = (event: HandlerEvent<Payload>) => Value | null | undefined;

interface OrderBase<Payload> {
  /** What the event is about; the envelope's `resource.id` unless given. An event without one runs unordered. */
  resource?: Read<Payload, string | number | bigint>;
  /** Handlers of one group share what has been applied to each resource. Default: the handler's name. */
  group?: string;
  sequence?: Read<Payload, number | bigint | string>;
}

/** Events that carry a resource's whole state, so that an outdated one is skipped. Give at most one measure. */
export interface SnapshotOrder<Payload = unknown> extends OrderBase<Payload> {
  kind: "snapshot";
  /** The resource's version, not the schema's. The envelope's `resource.version` unless a measure is given. */
  version?: Read<Payload, number | bigint | string>;
  /** A Date, an ISO 8601 text, or Unix seconds or milliseconds. Events with equal times all run. */
  time?: Read<Payload, Date | string | number>;
}

/** Events that are each an action. None is ever skipped; each waits for the one before it, for a while. */
export interface ActionOrder<Payload = unknown> extends OrderBase<Payload> {
  kind: "action";
  /** A resource's first sequence number. Default 1. */
  first?: number;
  /** How long to wait for a predecessor. Default "1m". */
  wait?: string;
}

export type Order<Payload = unknown> = SnapshotOrder<Payload> | ActionOrder<Payload>;

export interface HandlerOptions<Payload = unknown> {
  /** What the handler is known by across restarts. Default: its pattern. */
  name?: string;
  /** Runs at once in this process. Default 10. */
  concurrency?: number;
  /** Default: the `requestTimeout` setting. */
  timeout?: string;
  retrySchedule?: NonNullable<EndpointPatch["retrySchedule"]>;
  /** Checks the payload and gives it its type. An event that fails it becomes a dead letter at once. */
  schema?: StandardSchema<Payload>;
  order?: Order<NoInfer<Payload>>;
}

/** Thrown by a handler when trying again cannot help: the delivery becomes a dead letter at once. */
export class PermanentError extends Error {
  override readonly name = "PermanentError";
}

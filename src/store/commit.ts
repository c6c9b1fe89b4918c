import type { FailureCause } from "../model/failure.ts";
import type { Key } from "../model/ids.ts";
import type { Flag, Outcome, WholeMessage } from "../model/records.ts";

/** Where a payload or an answer lies in `Commit.bytes`. */
type Slice = [start: number, length: number];

// Rows are tuples, and all bytes share one buffer, because that is what crosses to a thread or a socket cheaply.
export type ClaimRow = [name: string, value: string, expiresAt: number | null];
export type MessageRow = [
  key: Key,
  appKey: number,
  id: string,
  eventType: string,
  eventId: string | null,
  providerId: string | null,
  resourceId: string | null,
  channels: string | null,
  tags: string | null,
  details: string | null,
  payloadExpiresAt: number | null,
  ...payload: Slice,
];
export type DeliveryRow = [endpointKey: number, messageKey: Key, owned: Flag, dueAt: number, orderKey: string | null];
export type ResultRow = [
  endpointKey: number,
  messageKey: Key,
  owner: number,
  /** As it was claimed. After a resend the same owner may hold the delivery again, but under a later time. */
  since: number | null,
  /** Null returns the delivery to the backlog, with `dueAt` and `failures`. */
  outcome: Outcome | null,
  dueAt: number,
  failures: number,
  /** Null when nothing was attempted. */
  attemptKey: Key | null,
  url: string | null,
  statusCode: number,
  durationMs: number,
  cause: FailureCause | null,
  manual: Flag,
  ...response: Slice,
];

export interface Commit {
  now: number;
  /** Owns the deliveries marked `owned`, if it is still alive. */
  owner: number;
  /** The messages were routed by these scopes as they stood at this revision. */
  revision: number;
  scopes: number[];
  /** Sorted by name, so that two nodes wait for each other in one order. */
  claims: ClaimRow[];
  messages: MessageRow[];
  deliveries: DeliveryRow[];
  /** A result changes the queue only while its owner holds the delivery. Its attempt is recorded regardless. */
  results: ResultRow[];
  /** The outbox rows that the messages came from. */
  outbox: number[];
  needsEmptyOutbox: boolean;
  bytes: Uint8Array<ArrayBuffer>;
}

/**
 * What an ordered delivery must wait for: the message before it in its line, as the text of its key; "backlog" when the
 * endpoint has any; or null.
 */
export type Ahead = string | null;

/** The `Ahead` of the delivery that `queue`'s row `line` holds. */
export function aheadOfLine(queue: string): string {
  const ofEndpoint = `from ${queue} where endpoint_key = line.endpoint_key`;
  return `coalesce(
    (select 'backlog' ${ofEndpoint} and owner is null order by due_at limit 1),
    (select cast(message_key as text) ${ofEndpoint} and order_key = line.order_key and position < line.position
      order by position desc limit 1))`;
}

/** Unless it is `committed`, nothing was written. */
export type CommitOutcome =
  | {
      kind: "committed";
      ownerAlive: boolean;
      /** For each delivery that is both ordered and marked `owned`, in their order. */
      ahead: Ahead[];
      /** The keys, as text, of attempts that were to end a delivery which their owner no longer held. */
      voided: string[];
    }
  | { kind: "stale"; scopes: number[] }
  | { kind: "taken"; claims: Array<[name: string, value: string]> }
  | { kind: "relayed" }
  | { kind: "overtaking" }
  | { kind: "collision" };

/** Gathers the byte strings of one commit. */
export class BytePacker {
  readonly #parts: Uint8Array[] = [];
  size = 0;

  /** Returns where the part starts. */
  add(part: Uint8Array): number {
    if (part.length > 0) this.#parts.push(part);
    this.size += part.length;
    return this.size - part.length;
  }

  pack(): Uint8Array<ArrayBuffer> {
    const packed = Buffer.allocUnsafeSlow(this.size);
    let at = 0;
    for (const part of this.#parts) {
      packed.set(part, at);
      at += part.length;
    }
    return packed;
  }
}

export function messageRow(message: WholeMessage, packer: BytePacker): MessageRow {
  return [
    message.key,
    message.appKey,
    message.id,
    message.eventType,
    message.eventId,
    message.providerId,
    message.resourceId,
    message.channels,
    message.tags,
    message.details,
    message.payloadExpiresAt,
    packer.add(message.payload),
    message.payload.length,
  ];
}

/** In the order of `MessageRow`. */
export const MESSAGE_COLUMNS =
  "key, app_key, id, event_type, event_id, provider_id, resource_id, channels, tags, details, payload_expires_at, payload";

export function messageValues(message: WholeMessage): unknown[] {
  return [...messageRow(message, new BytePacker()).slice(0, -2), message.payload];
}

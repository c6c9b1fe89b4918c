import type { Key } from "../../model/ids.ts";
import type { Schema } from "./ddl.ts";

/** How far the proof of one URL has come. A new URL starts a new one. */
export interface ProofRecord {
  endpointKey: number;
  url: string;
  /** When the next automatic challenge is due, if any is left. */
  dueAt: number | null;
  tries: number;
  challengedAt: number | null;
  /** Why the last challenge failed. */
  detail: string | null;
  codeHash: string | null;
  codeExpiresAt: number | null;
  guesses: number;
}

/** A message that is past its age, but has a pending delivery or a dead letter. */
export interface KeptRecord {
  messageKey: Key;
  /** When retention looks at it again. Null while its dead letters wait for their alert. */
  reviewAt: number | null;
  /** The key of its newest dead letter, once nothing of it is pending. */
  deadKey: Key | null;
}

export interface PullTables {
  /** The last position that a pull endpoint has given out. */
  pullHeads: { endpointKey: number; position: number };
  pullPositions: { messageKey: Key; endpointKey: number; position: number };
  pullConsumers: { endpointKey: number; name: string; position: number };
  proofs: ProofRecord;
  /** A rate limit: the time at which its whole burst is available again. */
  allowances: { name: string; fullAt: number };
  keptMessages: KeptRecord;
}

export const pullSchema: Schema = ({ integer, small, name }) => ({
  pull_heads: { columns: `endpoint_key ${integer} primary key, position ${integer} not null` },
  pull_positions: {
    columns: `message_key ${integer} not null, endpoint_key ${integer} not null, position ${integer} not null,
      primary key (message_key, endpoint_key)`,
    clustered: true,
    indexes: { order: "(endpoint_key, position, message_key)" },
  },
  pull_consumers: {
    columns: `endpoint_key ${integer} not null, name ${name} not null, position ${integer} not null,
      primary key (endpoint_key, name)`,
    clustered: true,
  },
  proofs: {
    columns: `endpoint_key ${integer} primary key, url text not null, due_at ${integer}, tries ${small} not null,
      challenged_at ${integer}, detail text, code_hash text, code_expires_at ${integer}, guesses ${small} not null`,
    indexes: { due: "(due_at) where due_at is not null" },
  },
  allowances: { columns: `name ${name} primary key, full_at ${integer} not null`, clustered: true },
  kept_messages: {
    columns: `message_key ${integer} primary key, review_at ${integer}, dead_key ${integer}`,
    indexes: { review: "(review_at, message_key)" },
  },
});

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

export interface OwnershipTables {
  proofs: ProofRecord;
  /** A rate limit: the time at which its whole burst is available again. */
  allowances: { name: string; fullAt: number };
}

export const ownershipSchema: Schema = ({ integer, small, name }) => ({
  proofs: {
    columns: `endpoint_key ${integer} primary key, url text not null, due_at ${integer}, tries ${small} not null,
      challenged_at ${integer}, detail text, code_hash text, code_expires_at ${integer}, guesses ${small} not null`,
    indexes: { due: "(due_at) where due_at is not null" },
  },
  allowances: { columns: `name ${name} primary key, full_at ${integer} not null`, clustered: true },
});

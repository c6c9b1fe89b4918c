import type { Key } from "../../model/ids.ts";
import type { Schema } from "./ddl.ts";

/** A message that is past its age, but has a pending delivery or a dead letter. */
export interface KeptRecord {
  messageKey: Key;
  /** When retention looks at it again. Null while its dead letters wait for their alert. */
  reviewAt: number | null;
  /** The key of its newest dead letter, once nothing of it is pending. */
  deadKey: Key | null;
}

export interface RetentionTables {
  keptMessages: KeptRecord;
}

export const retentionSchema: Schema = ({ integer }) => ({
  kept_messages: {
    columns: `message_key ${integer} primary key, review_at ${integer}, dead_key ${integer}`,
    indexes: { review: "(review_at, message_key)" },
  },
});

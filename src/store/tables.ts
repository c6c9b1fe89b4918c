import type { Generated } from "kysely";
import type {
  ApplicationRecord,
  AttemptRecord,
  EndpointRecord,
  EventTypeRecord,
  MessageRecord,
  QueueRecord,
  WholeMessage,
} from "../model/records.ts";
import type { AccessTables } from "./schema/access.ts";
import type { OwnershipTables } from "./schema/ownership.ts";
import type { PullTables } from "./schema/pull.ts";
import type { ReceivingTables } from "./schema/receiving.ts";
import type { RecoveryTables } from "./schema/recovery.ts";
import type { RetentionTables } from "./schema/retention.ts";
import type { RollupTables } from "./schema/rollups.ts";

type WithGenerated<Row, Column extends keyof Row> = Omit<Row, Column> & { [Name in Column]: Generated<Row[Name]> };

export interface OutboxRecord extends WholeMessage {
  position: number;
  /** Why it could not become a message. */
  rejection: string | null;
}

/** Columns are camelCase here and snake_case in the database. */
export interface Tables
  extends AccessTables,
    OwnershipTables,
    PullTables,
    ReceivingTables,
    RecoveryTables,
    RetentionTables,
    RollupTables {
  facts: { name: string; value: string };
  counters: { name: string; value: number };
  revisions: { scope: number; revision: number };
  nodes: { owner: Generated<number>; presence: string; heartbeatAt: number };
  leases: { name: string; owner: number };
  applications: WithGenerated<ApplicationRecord, "key">;
  endpoints: WithGenerated<EndpointRecord, "key">;
  eventTypes: EventTypeRecord;
  messages: MessageRecord;
  claims: { name: string; value: string; expiresAt: number | null };
  queue: QueueRecord;
  /** A dead letter has its message's event type as `deadType`, so that filtering by it reads one index. */
  attempts: AttemptRecord & { deadType?: string | null };
  outbox: WithGenerated<OutboxRecord, "position">;
}

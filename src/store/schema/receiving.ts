import type { Key } from "../../model/ids.ts";
import type { Flag } from "../../model/records.ts";
import type { Schema } from "./ddl.ts";

export interface RejectionRecord {
  appKey: number;
  key: Key;
  reason: string;
  detail: string;
  status: number;
  bytes: number | null;
  userAgent: string | null;
}

/** `name` is a rejection's reason, "duplicate" or "gap". */
export interface SourceCount {
  appKey: number;
  name: string;
  count: number;
  lastAt: number;
}

export interface HandlerRecord {
  endpointKey: number;
  appKey: number;
  /** What the code last asked for, as JSON. Only a difference from this overrides an operator's edit. */
  declared: string;
  /** Dates the registration of its present patterns. */
  since: Key;
  /** The search for earlier events is over up to this key. */
  filledTo: Key | null;
  filled: Flag;
}

export interface ReconciliationRecord {
  appKey: number;
  name: string;
  /** JSON. */
  cursor: string | null;
  ranAt: number | null;
  error: string | null;
}

export interface ReceivingTables {
  rejections: RejectionRecord;
  sourceCounts: SourceCount;
  handlers: HandlerRecord;
  /** By the handler's name, so that a mark outlives its endpoint. */
  marks: { messageKey: Key; handler: string; appKey: number; markedAt: number; superseded: Flag };
  /** The newest version that was applied to each resource, as text that sorts. */
  resourceVersions: { appKey: number; scope: string; resource: string; version: string; messageKey: Key };
  reconciliations: ReconciliationRecord;
}

export const receivingSchema: Schema = ({ integer, small, name }) => ({
  rejections: {
    columns: `app_key ${integer} not null, key ${integer} not null, bytes ${integer}, status ${small} not null,
      reason text not null, detail text not null, user_agent text, primary key (app_key, key)`,
    clustered: true,
  },
  source_counts: {
    columns: `app_key ${integer} not null, name ${name} not null, count ${integer} not null,
      last_at ${integer} not null, primary key (app_key, name)`,
    clustered: true,
  },
  handlers: {
    columns: `endpoint_key ${integer} primary key, app_key ${integer} not null, since ${integer} not null,
      filled_to ${integer}, filled ${small} not null, declared text not null`,
  },
  marks: {
    columns: `message_key ${integer} not null, handler ${name} not null, app_key ${integer} not null,
      marked_at ${integer} not null, superseded ${small} not null, primary key (message_key, handler)`,
    clustered: true,
    indexes: { superseded: "(app_key) where superseded = 1" },
  },
  resource_versions: {
    columns: `app_key ${integer} not null, scope ${name} not null, resource ${name} not null, version ${name} not null,
      message_key ${integer} not null, primary key (app_key, scope, resource)`,
    clustered: true,
  },
  reconciliations: {
    columns: `app_key ${integer} not null, name ${name} not null, ran_at ${integer}, cursor text, error text,
      primary key (app_key, name)`,
    clustered: true,
  },
});

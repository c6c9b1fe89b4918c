import type { Key } from "../../model/ids.ts";
import type { Flag } from "../../model/records.ts";
import type { TaskStatus, TaskType } from "../../model/schemas/tasks.ts";
import type { Schema } from "./ddl.ts";

/** A task's time of creation is that of its key. */
export interface TaskRecord {
  key: Key;
  id: string;
  /** The one application that it works on, if there is one. */
  appKey: number | null;
  kind: string;
  type: TaskType;
  status: TaskStatus;
  /** `params`, `state` and `data` are JSON. */
  params: string;
  state: string;
  data: string;
  done: number;
  total: number | null;
  error: string | null;
  /** Its place in the line of tasks that take turns. Null once it is over and that has been announced. */
  turn: Key | null;
  updatedAt: number;
}

/** An endpoint's latest outage. It is kept only while somebody subscribes to alerts. */
export interface OutageRecord {
  endpointKey: number;
  appKey: number;
  since: number;
  open: Flag;
  /** `recent` outages have begun from `countedFrom` on, which tells an endpoint that flaps. */
  countedFrom: number;
  recent: number;
}

export interface RecoveryTables {
  tasks: TaskRecord;
  /** A running task's long result, a JSON array for each slice, so that no slice writes the earlier ones again. */
  taskRows: { taskKey: Key; position: number; items: string };
  outages: OutageRecord;
}

export const recoverySchema: Schema = ({ integer, small, name }) => ({
  tasks: {
    columns: `key ${integer} primary key, id ${name} not null, app_key ${integer}, kind text not null,
      type text not null, status text not null, done ${integer} not null, total ${integer}, error text,
      turn ${integer}, updated_at ${integer} not null, params text not null, state text not null, data text not null`,
    indexes: { app: "(app_key, key)", turn: "(turn) where turn is not null" },
  },
  task_rows: {
    columns: `task_key ${integer} not null, position ${integer} not null, items text not null,
      primary key (task_key, position)`,
  },
  outages: {
    columns: `endpoint_key ${integer} primary key, app_key ${integer} not null, since ${integer} not null,
      open ${small} not null, counted_from ${integer} not null, recent ${integer} not null`,
  },
});

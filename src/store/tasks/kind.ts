import type { EndedAt } from "../../model/events.ts";
import { type Key, keyAt, timeOfKey } from "../../model/ids.ts";
import type { TaskType } from "../../model/schemas/tasks.ts";
import type { Session } from "../session.ts";

export interface RunningTask<Params, State> {
  /** Dates the task. What has a later key is none of its business. */
  key: Key;
  /** A new key, which dates what this slice writes into history. */
  sliceKey: Key;
  params: Params;
  state: State;
}

export interface Slice<State> {
  state: State;
  /** What this slice adds to the task's progress. */
  done: number;
  finished: boolean;
  /** Ends the task as failed. What the slice wrote is kept. */
  error?: string;
  /** More of a long result. */
  rows?: unknown[];
  /** Deliveries that it ended, to be announced after the commit. */
  ended?: EndedAt[];
}

/** One kind of background task. `Params` and `State` are stored as JSON, so a key in them is text. */
export interface TaskKind<Params, State> {
  type: TaskType;
  initial: State;
  /** A few milliseconds of work, in the transaction that also saves the new state. */
  slice(session: Session, task: RunningTask<Params, State>): Promise<Slice<State>>;
  /** What the task shows once it is over. */
  data(state: State, rows: unknown[]): Record<string, unknown>;
}

/** The key at which a task's window ends: never later than the task's own. */
export function endOf({ until }: { until?: number }, created: Key): Key {
  return until === undefined || until > timeOfKey(created) ? created : keyAt(until);
}

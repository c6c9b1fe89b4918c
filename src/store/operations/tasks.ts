import { tooManyRequests } from "../../model/errors.ts";
import { type Key, keyAt } from "../../model/ids.ts";
import type { TaskStatus, TaskType } from "../../model/schemas/tasks.ts";
import { prepared } from "../prepared.ts";
import type { TaskRecord } from "../schema/recovery.ts";
import type { Session } from "../session.ts";
import { TASK_KINDS, type TaskKindName } from "../tasks/index.ts";
import type { Slice, TaskKind } from "../tasks/kind.ts";
import { type TimeWindow, within } from "./messages.ts";
import { type Range, ranged } from "./paging.ts";

export type NewTask = Pick<TaskRecord, "key" | "id" | "appKey" | "total"> & { kind: TaskKindName; params: unknown };

/** Tasks take turns, so one application may have only so many places in the line. */
const RUNNING_PER_APPLICATION = 100;
const EXPIRED_PER_WRITE = 500;

const firstInLine = prepared(({ db, oneOf }) => {
  const waiting = db.selectFrom("tasks").selectAll().where("turn", "is not", null);
  return waiting
    .where(oneOf("kind", Object.keys(TASK_KINDS)))
    .orderBy("turn")
    .limit(1);
});

function kindOf(name: string): TaskKind<unknown, unknown> {
  return TASK_KINDS[name as TaskKindName] as TaskKind<unknown, unknown>;
}

/** Undefined when it is over, or when another node is working on it. */
function holdRunning({ db }: Session, key: Key): Promise<TaskRecord | undefined> {
  const task = db.selectFrom("tasks").selectAll().where("key", "=", key).where("status", "=", "running");
  return task.forUpdate().skipLocked().executeTakeFirst();
}

async function save({ db, now }: Session, task: TaskRecord, slice: Slice<unknown>, turn: Key): Promise<void> {
  const { key } = task;
  const done = task.done + slice.done;
  if (slice.rows?.length) {
    await db
      .insertInto("taskRows")
      .values({ taskKey: key, position: task.done, items: JSON.stringify(slice.rows) })
      .execute();
  }
  const fields: Partial<TaskRecord> = { state: JSON.stringify(slice.state), done, turn, updatedAt: now };
  if (slice.finished || slice.error !== undefined) {
    const parts = await db.deleteFrom("taskRows").where("taskKey", "=", key).returningAll().execute();
    const rows = parts.sort((a, b) => a.position - b.position).flatMap(({ items }) => JSON.parse(items));
    fields.data = JSON.stringify(kindOf(task.kind).data(slice.state, rows));
    Object.assign(
      fields,
      slice.error === undefined ? { status: "finished", total: done } : { status: "failed", error: slice.error },
    );
  }
  await db.updateTable("tasks").set(fields).where("key", "=", key).execute();
}

export const taskReads = {
  findTask({ db }: Session, key: Key): Promise<TaskRecord | undefined> {
    return db.selectFrom("tasks").selectAll().where("key", "=", key).executeTakeFirst();
  },

  listTasks(
    { db }: Session,
    query: Range<Key> & { appKey?: number; status?: TaskStatus; type?: TaskType },
  ): Promise<TaskRecord[]> {
    let tasks = db.selectFrom("tasks").selectAll();
    if (query.appKey !== undefined) tasks = tasks.where("appKey", "=", query.appKey);
    if (query.status) tasks = tasks.where("status", "=", query.status);
    if (query.type) tasks = tasks.where("type", "=", query.type);
    return ranged(tasks, "key", query).execute();
  },

  /** The task that has waited longest. A kind that only a newer release knows is left to its nodes. */
  async nextTask(session: Session, _: null): Promise<TaskRecord | undefined> {
    return (await firstInLine(session, {}))[0];
  },

  async countMessages({ db }: Session, query: TimeWindow & { appKey: number }): Promise<number> {
    const { count } = await db
      .selectFrom("messages")
      .select(db.fn.countAll<number>().as("count"))
      .where("appKey", "=", query.appKey)
      .where(within("messages.key", query))
      .executeTakeFirstOrThrow();
    return count;
  },
};

export const taskWrites = {
  async createTask({ db, now }: Session, task: NewTask): Promise<TaskRecord> {
    const { count } = await db
      .selectFrom("tasks")
      .select(db.fn.countAll<number>().as("count"))
      .where("turn", "is not", null)
      .where("appKey", task.appKey === null ? "is" : "=", task.appKey)
      .executeTakeFirstOrThrow();
    if (count >= RUNNING_PER_APPLICATION) {
      throw tooManyRequests(`${RUNNING_PER_APPLICATION} tasks are running already: wait for one to finish`);
    }
    const { type, initial } = kindOf(task.kind);
    const json = { params: JSON.stringify(task.params), state: JSON.stringify(initial), data: "{}" };
    return db
      .insertInto("tasks")
      .values({ ...task, ...json, type, status: "running", done: 0, turn: task.key, updatedAt: now })
      .returningAll()
      .executeTakeFirstOrThrow();
  },

  /** One slice, which commits with the task's new state and sends it to the back of the line. */
  async advanceTask(
    session: Session,
    { key, sliceKey }: { key: Key; sliceKey: Key },
  ): Promise<Pick<Slice<unknown>, "ended"> | undefined> {
    const task = await holdRunning(session, key);
    if (!task) return undefined;
    const running = { key, sliceKey, params: JSON.parse(task.params), state: JSON.parse(task.state) };
    const slice = await kindOf(task.kind).slice(session, running);
    await save(session, task, slice, sliceKey);
    return { ended: slice.ended };
  },

  async failTask(session: Session, { key, error }: { key: Key; error: string }): Promise<void> {
    const task = await holdRunning(session, key);
    if (task) await save(session, task, { state: JSON.parse(task.state), done: 0, finished: true, error }, key);
  },

  async retireTask({ db }: Session, key: Key): Promise<void> {
    await db.updateTable("tasks").set({ turn: null }).where("key", "=", key).execute();
  },

  /** Deletes some of the tasks that ended before a time. True when there may be more. */
  async expireTasks({ db }: Session, before: number): Promise<boolean> {
    const old = db
      .selectFrom("tasks")
      .select("key")
      .where("key", "<", keyAt(before))
      .where("updatedAt", "<", before)
      .where("turn", "is", null)
      .limit(EXPIRED_PER_WRITE);
    const { numDeletedRows } = await db.deleteFrom("tasks").where("key", "in", old).executeTakeFirst();
    return Number(numDeletedRows) === EXPIRED_PER_WRITE;
  },
};

import { formatDate } from "../model/dates.ts";
import { notFound } from "../model/errors.ts";
import { keyOfId, timeOfKey } from "../model/ids.ts";
import type { Page } from "../model/schemas/common.ts";
import { TaskListQuery, type TaskOut } from "../model/schemas/tasks.ts";
import type { TaskRecord } from "../store/schema/recovery.ts";
import type { TaskKindName, TaskParams } from "../store/tasks/index.ts";
import { paginate } from "./paging.ts";
import { Service } from "./service.ts";
import { TaskRunner } from "./task-runner.ts";
import { validateQuery } from "./validate.ts";

const LONGEST_POLL = 500;

function taskView({ id, key, status, type, kind, done, total, data, error, updatedAt }: TaskRecord): TaskOut {
  return {
    id,
    status,
    task: type,
    kind,
    progress: { done, total: total === null ? null : Math.max(total, done) },
    data: JSON.parse(data),
    error,
    createdAt: formatDate(timeOfKey(key)),
    updatedAt: formatDate(updatedAt),
  };
}

/** A service that hands its long work to background tasks. */
export abstract class TaskStarter extends Service {
  /** `appKey` says whose task it is, and `total` how far its progress will go. */
  protected async startTask<Name extends TaskKindName>(
    kind: Name,
    params: TaskParams<Name>,
    { appKey = null, total = null }: Partial<Pick<TaskRecord, "appKey" | "total">> = {},
  ): Promise<TaskOut> {
    const key = this.core.keys.next();
    const task = await this.write("createTask", {
      key,
      id: this.core.keys.id("qtask_", key),
      kind,
      params,
      appKey,
      total,
    });
    this.core.one(TaskRunner).wake();
    return taskView(task);
  }
}

/** Background tasks. A token that is bound to one application sees only that application's. */
export class Tasks extends Service {
  /** Newest first. */
  async list(options: TaskListQuery = {}): Promise<Page<TaskOut>> {
    const query = validateQuery(TaskListQuery, options);
    const filter = {
      appKey: this.caller.token?.appKey ?? undefined,
      status: query.status ?? undefined,
      type: query.task ?? undefined,
    };
    return paginate(query, {
      descending: true,
      parse: (id) => keyOfId("qtask_", id),
      read: (range) => this.core.store.read("listTasks", { ...range, ...filter }),
      cursorOf: ({ id }) => id,
      view: taskView,
    });
  }

  async get(id: string): Promise<TaskOut> {
    const key = keyOfId("qtask_", String(id));
    const task = key === undefined ? undefined : await this.core.store.read("findTask", key);
    if (task?.id !== id || task.appKey !== (this.caller.token?.appKey ?? task.appKey))
      throw notFound("Task", String(id));
    return taskView(task);
  }

  /** Resolves when the task has finished or failed. Only a process that has called `start` works on tasks. */
  async wait(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<TaskOut> {
    for (let pause = 5; ; pause = Math.min(2 * pause, LONGEST_POLL)) {
      const task = await this.get(id);
      if (task.status !== "running") return task;
      await new Promise<void>((resolve) => this.core.clock.after(pause, resolve));
      signal?.throwIfAborted();
    }
  }
}

import { pageOf } from "../../model/schemas/common.ts";
import { TaskListQuery, TaskOut } from "../../model/schemas/tasks.ts";
import { CONFINED_READ, type Route, route } from "../route.ts";

export const STARTS_TASK = {
  method: "POST" as const,
  access: "create-attempts" as const,
  response: TaskOut,
  status: [202],
};

export const taskRoutes: Route[] = [
  route({
    ...CONFINED_READ,
    id: "backgroundTask.list",
    path: "/api/v1/background-task",
    summary: "List background tasks, newest first",
    query: TaskListQuery,
    response: pageOf(TaskOut),
    handle: ({ services, query }) => services.tasks.list(query),
  }),
  route({
    ...CONFINED_READ,
    id: "backgroundTask.get",
    path: "/api/v1/background-task/:task",
    summary: "Get a background task, with its progress",
    response: TaskOut,
    handle: ({ services, params }) => services.tasks.get(params.task),
  }),
];

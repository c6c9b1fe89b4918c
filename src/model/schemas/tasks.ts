import { Type } from "typebox";
import {
  choice,
  DateIn,
  DateOut,
  described,
  JsonObject,
  line,
  maybe,
  named,
  nullable,
  orderedPageFields,
  type Static,
} from "./common.ts";
import { EventTypeIn, EventTypeOut } from "./event-types.ts";

/** Svix's list. Its SDKs fail on any other value, so our own kinds of task borrow the nearest. */
export const TaskType = choice([
  "endpoint.replay",
  "endpoint.recover",
  "endpoint.bulk-replay",
  "application.stats",
  "application.purge_content",
  "event-type.aggregate",
  "message.broadcast",
  "sdk.generate",
]);
export type TaskType = Static<typeof TaskType>;
export const TaskStatus = choice(["running", "finished", "failed"]);
export type TaskStatus = Static<typeof TaskStatus>;

const taskFields = {
  id: Type.String(),
  status: TaskStatus,
  task: TaskType,
  kind: Type.String({ description: "What exactly it does, such as `dead-letter.discard`" }),
  progress: Type.Object({ done: Type.Integer(), total: nullable(Type.Integer()) }),
  data: described(JsonObject, "What it did. Empty while it runs"),
  error: nullable(Type.String({ description: "Why it failed" })),
  createdAt: DateOut,
  updatedAt: DateOut,
};
export const TaskOut = named("BackgroundTaskOut", taskFields);
export type TaskOut = Static<typeof TaskOut>;

export const TaskListQuery = Type.Object({ ...orderedPageFields, status: maybe(TaskStatus), task: maybe(TaskType) });
export type TaskListQuery = Static<typeof TaskListQuery>;

export const AppUsageStatsIn = named("AppUsageStatsIn", {
  since: DateIn,
  until: DateIn,
  appIds: maybe(Type.Array(line(256), { maxItems: 10_000, description: "Ids or uids. All applications unless given" })),
});
export type AppUsageStatsIn = Static<typeof AppUsageStatsIn>;
export const AppUsageStatsOut = named("AppUsageStatsOut", {
  ...taskFields,
  unresolvedAppIds: Type.Array(Type.String()),
});
export type AppUsageStatsOut = Static<typeof AppUsageStatsOut>;

export const EnvironmentIn = named("EnvironmentIn", {
  eventTypes: maybe(Type.Array(EventTypeIn)),
  settings: maybe(described(JsonObject, "Not used: settings come from flags and the environment")),
  connectors: maybe(Type.Array(JsonObject, { description: "Must be empty" })),
});
export type EnvironmentIn = Static<typeof EnvironmentIn>;
export const EnvironmentOut = named("EnvironmentOut", {
  version: Type.Integer(),
  createdAt: DateOut,
  eventTypes: Type.Array(EventTypeOut),
  settings: JsonObject,
  connectors: Type.Array(JsonObject),
});
export type EnvironmentOut = Static<typeof EnvironmentOut>;

import { LIMITS } from "../../model/limits.ts";
import { pageOf } from "../../model/schemas/common.ts";
import {
  BulkReplayIn,
  DeadLetterCountOut,
  DeadLetterDiscardIn,
  DeadLetterFilter,
  DeadLetterGroupQuery,
  DeadLetterGroupsOut,
  DeadLetterListQuery,
  DeadLetterOut,
  ReplayIn,
} from "../../model/schemas/recovery.ts";
import {
  AppUsageStatsIn,
  AppUsageStatsOut,
  EnvironmentIn,
  EnvironmentOut,
  TaskListQuery,
  TaskOut,
} from "../../model/schemas/tasks.ts";
import { type Route, route } from "../route.ts";
import { attemptRoutes } from "./attempts.ts";
import { endpointRoutes } from "./endpoints.ts";
import { ALERTS, SOURCES, TENANTS, under } from "./family.ts";
import { messageRoutes } from "./messages.ts";

const CONFINED_READ = { method: "GET", access: "read", confined: true } as const;
const STARTS_TASK = { method: "POST" as const, access: "create-attempts" as const, response: TaskOut, status: [202] };

const deadLetterRoutes: Route[] = [
  route({
    ...CONFINED_READ,
    id: "deadLetter.list",
    path: "/api/v1/dead-letter",
    summary: "List dead letters, newest message first",
    query: DeadLetterListQuery,
    response: pageOf(DeadLetterOut),
    handle: ({ services, query }) => services.deadLetters.list(query),
  }),
  route({
    ...CONFINED_READ,
    id: "deadLetter.count",
    path: "/api/v1/dead-letter/count",
    summary: "Count dead letters",
    query: DeadLetterFilter,
    response: DeadLetterCountOut,
    handle: ({ services, query }) => services.deadLetters.count(query),
  }),
  route({
    ...CONFINED_READ,
    id: "deadLetter.groups",
    path: "/api/v1/dead-letter/groups",
    summary: "Count dead letters by endpoint and cause, largest group first",
    query: DeadLetterGroupQuery,
    response: DeadLetterGroupsOut,
    handle: ({ services, query }) => services.deadLetters.groups(query),
  }),
  route({
    ...STARTS_TASK,
    id: "deadLetter.replay",
    path: "/api/v1/dead-letter/replay",
    summary: "Send dead letters again",
    confined: true,
    body: DeadLetterFilter,
    handle: ({ services, body }) => services.deadLetters.replay(body),
  }),
  route({
    ...STARTS_TASK,
    id: "deadLetter.discard",
    path: "/api/v1/dead-letter/discard",
    summary: "Give dead letters up: they become cancelled",
    access: "manage-endpoint",
    confined: true,
    body: DeadLetterDiscardIn,
    handle: ({ services, body }) => services.deadLetters.discard(body),
  }),
];

const replayRoutes: Route[] = [
  route({
    ...STARTS_TASK,
    id: "endpoint.recover",
    path: "/:app/endpoint/:endpoint/recover",
    summary: "Send an endpoint's dead letters again",
    body: ReplayIn,
    handle: ({ services, params, body }) => services.recovery.recover(params.app, params.endpoint, body),
  }),
  route({
    ...STARTS_TASK,
    id: "endpoint.replayMissing",
    path: "/:app/endpoint/:endpoint/replay-missing",
    summary: "Send an endpoint the messages that it subscribes to and was never owed",
    body: ReplayIn,
    handle: ({ services, params, body }) => services.recovery.replayMissing(params.app, params.endpoint, body),
  }),
  route({
    ...STARTS_TASK,
    id: "endpoint.bulkReplay",
    path: "/:app/endpoint/:endpoint/bulk-replay",
    summary: "Send an endpoint whatever a filter names again, successes included",
    body: BulkReplayIn,
    handle: ({ services, params, body }) => services.recovery.bulkReplay(params.app, params.endpoint, body),
  }),
];

const taskRoutes: Route[] = [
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

const environmentRoutes: Route[] = [
  route({
    ...STARTS_TASK,
    id: "statistics.aggregateAppStats",
    path: "/api/v1/stats/usage/app",
    summary: "Count each application's deliveries in a window",
    access: "admin",
    body: AppUsageStatsIn,
    response: AppUsageStatsOut,
    handle: ({ services, body }) => services.environment.aggregateAppStats(body),
  }),
  route({
    ...STARTS_TASK,
    id: "statistics.aggregateEventTypes",
    method: "PUT",
    path: "/api/v1/stats/usage/event-types",
    summary: "List the event types that each application subscribes to",
    access: "admin",
    handle: ({ services }) => services.environment.aggregateEventTypes(),
  }),
  route({
    id: "environment.export",
    method: "POST",
    path: "/api/v1/environment/export",
    summary: "Export the event catalog",
    access: "admin",
    response: EnvironmentOut,
    handle: ({ services }) => services.environment.export(),
  }),
  route({
    id: "environment.import",
    method: "POST",
    path: "/api/v1/environment/import",
    summary: "Add and update event types from an export",
    access: "admin",
    body: EnvironmentIn,
    bodyLimit: () => LIMITS.batchBytes,
    handle: ({ services, body }) => services.environment.import(body),
  }),
];

export const recoveryRoutes: Route[] = [
  ...deadLetterRoutes,
  ...under(TENANTS, replayRoutes),
  ...under(SOURCES, replayRoutes),
  ...taskRoutes,
  ...environmentRoutes,
  ...endpointRoutes(ALERTS),
  ...messageRoutes(ALERTS),
  ...attemptRoutes(ALERTS),
];

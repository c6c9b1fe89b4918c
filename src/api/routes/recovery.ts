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
import { CONFINED_READ, type Route, route } from "../route.ts";
import { SOURCES, TENANTS, under } from "./family.ts";
import { STARTS_TASK } from "./tasks.ts";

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

export const recoveryRoutes: Route[] = [
  ...deadLetterRoutes,
  ...under(TENANTS, replayRoutes),
  ...under(SOURCES, replayRoutes),
];

import { Type } from "typebox";
import { LIMITS } from "../limits.ts";
import { APPLICATION_KINDS, ENDPOINT_KINDS } from "../records.ts";
import {
  Channel,
  choice,
  DateIn,
  DateOut,
  described,
  line,
  maybe,
  named,
  nullable,
  orderedPageFields,
  pageFields,
  type Static,
  Tag,
} from "./common.ts";
import { Cause, MessageStatus, StatusCodeClass } from "./messages.ts";

const filterFields = {
  app: maybe(described(line(256), "The id or uid of an application or, failing that, of a source")),
  source: maybe(described(line(256), "The id or uid of a source")),
  endpoint: maybe(described(line(256), "An id, or with `app` or `source` a uid")),
  endpointDeleted: maybe(
    Type.Boolean({ description: "With an id as `endpoint`: the deleted one, though another has its id now" }),
  ),
  eventType: maybe(line(256)),
  cause: maybe(Cause),
  since: maybe(described(DateIn, "By the message's time, included")),
  until: maybe(described(DateIn, "By the message's time, not included")),
  messages: maybe(
    Type.Array(line(256), {
      minItems: 1,
      maxItems: LIMITS.batchMessages,
      description: "Message ids, or with `app` or `source` event ids and providers' ids",
    }),
  ),
  ids: maybe(Type.Array(line(64), { minItems: 1, maxItems: LIMITS.pageSize, description: "Dead letters, as listed" })),
};

// A misspelt filter must not select everything.
const CLOSED = { additionalProperties: false };

export const DeadLetterFilter = Type.Object(filterFields, { title: "DeadLetterFilter", ...CLOSED });
export type DeadLetterFilter = Static<typeof DeadLetterFilter>;
export const DeadLetterDiscardIn = Type.Object(
  { ...filterFields, all: maybe(Type.Boolean({ description: "Required when there is no filter" })) },
  { title: "DeadLetterDiscardIn", ...CLOSED },
);
export type DeadLetterDiscardIn = Static<typeof DeadLetterDiscardIn>;
export const DeadLetterListQuery = Type.Object({ ...filterFields, ...orderedPageFields }, CLOSED);
export type DeadLetterListQuery = Static<typeof DeadLetterListQuery>;
export const DeadLetterGroupQuery = Type.Object({ ...filterFields, limit: pageFields.limit }, CLOSED);
export type DeadLetterGroupQuery = Static<typeof DeadLetterGroupQuery>;

const placeFields = {
  appId: Type.String(),
  appUid: nullable(Type.String()),
  appName: Type.String(),
  appKind: choice(APPLICATION_KINDS),
  endpointId: Type.String(),
  endpointUid: nullable(Type.String()),
  endpointKind: choice(ENDPOINT_KINDS),
  url: Type.String(),
  cause: Cause,
  blocked: nullable(choice(["disabled", "deleted", "expunged"], "Why a replay would skip it")),
};
export const DeadLetterPlace = Type.Object(placeFields);
export type DeadLetterPlace = Static<typeof DeadLetterPlace>;

export const DeadLetterOut = named("DeadLetterOut", {
  id: Type.String(),
  ...placeFields,
  msgId: Type.String(),
  eventType: Type.String(),
  eventId: nullable(Type.String({ description: "The message's event id, or its provider's id" })),
  timestamp: described(DateOut, "The message's time"),
  diedAt: DateOut,
  responseStatusCode: Type.Integer({ description: "0 without an HTTP answer" }),
});
export type DeadLetterOut = Static<typeof DeadLetterOut>;

export const DeadLetterCountOut = named("DeadLetterCountOut", { count: Type.Integer() });
export type DeadLetterCountOut = Static<typeof DeadLetterCountOut>;

export const DeadLetterGroupsOut = named("DeadLetterGroupsOut", {
  data: Type.Array(
    named("DeadLetterGroupOut", { ...placeFields, count: Type.Integer(), oldest: DateOut, newest: DateOut }),
  ),
  total: Type.Integer({ description: "Dead letters in all groups, shown or not" }),
  done: Type.Boolean({ description: "False when smaller groups were left out" }),
});
export type DeadLetterGroupsOut = Static<typeof DeadLetterGroupsOut>;

const replayFields = { since: DateIn, until: maybe(DateIn) };
export const ReplayIn = named("ReplayIn", replayFields);
export type ReplayIn = Static<typeof ReplayIn>;
export const BulkReplayIn = named("BulkReplayIn", {
  ...replayFields,
  eventTypes: maybe(Type.Array(line(256), { minItems: 1, maxItems: 1000 })),
  channel: maybe(Channel),
  tag: maybe(Tag),
  status: maybe(MessageStatus),
  statusCodeClass: maybe(described(StatusCodeClass, "Of the latest attempt")),
});
export type BulkReplayIn = Static<typeof BulkReplayIn>;

import { Type } from "typebox";
import { APPLICATION_KINDS } from "../records.ts";
import {
  choice,
  DateOut,
  described,
  Flag,
  line,
  maybe,
  named,
  nullable,
  pageFields,
  type Static,
  windowFields,
} from "./common.ts";
import { EndpointOut } from "./endpoints.ts";
import { AttemptOut, messageOutFields, OutboxRejectionOut } from "./messages.ts";

export const AppRef = named("AppRef", {
  id: Type.String(),
  uid: nullable(Type.String()),
  name: Type.String(),
  kind: choice(APPLICATION_KINDS),
});
export type AppRef = Static<typeof AppRef>;

export const AttentionQuery = Type.Object({
  app: maybe(described(line(256), "An application's id or uid, or a source's id")),
  source: maybe(described(line(256), "A source's id or uid")),
});
export type AttentionQuery = Static<typeof AttentionQuery>;

const scopeFields = {
  ...AttentionQuery.properties,
  endpoint: maybe(described(line(256), "An endpoint's id or, with `app` or `source`, its uid")),
};

export const OverviewQuery = Type.Object({
  ...scopeFields,
  range: maybe(choice(["1h", "6h", "24h", "7d", "30d"], "24h unless given")),
});
export type OverviewQuery = Static<typeof OverviewQuery>;

const countFields = {
  accepted: Type.Integer(),
  delivered: Type.Integer(),
  failed: Type.Integer({ description: "Failed attempts" }),
  dead: Type.Integer({ description: "Deliveries that became dead letters" }),
  rejected: Type.Integer({ description: "Requests that a source refused for their signature or timestamp" }),
  durationAvgMs: nullable(Type.Integer({ description: "Of an attempt" })),
  durationMaxMs: nullable(Type.Integer()),
  delayAvgMs: nullable(Type.Integer({ description: "From when an attempt was due until it began" })),
};
export const OverviewCounts = named("OverviewCounts", countFields);
export type OverviewCounts = Static<typeof OverviewCounts>;

export const OverviewPoint = named("OverviewPoint", {
  time: described(DateOut, "When the step begins"),
  ...countFields,
  backlog: Type.Integer({ description: "The most pending deliveries seen in the step" }),
  backlogAgeMs: Type.Integer(),
});
export type OverviewPoint = Static<typeof OverviewPoint>;

export const BacklogOut = named("BacklogOut", {
  size: Type.Integer({ description: "Pending deliveries" }),
  ageMs: Type.Integer({ description: "How long the oldest has been owed" }),
  capped: Type.Boolean({ description: "Too many to count at once: both are from the latest sample, or lower bounds" }),
});
export type BacklogOut = Static<typeof BacklogOut>;

export const OverviewOut = named("OverviewOut", {
  range: Type.String(),
  stepMs: Type.Integer(),
  points: Type.Array(OverviewPoint),
  totals: OverviewCounts,
  backlog: BacklogOut,
});
export type OverviewOut = Static<typeof OverviewOut>;

/** Worst first. */
export const TROUBLES = ["disabled", "breaker_open", "failing", "unverified", "paused"] as const;

export const AttentionOut = named("AttentionOut", {
  endpoints: Type.Array(named("TroubledEndpoint", { app: AppRef, endpoint: EndpointOut, reason: choice(TROUBLES) })),
  sources: Type.Array(
    named("TroubledSource", { source: AppRef, rejected: Type.Integer({ description: "In the last hour" }) }),
  ),
  done: Type.Boolean({ description: "False when there are more" }),
});
export type AttentionOut = Static<typeof AttentionOut>;

const MessageState = choice(["dead", "pending", "succeeded", "cancelled", "unrouted"]);
export type MessageState = Static<typeof MessageState>;

export const MessageSummaryOut = named("MessageSummaryOut", {
  ...messageOutFields,
  app: AppRef,
  state: described(MessageState, "The first of these that one of its deliveries is in; `unrouted` without any"),
  deliveries: named("DeliveryCounts", {
    pending: Type.Integer(),
    succeeded: Type.Integer(),
    dead: Type.Integer(),
    cancelled: Type.Integer(),
  }),
});
export type MessageSummaryOut = Static<typeof MessageSummaryOut>;

export const MessageFeedQuery = Type.Object({
  ...scopeFields,
  ...pageFields,
  ...windowFields,
  kind: maybe(choice(["tenant", "source"])),
  eventTypes: maybe(Type.Array(line(256), { maxItems: 1000 })),
  state: maybe(described(MessageState, "Messages with at least one delivery in this state")),
  withContent: Flag,
  tail: Type.Optional(
    Type.Boolean({ description: "Oldest first, from `iterator`, `since` or now, staying a second behind the present" }),
  ),
});
export type MessageFeedQuery = Static<typeof MessageFeedQuery>;

export const MessageFeedOut = named("MessageFeedOut", {
  data: Type.Array(MessageSummaryOut),
  iterator: nullable(Type.String()),
  done: Type.Boolean({ description: "While false there may be more, even after a short or empty page" }),
});
export type MessageFeedOut = Static<typeof MessageFeedOut>;

export const SearchQuery = Type.Object({
  id: described(line(4096), "A message's id, `eventId` or provider's id; an application, source, endpoint or attempt"),
});

export const SearchHit = named("SearchHit", {
  kind: choice(["message", "attempt", "rejection", "endpoint", "application"]),
  app: AppRef,
  message: Type.Optional(MessageSummaryOut),
  attempt: Type.Optional(AttemptOut),
  endpoint: Type.Optional(EndpointOut),
  rejection: Type.Optional(OutboxRejectionOut),
});
export type SearchHit = Static<typeof SearchHit>;

export const SearchOut = named("SearchOut", {
  data: Type.Array(SearchHit),
  done: Type.Boolean({ description: "False when more applications have a message with this id" }),
});
export type SearchOut = Static<typeof SearchOut>;

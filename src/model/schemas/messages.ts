import { Type } from "typebox";
import { FAILURE_CAUSES } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import { ApplicationIn } from "./applications.ts";
import {
  Channel,
  choice,
  DateIn,
  DateOut,
  described,
  Flag,
  JsonObject,
  line,
  maybe,
  Name,
  named,
  nullable,
  pageFields,
  type Static,
  StringMap,
  setOf,
  Tag,
  uid,
  windowFields,
} from "./common.ts";
import { endpointOutFields } from "./endpoints.ts";

const Version = Type.Unsafe<string | number>({
  ...line(64),
  type: ["string", "integer"],
  minimum: 0,
  maximum: Number.MAX_SAFE_INTEGER,
});
const Resource = Type.Object({ id: line(256), version: maybe(Version) });

export const MessageIn = named("MessageIn", {
  eventType: Name,
  payload: Type.Optional(Type.Unsafe<unknown>({ ...JsonObject, description: "Sent as it is, byte for byte" })),
  data: Type.Optional(
    Type.Unsafe<unknown>({
      description: "In place of `payload`: sent in `{id, type, occurred_at, version, resource?, data}`",
    }),
  ),
  schemaVersion: maybe(described(Version, "The event type's oldest unless given")),
  occurredAt: maybe(DateIn),
  resource: maybe(described(Resource, "What the event is about. An ordered endpoint keeps order within one resource")),
  eventId: maybe(described(uid("msg_"), "Unique in the application; a repeat gets 409")),
  channels: maybe(setOf(Channel, 0, 10)),
  tags: maybe(setOf(Tag, 0, 5)),
  application: maybe(ApplicationIn),
  transformationsParams: maybe(
    Type.Object({
      rawPayload: maybe(Type.String({ description: "Sent in place of `payload`; it need not be JSON" })),
      headers: maybe(described(StringMap, "Only `content-type` is used")),
    }),
  ),
  deliverAt: maybe(DateIn),
  payloadRetentionPeriod: maybe(Type.Integer({ minimum: 1, maximum: 90, description: "Days" })),
  payloadRetentionHours: maybe(Type.Integer({ minimum: 1, maximum: 2160 })),
});
export type MessageIn = Static<typeof MessageIn>;

export const MessageBatchIn = named("MessageBatchIn", {
  messages: Type.Array(MessageIn, { minItems: 1, maxItems: LIMITS.batchMessages }),
});

export const messageOutFields = {
  id: Type.String(),
  eventType: Type.String(),
  payload: described(JsonObject, "The body. One that is no JSON object is wrapped as `{raw}` or `{rawBase64}`"),
  timestamp: DateOut,
  eventId: nullable(Type.String()),
  channels: nullable(Type.Array(Type.String())),
  tags: nullable(Type.Array(Type.String())),
  deliverAt: nullable(DateOut),
  providerId: Type.Optional(Type.String()),
  contentType: Type.Optional(Type.String()),
  schemaVersion: Type.Optional(Type.String()),
  occurredAt: Type.Optional(DateOut),
  resource: Type.Optional(Resource),
  reconciled: Flag,
  example: Flag,
};

export const MessageOut = named("MessageOut", messageOutFields);
export type MessageOut = Static<typeof MessageOut>;
export const MessageBatchOut = named("MessageBatchOut", { data: Type.Array(MessageOut) });

export const ContentQuery = Type.Object({ withContent: Flag });
export type ContentQuery = Static<typeof ContentQuery>;

const listFields = {
  ...pageFields,
  ...windowFields,
  channel: maybe(Channel),
  tag: maybe(Tag),
  eventTypes: maybe(Type.Array(line(256), { maxItems: 1000 })),
  before: maybe(DateIn),
  after: maybe(described(DateIn, "Alone, it starts at the page nearest that date, and `iterator` leads to newer ones")),
  withContent: Flag,
};
export const MessageListQuery = Type.Object(listFields);
export type MessageListQuery = Static<typeof MessageListQuery>;

export const MessagePrecheckIn = named("MessagePrecheckIn", {
  eventType: Name,
  channels: maybe(setOf(Channel, 0, 10)),
});
export type MessagePrecheckIn = Static<typeof MessagePrecheckIn>;
export const MessagePrecheckOut = named("MessagePrecheckOut", { active: Type.Boolean() });

export const STATUS_TEXTS = ["success", "pending", "fail", "sending", "canceled"] as const;
export const MessageStatus = choice([0, 1, 2, 3, 4], STATUS_TEXTS.map((text, code) => `${code} ${text}`).join(", "));
export const StatusCodeClass = choice([0, 100, 200, 300, 400, 500]);
export const Cause = choice(FAILURE_CAUSES);
const statusFields = { status: MessageStatus, statusText: choice(STATUS_TEXTS) };

export const DeliveryListQuery = Type.Object({ ...listFields, status: maybe(MessageStatus), expandedStatuses: Flag });
export type DeliveryListQuery = Static<typeof DeliveryListQuery>;

export const AttemptListQuery = Type.Object({
  ...DeliveryListQuery.properties,
  statusCodeClass: maybe(StatusCodeClass),
  withMsg: Flag,
  endpointId: maybe(line(256)),
});
export type AttemptListQuery = Static<typeof AttemptListQuery>;

export const AttemptOut = named("MessageAttemptOut", {
  id: Type.String(),
  msgId: Type.String(),
  endpointId: Type.String(),
  url: Type.String(),
  response: Type.String(),
  responseStatusCode: Type.Integer(),
  responseDurationMs: Type.Integer(),
  ...statusFields,
  triggerType: choice([0, 1], "0 scheduled, 1 manual"),
  timestamp: DateOut,
  msg: nullable(MessageOut),
  cause: nullable(Cause),
});
export type AttemptOut = Static<typeof AttemptOut>;

const standingFields = {
  ...statusFields,
  nextAttempt: nullable(DateOut),
  state: choice(["pending", "succeeded", "dead", "cancelled"]),
  cause: nullable(described(Cause, "Why it is dead or cancelled")),
};
export const DeliveryStanding = Type.Object(standingFields);
export type DeliveryStanding = Static<typeof DeliveryStanding>;

export const EndpointMessageOut = named("EndpointMessageOut", { ...messageOutFields, ...standingFields });
export type EndpointMessageOut = Static<typeof EndpointMessageOut>;
export const MessageEndpointOut = named("MessageEndpointOut", {
  ...endpointOutFields,
  ...standingFields,
  deleted: Type.Boolean(),
});
export type MessageEndpointOut = Static<typeof MessageEndpointOut>;

export const OutboxRejectionOut = named("OutboxRejectionOut", { ...messageOutFields, reason: Type.String() });
export type OutboxRejectionOut = Static<typeof OutboxRejectionOut>;

import { Type } from "typebox";
import {
  Channel,
  choice,
  DateIn,
  DateOut,
  Duration,
  described,
  Flag,
  line,
  maybe,
  named,
  nullable,
  pageFields,
  type Static,
  StringMap,
} from "./common.ts";
import { EndpointIn } from "./endpoints.ts";
import { messageOutFields } from "./messages.ts";

const consumerPollFields = {
  limit: pageFields.limit,
  iterator: maybe(described(line(4096), "The last answer's `iterator`. Passing it acknowledges that answer")),
  wait: maybe(
    Type.Unsafe<number | string>({
      ...Duration,
      type: ["integer", "string"],
      minimum: 0,
      description: "How long to wait for a message: seconds, or a duration such as `20s`. At most a minute",
    }),
  ),
  withBody: Flag,
};

export const ConsumerPollQuery = Type.Object(consumerPollFields);
export type ConsumerPollQuery = Static<typeof ConsumerPollQuery>;

export const PollQuery = Type.Object({
  ...consumerPollFields,
  eventType: maybe(line(256)),
  channel: maybe(Channel),
  after: maybe(described(DateIn, "Where to start when there is no `iterator`")),
});
export type PollQuery = Static<typeof PollQuery>;

export const PolledMessage = named("PollingEndpointMessageOut", {
  ...messageOutFields,
  headers: described(StringMap, "The body's `content-type`"),
  body: Type.Optional(Type.String({ description: "With `with_body`: the exact bytes, in base64" })),
  iterator: Type.String({ description: "Acknowledges the answer only up to this message, and goes on after it" }),
});
export type PolledMessage = Static<typeof PolledMessage>;

export const PollOut = named("PollingEndpointOut", {
  data: Type.Array(PolledMessage),
  iterator: Type.String(),
  done: Type.Boolean({ description: "Nothing more is waiting for now" }),
});
export type PollOut = Static<typeof PollOut>;

export const SeekIn = named("PollingEndpointConsumerSeekIn", { after: DateIn });
export type SeekIn = Static<typeof SeekIn>;
export const SeekOut = named("PollingEndpointConsumerSeekOut", { iterator: Type.String() });
export type SeekOut = Static<typeof SeekOut>;

const DestinationType = choice(["pollingEndpoint"]);
const DestinationStatus = choice(["enabled", "disabled"]);
const { uid, eventTypes, channels, metadata } = EndpointIn.properties;

export const DestinationIn = named("DestinationIn", {
  type: DestinationType,
  status: maybe(DestinationStatus),
  uid,
  eventTypes,
  channels,
  metadata,
});
export type DestinationIn = Static<typeof DestinationIn>;

export const DestinationOut = named("DestinationOut", {
  id: Type.String(),
  type: DestinationType,
  config: Type.Object({}),
  uid: nullable(Type.String()),
  status: DestinationStatus,
  currentIterator: Type.String(),
  batchSize: Type.Integer(),
  maxWaitSecs: Type.Integer(),
  eventTypes: Type.Array(Type.String()),
  channels: Type.Array(Type.String()),
  metadata: StringMap,
  createdAt: DateOut,
  updatedAt: DateOut,
});
export type DestinationOut = Static<typeof DestinationOut>;

import { Type } from "typebox";
import { DAY, SECOND } from "../units.ts";
import {
  choice,
  DateOut,
  described,
  Flag,
  givenId,
  JsonObject,
  line,
  maybe,
  named,
  nullable,
  orderedPageFields,
  pageFields,
  type Static,
  StringMap,
  uid,
  windowFields,
} from "./common.ts";

export const INGEST_TOKEN_OVERLAP = 2 * DAY;

function oneOrSeveral(maxLength: number, description: string): Type.TUnsafe<string | string[]> {
  const text = { type: "string", maxLength };
  return Type.Unsafe({ ...text, type: ["string", "array"], items: text, maxItems: 8, description });
}

const Provider = Type.Unsafe<string | object>({
  type: ["string", "object"],
  additionalProperties: true,
  description: "A provider's name, or a row of your own. It takes the place of `type`",
});
const Secret = oneOrSeveral(4096, "One secret, or several during a rotation, newest first");
const Place = oneOrSeveral(256, "A path in the body, `header:name`, or a template such as `{type}.{action}`");

const settingFields = {
  tolerance: maybe(Type.Number({ exclusiveMinimum: 0, description: "Seconds that a timestamp may be off" })),
  endpointId: maybe(described(line(256), "The sender's id for this endpoint, which Ed25519 signatures cover")),
  eventId: maybe(Place),
  eventType: maybe(Place),
  unsigned: maybe(Type.Boolean({ description: "Checks no signature: only the URL keeps strangers out" })),
  envelope: maybe(Type.Boolean({ description: "Refuses a body that is no event envelope" })),
  schemas: maybe(
    Type.Unsafe<Record<string, object>>({
      type: "object",
      additionalProperties: JsonObject,
      maxProperties: 200,
      description: "By event type or pattern, a JSON Schema that the payload must meet",
    }),
  ),
};
export const SourceSettings = Type.Object(settingFields);
export type SourceSettings = Static<typeof SourceSettings>;

const secretFields = { secret: maybe(Secret), verifyToken: maybe(described(line(256), "Meta's verify token")) };

const fields = {
  name: Type.Optional(described(line(256), "The uid unless given")),
  uid: maybe(uid("src_")),
  metadata: maybe(StringMap),
  provider: Type.Optional(Provider),
  type: Type.Optional(described(line(64), "Svix's name for the provider")),
  config: maybe(Type.Object({ ...secretFields, publicKey: maybe(Secret), ...settingFields })),
  ...secretFields,
  ...settingFields,
};

export const SourceIn = named("IngestSourceIn", {
  ...fields,
  id: Type.Optional(described(givenId("src_"), "Keeps the id that the source had in another system")),
});
export type SourceIn = Static<typeof SourceIn>;

export const SourcePatch = named("IngestSourcePatch", fields);
export type SourcePatch = Static<typeof SourcePatch>;

const addressFields = {
  ingestUrl: described(Type.String(), "Where the provider posts"),
  ingestToken: described(Type.String(), "The last part of `ingestUrl`, which the library's receiver takes too"),
};

export const SourceOut = named("IngestSourceOut", {
  id: Type.String(),
  name: Type.String(),
  uid: nullable(Type.String()),
  type: described(Type.String(), "The nearest of Svix's types. `provider` is exact"),
  provider: Provider,
  config: StringMap,
  ...settingFields,
  unsigned: described(Type.Boolean(), "Only the URL keeps strangers out"),
  hasSecret: Type.Boolean(),
  ingestUrl: nullable(described(Type.String(), "Null in lists, and for a token that may not see secrets")),
  ingestToken: nullable(addressFields.ingestToken),
  verificationToken: nullable(described(Type.String(), "What Notion's handshake brought, until a secret is set")),
  metadata: StringMap,
  createdAt: DateOut,
  updatedAt: DateOut,
});
export type SourceOut = Static<typeof SourceOut>;

export const SourceListQuery = Type.Object({
  ...orderedPageFields,
  search: Type.Optional(described(line(256), "Part of a name, uid or id")),
});
export type SourceListQuery = Static<typeof SourceListQuery>;

export const RotateTokenIn = named("RotateTokenIn", {
  gracePeriodSeconds: maybe(
    Type.Integer({
      minimum: 0,
      maximum: INGEST_TOKEN_OVERLAP / SECOND,
      description: "How long older URLs still work: 48 hours unless given. Give 0 when one has leaked",
    }),
  ),
});
export type RotateTokenIn = Static<typeof RotateTokenIn>;

export const RotateTokenOut = named("RotateTokenOut", addressFields);
export type RotateTokenOut = Static<typeof RotateTokenOut>;

export const ProviderOut = named("ProviderOut", {
  name: Type.String(),
  displayName: Type.String(),
  secret: choice(["required", "later", "none"]),
  secretHint: Type.String(),
  steps: described(Type.Array(Type.String()), "How to set it up. Names stand in backticks"),
  caveats: Type.Array(Type.String()),
  canSign: described(Type.Boolean(), "Whether a test event can be signed with the source's secret"),
  exampleType: nullable(Type.String()),
});
export type ProviderOut = Static<typeof ProviderOut>;
export const ProviderListOut = named("ProviderListOut", { data: Type.Array(ProviderOut) });

const RejectionOut = named("IngestRejectionOut", {
  timestamp: DateOut,
  reason: Type.String(),
  detail: described(Type.String(), "What to fix"),
  status: described(Type.Integer(), "What the sender was answered"),
  bytes: nullable(Type.Integer()),
  userAgent: nullable(Type.String()),
});

export const RejectionsOut = named("IngestRejectionsOut", {
  data: described(Type.Array(RejectionOut), "A sample of up to 100, newest first"),
  counts: Type.Array(named("IngestRejectionCount", { reason: Type.String(), count: Type.Integer(), lastAt: DateOut })),
});
export type RejectionsOut = Static<typeof RejectionsOut>;

export const SourceStats = named("IngestSourceStats", {
  rejected: described(Type.Integer(), "Requests that were refused"),
  duplicates: described(Type.Integer(), "Events that were acknowledged and not stored again"),
  superseded: described(Type.Integer(), "Stored snapshots that a handler skipped for a newer one"),
  gaps: described(Type.Integer(), "Events that only reconciliation found"),
  reconciliations: Type.Array(
    named("ReconciliationOut", {
      name: Type.String(),
      lastRunAt: nullable(DateOut),
      lastError: nullable(Type.String()),
    }),
  ),
});
export type SourceStats = Static<typeof SourceStats>;

export const UnhandledQuery = Type.Object({ ...pageFields, ...windowFields, withContent: Flag });
export type UnhandledQuery = Static<typeof UnhandledQuery>;

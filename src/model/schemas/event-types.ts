import { Type } from "typebox";
import {
  choice,
  DateOut,
  described,
  Flag,
  JsonObject,
  line,
  maybe,
  Name,
  named,
  nullable,
  orderedPageFields,
  type Static,
  setOf,
} from "./common.ts";

const Description = Type.String({ maxLength: 65_536 });
const PayloadKind = choice(
  ["event", "snapshot", "pointer"],
  "Whether the payload tells what happened, holds a resource's whole state, or only says what to fetch",
);
const Schemas = Type.Unsafe<Record<string, unknown>>({
  description: "A JSON Schema for each schema version. Its `examples` are what a test event sends",
  type: "object",
  maxProperties: 100,
  propertyNames: line(64),
  additionalProperties: { type: ["object", "boolean"] },
});

const fields = {
  archived: maybe(Type.Boolean()),
  deprecated: maybe(Type.Boolean()),
  schemas: maybe(Schemas),
  groupName: maybe(Name),
  featureFlags: maybe(setOf(Name, 0, 100)),
  featureFlag: maybe(described(Name, "The 1.x SDKs' single feature flag")),
  payloadKind: maybe(PayloadKind),
  sensitiveFields: maybe(
    described(
      setOf(line(256), 0, 100),
      "Dotted paths into the body, masked wherever a payload is shown; `*` is any key",
    ),
  ),
};

export const EventTypeUpsertIn = named("EventTypeUpsertIn", { description: Description, ...fields });
export type EventTypeUpsertIn = Static<typeof EventTypeUpsertIn>;
export const EventTypeIn = named("EventTypeIn", { name: Name, description: Description, ...fields });
export type EventTypeIn = Static<typeof EventTypeIn>;
export const EventTypePatch = named("EventTypePatch", { description: Type.Optional(Description), ...fields });
export type EventTypePatch = Static<typeof EventTypePatch>;

export const EventTypeOut = named("EventTypeOut", {
  name: Type.String(),
  description: Type.String(),
  archived: Type.Boolean(),
  deprecated: Type.Boolean(),
  schemas: nullable(Schemas),
  groupName: nullable(Type.String()),
  featureFlags: nullable(Type.Array(Type.String())),
  featureFlag: nullable(Type.String()),
  payloadKind: PayloadKind,
  sensitiveFields: Type.Array(Type.String()),
  createdAt: DateOut,
  updatedAt: DateOut,
});
export type EventTypeOut = Static<typeof EventTypeOut>;

export const EventTypeListQuery = Type.Object({ ...orderedPageFields, includeArchived: Flag, withContent: Flag });
export type EventTypeListQuery = Static<typeof EventTypeListQuery>;
export const EventTypeDeleteQuery = Type.Object({ expunge: Flag });
export type EventTypeDeleteQuery = Static<typeof EventTypeDeleteQuery>;

export const EventTypeImportIn = named("EventTypeImportOpenApiIn", {
  spec: maybe(JsonObject),
  specRaw: maybe(Type.String({ description: "YAML or JSON text" })),
  dryRun: maybe(Type.Boolean()),
  replaceAll: maybe(Type.Boolean({ description: "Archive the types that the document lacks" })),
});
export type EventTypeImportIn = Static<typeof EventTypeImportIn>;

export const EventTypeImportOut = named("EventTypeImportOpenApiOut", {
  data: Type.Object({ modified: Type.Array(Type.String()), to_modify: nullable(Type.Array(EventTypeIn)) }),
});
export type EventTypeImportOut = Static<typeof EventTypeImportOut>;

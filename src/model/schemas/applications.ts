import { Type } from "typebox";
import {
  DateOut,
  described,
  Flag,
  givenId,
  line,
  maybe,
  named,
  nullable,
  orderedPageFields,
  type Static,
  StringMap,
  ThrottleRate,
  uid,
} from "./common.ts";

const fields = {
  uid: maybe(uid("app_")),
  throttleRate: maybe(described(ThrottleRate, "Messages a second to each endpoint that sets no rate of its own")),
  rateLimit: maybe(described(ThrottleRate, "The 1.x SDKs' name for `throttleRate`")),
  metadata: maybe(StringMap),
};

export const ApplicationIn = named("ApplicationIn", {
  name: line(1024),
  ...fields,
  id: Type.Optional(described(givenId("app_"), "Keeps the id that the application had in another system")),
});
export type ApplicationIn = Static<typeof ApplicationIn>;

export const ApplicationPatch = named("ApplicationPatch", { name: Type.Optional(line(1024)), ...fields });
export type ApplicationPatch = Static<typeof ApplicationPatch>;

export const ApplicationOut = named("ApplicationOut", {
  id: Type.String(),
  name: Type.String(),
  uid: nullable(Type.String()),
  throttleRate: nullable(Type.Integer()),
  rateLimit: nullable(Type.Integer()),
  metadata: StringMap,
  createdAt: DateOut,
  updatedAt: DateOut,
});
export type ApplicationOut = Static<typeof ApplicationOut>;

export const ApplicationListQuery = Type.Object({
  ...orderedPageFields,
  excludeAppsWithNoEndpoints: Flag,
  excludeAppsWithDisabledEndpoints: Flag,
  search: Type.Optional(described(line(256), "Part of a name, uid or id")),
});
export type ApplicationListQuery = Static<typeof ApplicationListQuery>;

export const ApplicationCreateQuery = Type.Object({ getIfExists: Flag });

import { Type } from "typebox";
import { AUDIT_KINDS, CAPABILITIES, MASKINGS, OPERATOR_ROLES, PERMISSIONS, ROLES } from "../access.ts";
import { DAY, HOUR, SECOND } from "../units.ts";
import { ApplicationIn } from "./applications.ts";
import {
  choice,
  DateIn,
  DateOut,
  described,
  line,
  maybe,
  Name,
  named,
  nullable,
  orderedPageFields,
  type Static,
  StringMap,
  windowFields,
} from "./common.ts";
import { AppRef } from "./insight.ts";

const Text = Type.String();

export const BoundApplicationOut = named("BoundApplicationOut", AppRef.properties);
export type BoundApplicationOut = Static<typeof BoundApplicationOut>;

const ownerFields = {
  app: maybe(described(line(256), "An application's id or uid")),
  source: maybe(described(line(256), "A source's id or uid")),
};

export const TokenIn = named("TokenIn", {
  name: line(256),
  role: choice(OPERATOR_ROLES),
  ...ownerFields,
  expiresAt: maybe(DateIn),
});
export type TokenIn = Static<typeof TokenIn>;

const tokenFields = {
  id: Text,
  name: Text,
  role: choice(ROLES),
  application: nullable(BoundApplicationOut),
  createdAt: DateOut,
  expiresAt: nullable(DateOut),
};

export const TokenOut = named("TokenOut", tokenFields);
export type TokenOut = Static<typeof TokenOut>;

export const NewTokenOut = named("NewTokenOut", { ...tokenFields, token: described(Text, "Shown only this once") });
export type NewTokenOut = Static<typeof NewTokenOut>;

export const LONGEST_LINK = 7 * DAY;

const linkFields = {
  expiry: maybe(
    Type.Integer({
      minimum: HOUR / SECOND,
      maximum: LONGEST_LINK / SECOND,
      description: "Seconds that the link lasts; 7 days unless given",
    }),
  ),
  readOnly: maybe(described(Type.Boolean(), "The same as the one capability ViewBase")),
};

const SessionId = Type.Unsafe<string>({
  type: "string",
  pattern: "^[\\w@-]+$",
  maxLength: 64,
  "x-expected": '1 to 64 letters, digits, "@", "_" or "-"',
});

export const AppPortalAccessIn = named("AppPortalAccessIn", {
  ...linkFields,
  application: maybe(ApplicationIn),
  capabilities: maybe(Type.Array(choice(CAPABILITIES), { minItems: 1, maxItems: 100 })),
  featureFlags: maybe(Type.Array(Name, { maxItems: 25, description: "Accepted, and without effect" })),
  sessionId: maybe(described(SessionId, "Your name for the visitor: in the audit log, and for expire-all")),
});
export type AppPortalAccessIn = Static<typeof AppPortalAccessIn>;

export const SourcePortalAccessIn = named("IngestSourceConsumerPortalAccessIn", linkFields);

export const AppPortalAccessOut = named("AppPortalAccessOut", { url: Text, token: Text });
export type AppPortalAccessOut = Static<typeof AppPortalAccessOut>;

export const ApplicationTokenExpireIn = named("ApplicationTokenExpireIn", {
  expiry: maybe(
    Type.Integer({ minimum: 0, maximum: (3 * DAY) / SECOND, description: "Seconds from now; 0 unless given" }),
  ),
  sessionIds: maybe(Type.Array(SessionId, { maxItems: 1000, description: "Only the links made for these" })),
});
export type ApplicationTokenExpireIn = Static<typeof ApplicationTokenExpireIn>;

export const SignInIn = named("SignInIn", { token: Type.String({ maxLength: 4096 }) });

export const BrandOut = named("BrandOut", {
  name: nullable(Text),
  color: nullable(Text),
  logo: nullable(described(Text, "A data: URL")),
});
export type BrandOut = Static<typeof BrandOut>;

export const SessionOut = named("SessionOut", {
  tokenId: Text,
  name: Text,
  role: choice(ROLES),
  permissions: Type.Array(choice(PERMISSIONS)),
  masking: choice(MASKINGS, "What the server hides from this caller in payloads and answers"),
  application: nullable(BoundApplicationOut),
  expiresAt: nullable(DateOut),
  version: Text,
  publicUrl: Text,
  brand: BrandOut,
});
export type SessionOut = Static<typeof SessionOut>;

export const ResumedSessionOut = named("ResumedSessionOut", { session: nullable(SessionOut) });

export const AuditQuery = Type.Object({
  ...orderedPageFields,
  ...windowFields,
  ...ownerFields,
  kind: maybe(choice(AUDIT_KINDS)),
});
export type AuditQuery = Static<typeof AuditQuery>;

const AuditActorOut = named("AuditActorOut", {
  via: choice(["token", "dashboard", "library"]),
  tokenId: nullable(Text),
  name: nullable(Text),
  role: nullable(choice(ROLES)),
  sessionId: nullable(Text),
  address: nullable(Text),
});

export const AuditEntryOut = named("AuditEntryOut", {
  id: Text,
  timestamp: DateOut,
  kind: choice(AUDIT_KINDS),
  action: described(Text, "The operation's id in this file"),
  actor: AuditActorOut,
  application: nullable(BoundApplicationOut),
  target: described(StringMap, "What it was done to"),
});
export type AuditEntryOut = Static<typeof AuditEntryOut>;

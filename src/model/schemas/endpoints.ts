import { Type } from "typebox";
import type { Filter } from "../filter.ts";
import { LIMITS } from "../limits.ts";
import { ENDPOINT_KINDS } from "../records.ts";
import { SIGNATURE_SCHEMES } from "../settings.ts";
import {
  Channel,
  choice,
  DateOut,
  Duration,
  described,
  Flag,
  givenId,
  JsonObject,
  maybe,
  NamePattern,
  named,
  nullable,
  type Static,
  StringMap,
  setOf,
  ThrottleRate,
  uid,
  windowFields,
} from "./common.ts";

const Url = Type.String({
  minLength: 1,
  maxLength: LIMITS.urlLength,
  description: "Credentials in it are kept secret",
});
const Secret = Type.String({ maxLength: 256, description: "`whsec_` and base64, or a `whsk_` Ed25519 seed" });
const Kind = choice(ENDPOINT_KINDS);
const Scheme = choice(SIGNATURE_SCHEMES);
const EventTypes = setOf(NamePattern, 0, 1000);
const FilterObject = Type.Unsafe<Filter>({ ...JsonObject, description: "Selects messages by their payload's fields" });

export interface BackoffText {
  first: string;
  factor?: number;
  cap?: string;
  attempts: number;
}

const RetrySchedule = Type.Unsafe<string[] | string | BackoffText>({
  description: 'Waits between attempts, as ["5s", "5m"] or "5s,5m", or exponential backoff',
  type: ["array", "string", "object"],
  items: Duration,
  maxItems: LIMITS.retryAttempts - 1,
  maxLength: 2000,
  properties: {
    first: Duration,
    factor: Type.Number({ minimum: 1, maximum: 100, description: "2 unless given" }),
    cap: Duration,
    attempts: Type.Integer({ minimum: 1, maximum: LIMITS.retryAttempts, description: "In all, the first included" }),
  },
  required: ["first", "attempts"],
  additionalProperties: false,
});

const fields = {
  url: Type.Optional(Url),
  description: maybe(Type.String({ maxLength: 4096 })),
  uid: maybe(uid("ep_")),
  throttleRate: maybe(ThrottleRate),
  rateLimit: maybe(described(ThrottleRate, "The 1.x SDKs' name for `throttleRate`")),
  disabled: maybe(Type.Boolean()),
  eventTypes: maybe(described(EventTypes, "Names or patterns such as `invoice.*`. Null selects all")),
  filterTypes: maybe(described(EventTypes, "The 1.x SDKs' name for `eventTypes`")),
  channels: maybe(setOf(Channel, 0, 10)),
  metadata: maybe(StringMap),
  secret: maybe(Secret),
  headers: maybe(StringMap),
  signatureSchemes: maybe(setOf(Scheme, 1, SIGNATURE_SCHEMES.length)),
  retrySchedule: maybe(RetrySchedule),
  timeout: maybe(Duration),
  maxConcurrency: maybe(Type.Integer({ minimum: 1, maximum: 10_000 })),
  ordered: maybe(Type.Boolean()),
  pauseOnDeadLetter: maybe(
    Type.Boolean({ description: "Pause, and do not go on, when a delivery becomes a dead letter" }),
  ),
  filter: maybe(FilterObject),
  customerOwned: maybe(
    Type.Boolean({ description: "A customer typed the URL: treat it as if set through the portal" }),
  ),
  verified: Type.Optional(
    Type.Boolean({ description: "True: the operator vouches for the URL, so it needs no proof" }),
  ),
  removeCredentials: Flag,
};

export const EndpointPatch = named("EndpointPatch", fields);
export type EndpointPatch = Static<typeof EndpointPatch>;

export const EndpointIn = named("EndpointIn", {
  ...fields,
  kind: Type.Optional(choice(["http", "pull"], "`http` unless given, and then `url` is required")),
  id: Type.Optional(described(givenId("ep_"), "Keeps the id that the endpoint had in another system")),
});
export type EndpointIn = Static<typeof EndpointIn>;

export const endpointOutFields = {
  id: Type.String(),
  url: Type.String(),
  description: Type.String(),
  uid: nullable(Type.String()),
  throttleRate: nullable(Type.Integer()),
  rateLimit: nullable(Type.Integer()),
  disabled: Type.Boolean(),
  eventTypes: nullable(Type.Array(Type.String())),
  filterTypes: nullable(Type.Array(Type.String())),
  channels: nullable(Type.Array(Type.String())),
  metadata: StringMap,
  version: Type.Integer(),
  createdAt: DateOut,
  updatedAt: DateOut,
  kind: Kind,
  signatureSchemes: Type.Array(Scheme),
  retrySchedule: nullable(RetrySchedule),
  timeout: nullable(Type.String()),
  maxConcurrency: nullable(Type.Integer()),
  ordered: Type.Boolean(),
  pauseOnDeadLetter: Type.Boolean(),
  filter: nullable(FilterObject),
  customerOwned: Type.Boolean(),
  verified: Type.Boolean({ description: "False while deliveries are held for proof of ownership" }),
  paused: Type.Boolean(),
  disabledReason: nullable(choice(["manual", "failing", "gone"])),
  breaker: choice(["closed", "open"]),
  failingSince: nullable(DateOut),
};

export const EndpointOut = named("EndpointOut", endpointOutFields);
export type EndpointOut = Static<typeof EndpointOut>;

export const EndpointSecretOut = named("EndpointSecretOut", {
  key: Type.String(),
  publicKey: nullable(Type.String({ description: "Verifies the `ed25519` scheme, together with the endpoint's id" })),
  previousExpiresAt: nullable(described(DateOut, "When the last older secret stops signing")),
});
export type EndpointSecretOut = Static<typeof EndpointSecretOut>;

export const EndpointSecretRotateIn = named("EndpointSecretRotateIn", {
  key: maybe(Secret),
  gracePeriodSeconds: maybe(
    Type.Integer({
      minimum: 0,
      maximum: 604_800,
      description: "How long older secrets still sign: a day unless given",
    }),
  ),
});
export type EndpointSecretRotateIn = Static<typeof EndpointSecretRotateIn>;

export const EndpointHeadersIn = named("EndpointHeadersIn", { headers: StringMap });
export type EndpointHeadersIn = Static<typeof EndpointHeadersIn>;

export const EndpointHeadersPatchIn = named("EndpointHeadersPatchIn", {
  headers: Type.Unsafe<Record<string, string | null>>({
    type: "object",
    additionalProperties: nullable(Type.String()),
  }),
  deleteHeaders: maybe(Type.Array(Type.String())),
});
export type EndpointHeadersPatchIn = Static<typeof EndpointHeadersPatchIn>;

export const EndpointHeadersOut = named("EndpointHeadersOut", {
  headers: StringMap,
  sensitive: Type.Array(Type.String()),
});
export type EndpointHeadersOut = Static<typeof EndpointHeadersOut>;

export const StatsQuery = Type.Object(windowFields);
export type StatsQuery = Static<typeof StatsQuery>;

const counts = { success: Type.Integer(), fail: Type.Integer(), canceled: Type.Integer() };
export const EndpointAttemptStats = named("EndpointAttemptStats", counts);
export type EndpointAttemptStats = Static<typeof EndpointAttemptStats>;
export const EndpointStats = named("EndpointStats", { ...counts, pending: Type.Integer(), sending: Type.Integer() });
export type EndpointStats = Static<typeof EndpointStats>;

import { type TSchema, Type } from "typebox";
import { checkCustomHeaders } from "../../../egress/headers.ts";
import { invalid } from "../../../model/errors.ts";
import { ApplicationIn } from "../../../model/schemas/applications.ts";
import { choice, Flag, maybe, type Static } from "../../../model/schemas/common.ts";
import { EndpointIn } from "../../../model/schemas/endpoints.ts";
import { EventTypeIn } from "../../../model/schemas/event-types.ts";
import { SourceIn } from "../../../model/schemas/sources.ts";
import { validate } from "../../../service/validate.ts";
import { secretProblem } from "../../../signing/secrets.ts";

export const DOCUMENT_VERSION = 1;

// A misspelt field must not pass for one that was left out.
const STRICT = { additionalProperties: false };

function listOf<Item extends TSchema>(item: Item): Type.TOptional<Type.TUnsafe<Array<Static<Item>> | null>> {
  return maybe(Type.Array(item));
}

const { rateLimit: _appRate, ...applicationFields } = ApplicationIn.properties;
const { rateLimit: _rate, filterTypes: _types, removeCredentials: _remove, ...endpointFields } = EndpointIn.properties;
const { featureFlag: _flag, ...eventTypeFields } = EventTypeIn.properties;
const { type: _type, config: _config, ...sourceFields } = SourceIn.properties;

export const Endpoint = Type.Object(
  {
    ...endpointFields,
    paused: Flag,
    /** Headers that the endpoint has, whose values could not be, or were not to be, written down. */
    withheldHeaders: listOf(Type.String()),
  },
  STRICT,
);
export type Endpoint = Static<typeof Endpoint>;

export const Application = Type.Object({ ...applicationFields, endpoints: listOf(Endpoint) }, STRICT);
export type Application = Static<typeof Application>;

export const Source = Type.Object({ ...sourceFields, endpoints: listOf(Endpoint) }, STRICT);
export type Source = Static<typeof Source>;

export const EventType = Type.Object(eventTypeFields, STRICT);
export type EventType = Static<typeof EventType>;

export const Configuration = Type.Object(
  {
    hookwright: choice([DOCUMENT_VERSION]),
    eventTypes: listOf(EventType),
    applications: listOf(Application),
    sources: listOf(Source),
    alertEndpoints: listOf(Endpoint),
  },
  STRICT,
);
export type Configuration = Static<typeof Configuration>;

/** The fields of an answer that can be given back. */
export function fieldsOf<Schema extends Type.TObject>(schema: Schema, answer: object): Static<Schema> {
  return Object.fromEntries(Object.entries(answer).filter(([name]) => name in schema.properties)) as Static<Schema>;
}

/** Throws what the server would, as far as that can be known without asking it. */
export function checkEndpoint(endpoint: Endpoint, loc: string[]): void {
  validate(Endpoint, endpoint, loc);
  const fault = endpoint.secret && secretProblem(endpoint.secret);
  if (fault) throw invalid([...loc, "secret"], fault);
  checkCustomHeaders(endpoint.headers ?? {}, [...loc, "headers"]);
}

type Identified = { id?: string; uid?: string | null; url?: string };

/** A second import must find what the first one made, and no two entries may describe one thing. */
function checkIdentities(items: Identified[], loc: string[], needs: string): void {
  const seen = new Set<string>();
  for (const [index, { id, uid, url }] of items.entries()) {
    const names = [id, uid, id || uid ? undefined : url].filter((name) => typeof name === "string");
    if (names.length === 0) throw invalid([...loc, `[${index}]`], `needs ${needs}`);
    const twice = names.find((name) => seen.has(name));
    if (twice)
      throw invalid([...loc, `[${index}]`], `repeats the ${twice === url ? "URL" : twice} of an earlier entry`);
    for (const name of names) seen.add(name);
  }
}

function checkEndpoints(endpoints: Endpoint[] | null | undefined, loc: string[]): void {
  checkIdentities(endpoints ?? [], loc, "an id, a uid or a url");
  for (const [index, endpoint] of (endpoints ?? []).entries()) checkEndpoint(endpoint, [...loc, `[${index}]`]);
}

/** Judges a whole file before any of it is applied. */
export function checkedConfiguration(value: unknown): Configuration {
  const configuration = validate(Configuration, value, ["file"]);
  const names = (configuration.eventTypes ?? []).map(({ name }) => ({ id: name }));
  checkIdentities(names, ["file", "eventTypes"], "a name");
  for (const part of ["applications", "sources"] as const) {
    const items = configuration[part] ?? [];
    checkIdentities(items, ["file", part], "an id or a uid");
    for (const [index, item] of items.entries())
      checkEndpoints(item.endpoints, ["file", part, `[${index}]`, "endpoints"]);
  }
  checkEndpoints(configuration.alertEndpoints, ["file", "alertEndpoints"]);
  return configuration;
}

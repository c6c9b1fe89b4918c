import type { FastifyReply, FastifyRequest } from "fastify";
import type { Static, TObject, TSchema } from "typebox";
import type { Permission } from "../model/access.ts";
import type { ApplicationKind } from "../model/records.ts";
import type { Settings } from "../model/settings.ts";
import type { Core } from "../service/core.ts";
import type { Caller, Saved } from "../service/service.ts";
import type { Services } from "../service/services.ts";

type ParamNames<Path extends string> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamNames<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;

export interface Call<Path extends string, Query, Body> {
  services: Services;
  params: Record<ParamNames<Path>, string>;
  /** Converted from text and renamed to camelCase. The service checks it, as it checks the body. */
  query: Query;
  body: Body;
  caller: Caller;
  core: Core;
  request: FastifyRequest;
  reply: FastifyReply;
}

/** An answer that is not the route's usual status, or not JSON. A Buffer is sent as it is. */
export class Answer {
  constructor(
    readonly status: number,
    readonly body?: unknown,
    readonly headers?: Record<string, string>,
  ) {}
}

/** A route without a response schema may return anything, which is dropped. */
type Reply<Out extends TSchema> = TSchema extends Out ? unknown : NoInfer<Static<Out>> | Answer;

export interface RouteDefinition<
  Path extends string,
  Query extends TObject,
  Body extends TSchema,
  Out extends TSchema,
> {
  /** The operation's id in the OpenAPI file. What comes before the last dot is its tag. */
  id: string;
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: Path;
  summary: string;
  access: Permission;
  /** What `:app` names. "tenant" unless given. */
  kind?: ApplicationKind;
  /** Open to a token that is bound to one application although the path has no `:app`; the service confines it. */
  confined?: boolean;
  query?: Query;
  body?: Body;
  /** In place of parsing the body as JSON. */
  parse?(bytes: Buffer): unknown;
  /** For an open route: the handler runs before the body is read, and reads it itself. */
  readsBody?: boolean;
  bodyLimit?(settings: Settings): number;
  /** Without one the status is 204. */
  response?: Out;
  /** 200 unless given. The first is the usual one. */
  status?: number[];
  handle(call: Call<Path, Static<Query>, Static<Body>>): Promise<Reply<Out>>;
}

export type Route = RouteDefinition<string, TObject, TSchema, TSchema>;
export type AnyCall = Parameters<Route["handle"]>[0];

export function route<Path extends string, Query extends TObject, Body extends TSchema, Out extends TSchema>(
  definition: RouteDefinition<Path, Query, Body, Out>,
): Route {
  return definition as unknown as Route;
}

export const CONFINED_READ = { method: "GET", access: "read", confined: true } as const;

export function createdOrOk({ value, created }: Saved<unknown>): Answer {
  return new Answer(created ? 201 : 200, value);
}

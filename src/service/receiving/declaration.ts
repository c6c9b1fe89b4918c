// Checks what `hooks.on` was given, so that a mistake shows at the call and not at the first event.
import { Type } from "typebox";
import { invalid } from "../../model/errors.ts";
import { compilePatterns } from "../../model/patterns.ts";
import { Duration, line } from "../../model/schemas/common.ts";
import { EndpointPatch } from "../../model/schemas/endpoints.ts";
import { MINUTE, parseDuration } from "../../model/units.ts";
import type { DeclaredConfig } from "../../store/operations/handlers.ts";
import { patchedConfig } from "../endpoint-config.ts";
import { validate } from "../validate.ts";
import type { Handler, HandlerOptions, StandardSchema } from "./handler-types.ts";
import { compileOrder, type ReadVersion } from "./order.ts";

export interface Declaration {
  source: string;
  name: string;
  handler: Handler;
  matches(eventType: string): boolean;
  config: DeclaredConfig;
  concurrency: number;
  schema: StandardSchema | undefined;
  readVersion: ReadVersion | undefined;
  /** Set for actions. */
  sequence: { first: bigint; wait: number } | undefined;
}

const DEFAULT_CONCURRENCY = 10;
const anything = Type.Optional(Type.Unknown());
const closed = { additionalProperties: false };

const Arguments = Type.Object({
  source: line(256),
  pattern: Type.Array(line(256), { minItems: 1, maxItems: 100 }),
  options: Type.Object(
    {
      name: Type.Optional(line(256)),
      concurrency: Type.Optional(Type.Integer({ minimum: 1, maximum: 512 })),
      timeout: Type.Optional(Duration),
      retrySchedule: EndpointPatch.properties.retrySchedule,
      schema: anything,
      order: Type.Optional(
        Type.Object(
          {
            ...{ kind: anything, resource: anything, version: anything, sequence: anything, time: anything },
            group: Type.Optional(line(256)),
            first: Type.Optional(Type.Integer({ minimum: 0 })),
            wait: Type.Optional(Duration),
          },
          closed,
        ),
      ),
    },
    closed,
  ),
});

export function declare(
  source: string,
  pattern: string | readonly string[],
  handler: Handler,
  options: HandlerOptions,
): Declaration {
  const given = validate(Arguments, { source, pattern: [pattern].flat(), options }, ["on"]);
  const eventTypes = [...new Set(given.pattern.map((type) => type.trim()))].sort();
  const {
    name = eventTypes.join(),
    concurrency = DEFAULT_CONCURRENCY,
    timeout,
    retrySchedule,
    schema,
    order,
  } = options;
  if (typeof handler !== "function") throw invalid(["handler"], "must be a function");
  if (name.length > 256) throw invalid(["on", "options", "name"], "is required with so many patterns");
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function") {
    throw invalid(["on", "options", "schema"], "must be a Standard Schema, as Zod and Valibot make");
  }
  return {
    source,
    name,
    handler,
    matches: compilePatterns(eventTypes),
    config: { eventTypes, ...patchedConfig({}, { timeout, retrySchedule }) },
    concurrency,
    schema,
    readVersion: order && compileOrder(order, name),
    sequence:
      order?.kind === "action"
        ? { first: BigInt(order.first ?? 1), wait: parseDuration(order.wait ?? "") ?? MINUTE }
        : undefined,
  };
}

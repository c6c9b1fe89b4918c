import { Type } from "typebox";
import { LIMITS } from "../limits.ts";
import { choice, line, maybe, named, type Static } from "./common.ts";

export const BulkExpungeIn = named("BulkExpungeContentsIn", {
  ids: maybe(Type.Array(line(256), { maxItems: LIMITS.batchMessages, description: "Message ids or event ids" })),
});
export type BulkExpungeIn = Static<typeof BulkExpungeIn>;

export const BulkExpungeOut = named("BulkExpungeContentsOut", {
  results: Type.Unsafe<Record<string, "expunged" | "not-found">>({
    type: "object",
    additionalProperties: choice(["expunged", "not-found"]),
  }),
});
export type BulkExpungeOut = Static<typeof BulkExpungeOut>;

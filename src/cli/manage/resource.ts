// What the commands of every resource share.
import { LIMITS } from "../../model/limits.ts";
import type { Query } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { dim, type Text } from "../frame/text.ts";
import { integer } from "../frame/values.ts";
import type { Resource } from "./fields.ts";

export interface ListInput {
  limit: string;
  all?: boolean;
}

export interface Listing<T> {
  route: string;
  query?: Query;
  /** What to say when there is nothing. */
  empty: string;
  columns: Record<string, (item: T) => Text>;
  /** What `--json` prints, where that is not the item. */
  view?(item: T): unknown;
}

/** Rows are aligned this many at a time, so that memory stays flat. */
const ROWS_PER_TABLE = 5000;

export async function printList<T>({ api, out }: Cli, input: ListInput, listing: Listing<T>): Promise<void> {
  const { route, query, empty, columns, view } = listing;
  const limit = input.all ? Infinity : integer("--limit", input.limit);
  const rows: Text[][] = [];
  const flush = (): void => out.table(Object.keys(columns), rows.splice(0));
  let count = 0;
  for await (const item of api.list<T>(route, { ...query, limit: Math.min(limit + 1, LIMITS.pageSize) })) {
    if (++count > limit || out.closed) break;
    if (out.isJson) out.json(view ? view(item) : item);
    else rows.push(Object.values(columns).map((cell) => cell(item)));
    if (count % ROWS_PER_TABLE > 0) continue;
    flush();
    await out.flushed();
  }
  if (rows.length > 0) flush();
  if (count > limit) out.note(dim(`These are the first ${limit}. --all lists the rest too.`));
  if (count === 0 && !out.isJson) out.note(empty);
}

/** A request body: the options that were given, over whatever `--fields` holds. */
export async function bodyOf(
  cli: Cli,
  resource: Resource,
  extra: string | undefined,
  options: object,
): Promise<Record<string, unknown>> {
  // The schemas are slow to load, and only `--fields` needs them.
  const fields = extra === undefined ? {} : await (await import("./fields.ts")).readFields(cli, resource, extra);
  return { ...fields, ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) };
}

export function patch<T>({ api }: Cli, route: string, body: object): Promise<T> {
  if (Object.keys(body).length === 0) throw usageError("say what to change", "--help lists the options.");
  return api.call<T>("PATCH", route, { body });
}

/** Asks first, naming the thing as the server knows it. */
export async function remove(
  cli: Cli,
  route: string,
  what: string,
  consequence: string,
  done = "Deleted",
): Promise<void> {
  const { id, name } = await cli.api.get<{ id?: string; name?: string }>(route);
  const named = `${what} ${[name, id].filter(Boolean).join(", ")}`;
  await cli.confirm(`Delete ${named}? ${consequence}`);
  await cli.api.call("DELETE", route);
  cli.out.line(`${done} ${named}.`);
  cli.out.json({ deleted: id ?? name });
}

export function metadataText(metadata: Record<string, string>): string {
  return Object.entries(metadata)
    .map((entry) => entry.join("="))
    .join(" ");
}

export function rateText(rate: number | null | undefined): string | undefined {
  return rate ? `${rate} a second` : undefined;
}

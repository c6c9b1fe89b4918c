import { invalid } from "../model/errors.ts";
import { type Key, LAST_KEY } from "../model/ids.ts";
import type { Page, PageQuery } from "../model/schemas/common.ts";
import type { Listing, Range } from "../store/operations/paging.ts";

export interface Pager<Row, Cursor, View> {
  descending: boolean;
  /** Without an iterator, begin at the far end of the list and walk towards its start. */
  fromEnd?: boolean;
  /** Undefined for text that is no cursor of this list. */
  parse(cursor: string): Cursor | undefined;
  read(range: Range<Cursor>): Promise<Row[] | Listing<Row>>;
  cursorOf(row: NoInfer<Row>): string;
  view(row: Row): View;
}

const DEFAULT_LIMIT = 50;
const BACKWARDS = "-";
/** Marks a cursor that itself begins with "-". */
const ESCAPE = "~";

export function idCursor(prefix: string): (cursor: string) => string | undefined {
  return (cursor) => (cursor.startsWith(prefix) ? cursor : undefined);
}

export function keyCursor(cursor: string): Key | undefined {
  return /^\d{1,19}$/.test(cursor) && BigInt(cursor) <= LAST_KEY ? BigInt(cursor) : undefined;
}

export function foreignIterator(): Error {
  return invalid(["query", "iterator"], "is not an iterator of this list");
}

/** Svix's paging: `iterator` is the last row's cursor, and `prevIterator` is "-" and the first row's. */
export async function paginate<Row, Cursor, View>(
  query: PageQuery,
  pager: Pager<Row, Cursor, View>,
): Promise<Page<View>> {
  const { limit = DEFAULT_LIMIT, iterator, order } = query;
  const backwards = iterator ? iterator.startsWith(BACKWARDS) : pager.fromEnd === true;
  const past = iterator ? pager.parse(iterator.replace(/^[-~]/, "")) : undefined;
  if (iterator && past === undefined) throw foreignIterator();
  const descending = order ? order === "descending" : pager.descending;
  const found = await pager.read({ limit: limit + 1, descending: descending !== backwards, past });
  const { rows: all, cut } = Array.isArray(found) ? { rows: found, cut: false } : found;
  const rows = backwards ? all.slice(0, limit).reverse() : all.slice(0, limit);
  const [first, last] = [rows[0], rows.at(-1)].map((row) => (row === undefined ? undefined : pager.cursorOf(row)));
  const prevIterator = first === undefined ? null : BACKWARDS + first;
  const onward = last?.startsWith(BACKWARDS) ? ESCAPE + last : (last ?? null);
  return {
    data: rows.map((row) => pager.view(row)),
    iterator: pager.fromEnd && backwards ? prevIterator : onward,
    prevIterator,
    done: all.length <= limit && !cut,
  };
}

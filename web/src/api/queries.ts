import {
  MutationCache,
  QueryCache,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useState } from "react";
import { SECOND } from "../lib/format.ts";
import { type Call, ok } from "./client.ts";
import { ApiError } from "./errors.ts";

export const SESSION_KEY = "session";

/** How often a query is repeated while its page is visible. */
export const EVERY = { live: 1.5 * SECOND, often: 5 * SECOND, seldom: 20 * SECOND };

function noticeSignOut(error: Error): void {
  if (error instanceof ApiError && error.status === 401) queries.invalidateQueries({ queryKey: [SESSION_KEY] });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] === SESSION_KEY || noticeSignOut(error) }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // "always": a server on this machine answers even when the browser believes that it is offline.
    queries: {
      networkMode: "always",
      retry: (failures, error) =>
        failures < 1 && !(error instanceof ApiError && error.status >= 400 && error.status < 500),
    },
    mutations: { networkMode: "always", gcTime: 0 },
  },
});

type Interval<T> = number | false | ((data: T) => number | false);

export function useLoad<T>(key: unknown[], load: () => Promise<T>, every: Interval<T> = false): UseQueryResult<T> {
  return useQuery({
    queryKey: key,
    queryFn: load,
    refetchInterval: ({ state: { data } }) => data !== undefined && (typeof every === "function" ? every(data) : every),
  });
}

export function useApi<T>(key: unknown[], call: () => Call<T>, every?: Interval<T>): UseQueryResult<T> {
  return useLoad(key, () => ok(call()), every);
}

/** Runs a change, then refreshes whatever is on the page. */
export function useChange<Input, Result>(
  change: (input: Input) => Promise<Result>,
  onSuccess?: (result: Result) => void,
  onError?: (error: Error) => void,
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: change,
    onError,
    onSuccess(result) {
      onSuccess?.(result);
      // After the page that was left, if any, has gone: it may show something that no longer exists.
      setTimeout(() => queries.invalidateQueries(), 50);
    },
  });
}

export interface Slice<Row> {
  data: Row[];
  iterator?: string | null;
  done: boolean;
}

export interface Paged<Row> {
  query: UseQueryResult<Slice<Row>>;
  previous?(): void;
  next?(): void;
}

export interface Cursor {
  limit: number;
  iterator: string | undefined;
}

const PAGE_SIZE = 25;
/** The server bounds each scan, so a page of a filtered list may be empty without being the last. */
const MOST_SCANS = 10;

export function usePages<Row>(
  key: unknown[],
  call: (cursor: Cursor) => Call<Slice<Row>>,
  every?: Interval<Slice<Row>>,
): Paged<Row> {
  const list = JSON.stringify(key);
  const [place, setPlace] = useState({ list, trail: [] as string[] });
  const trail = place.list === list ? place.trail : [];
  const load = async (): Promise<Slice<Row>> => {
    let page = await ok(call({ limit: PAGE_SIZE, iterator: trail.at(-1) }));
    for (let scans = 1; page.data.length === 0 && !page.done && page.iterator && scans < MOST_SCANS; scans++) {
      page = await ok(call({ limit: PAGE_SIZE, iterator: page.iterator }));
    }
    return page;
  };
  const query = useLoad([...key, "page", trail.at(-1)], load, every);
  const after = query.data?.done ? undefined : query.data?.iterator;
  return {
    query,
    previous: trail.length > 0 ? () => setPlace({ list, trail: trail.slice(0, -1) }) : undefined,
    next: after ? () => setPlace({ list, trail: [...trail, after] }) : undefined,
  };
}

/** Every page of a list that is known to be short. */
export async function everything<Row>(call: (cursor: Cursor) => Call<Slice<Row>>): Promise<Row[]> {
  const rows: Row[] = [];
  let iterator: string | undefined;
  do {
    const page = await ok(call({ limit: 250, iterator }));
    rows.push(...page.data);
    iterator = (!page.done && page.iterator) || undefined;
  } while (iterator);
  return rows;
}

import { type ReactNode, useMemo, useSyncExternalStore } from "react";

// The place lives in the address's fragment, so the page needs no help from the server under any base path.

export type Query = Record<string, string | undefined>;
export type Routes = Record<string, (...params: string[]) => ReactNode>;

export interface Place {
  path: string;
  query: Query;
}

/** Not "." or "..", which would lead to another route of the API. */
const SEGMENT = "(?!\\.\\.?(?:/|$))([\\w.-]+)";

function subscribe(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

function parse(hash: string): Place {
  const [path = "", ...search] = hash.slice(1).split("?");
  return { path: path.startsWith("/") ? path : "/", query: Object.fromEntries(new URLSearchParams(search.join("?"))) };
}

export function usePlace(): Place {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}

export function href(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `#${path}?${new URLSearchParams(given)}` : `#${path}`;
}

export function go(target: string): void {
  location.hash = target;
}

/** Goes there without leaving an entry in the history. */
export function replace(target: string): void {
  location.replace(target);
}

export function setQuery(changes: Query): void {
  const { path, query } = parse(location.hash);
  replace(href(path, { ...query, ...changes }));
}

/**
 * Renders the first route that fits. A `*` stands for one segment, an id or a name, which needs no escaping.
 * A pattern that ends in `**` also fits everything below it.
 */
export function match(routes: Routes, path: string): ReactNode {
  for (const [pattern, render] of Object.entries(routes)) {
    const source = pattern.replace("/**", "(?:/.+)?").replaceAll("*", SEGMENT);
    const found = new RegExp(`^${source}/?$`).exec(path);
    if (found) return render(...found.slice(1));
  }
  return undefined;
}

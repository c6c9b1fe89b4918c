import { type ReactNode, useId } from "react";
import { api } from "../api/client.ts";
import { useCatalog, useEndpoints } from "../api/lookups.ts";
import { useApi } from "../api/queries.ts";
import type { App } from "../api/types.ts";
import { DAY, HOUR, localInput } from "../lib/format.ts";
import { type Query, setQuery, usePlace } from "../lib/router.ts";
import { Button } from "../ui/button.tsx";
import { type Option, Options } from "../ui/fields.tsx";
import { nameOf } from "./status.tsx";

// Every filter reads its value from the address and writes it there, so a view can be bookmarked and shared.

interface FilterProps {
  name: string;
  label: string;
  /** Other filters that lose their meaning when this one changes. */
  resets?: Query;
}

export function SelectFilter({
  name,
  label,
  all,
  options,
  resets,
}: FilterProps & { all: string; options: Option[] }): ReactNode {
  const value = usePlace().query[name] ?? "";
  const unlisted: Option[] = value && !options.some(([one]) => one === value) ? [[value, value]] : [];
  return (
    <select
      className="input"
      aria-label={label}
      data-set={value !== ""}
      value={value}
      onChange={(event) => setQuery({ ...resets, [name]: event.target.value })}
    >
      <Options options={[["", all], ...options, ...unlisted]} />
    </select>
  );
}

/** Takes effect on Enter, on leaving the field, or on picking a suggestion. */
export function TextFilter({
  name,
  label,
  resets,
  suggestions = [],
}: FilterProps & { suggestions?: Option[] }): ReactNode {
  const id = useId();
  const value = usePlace().query[name] ?? "";
  const apply = ({ value: typed }: HTMLInputElement): void => {
    if (typed.trim() !== value) setQuery({ ...resets, [name]: typed.trim() });
  };
  return (
    <>
      <input
        className="input"
        aria-label={label}
        placeholder={label}
        list={id}
        data-set={value !== ""}
        autoComplete="off"
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = value;
        }}
        onBlur={(event) => apply(event.target)}
        onKeyDown={(event) => event.key === "Enter" && apply(event.currentTarget)}
        onChange={({ target, nativeEvent }) =>
          (target.value === "" ||
            ((nativeEvent as InputEvent).inputType !== "insertText" &&
              suggestions.some(([one]) => one === target.value))) &&
          apply(target)
        }
      />
      <datalist id={id}>
        <Options options={suggestions} />
      </datalist>
    </>
  );
}

export function AppFilter(): ReactNode {
  const apps = useApi(["apps"], () => api.GET("/api/v1/app", { params: { query: { limit: 100 } } }));
  const sources = useApi(["sources"], () => api.GET("/ingest/api/v1/source", { params: { query: { limit: 100 } } }));
  const suggestions = [
    ...(apps.data?.data.map(({ id, uid, name }): Option => [uid ?? id, name]) ?? []),
    ...(sources.data?.data.map(({ id, name }): Option => [id, `${name} (source)`]) ?? []),
  ];
  return <TextFilter name="app" label="Application" suggestions={suggestions} resets={{ endpoint: undefined }} />;
}

export function EndpointFilter({ app, known = [] }: { app: App | undefined; known?: Option[] }): ReactNode {
  const { endpoint } = usePlace().query;
  const listed = useEndpoints(app).data?.map((one): Option => [one.id, nameOf(one)]) ?? [];
  const options = [...new Map([...known, ...listed])];
  return (
    (options.length > 0 || endpoint) && (
      <SelectFilter name="endpoint" label="Endpoint" all="All endpoints" options={options} />
    )
  );
}

export function TypeFilter(): ReactNode {
  return <TextFilter name="type" label="Event type" suggestions={useCatalog().data?.map(({ name }) => [name, name])} />;
}

const SPANS: Record<string, [string, number]> = {
  "1h": ["Last hour", HOUR],
  "24h": ["Last 24 hours", DAY],
  "7d": ["Last 7 days", 7 * DAY],
  "30d": ["Last 30 days", 30 * DAY],
};

/** The API's `since` and `until` for the time filter, as of now. */
export function windowOf({ time, since, until }: Query): { since?: string; until?: string } {
  const span = SPANS[time ?? ""];
  return span ? { since: new Date(Date.now() - span[1]).toISOString() } : { since, until };
}

function DateFilter({ name, label }: FilterProps): ReactNode {
  const given = usePlace().query[name];
  return (
    <input
      type="datetime-local"
      className="input"
      aria-label={label}
      title={label}
      defaultValue={given && localInput(given)}
      max="9999-12-31T23:59"
      onChange={({ target }) => setQuery({ [name]: target.value && new Date(target.value).toISOString() })}
    />
  );
}

export function TimeFilter(): ReactNode {
  const { time, since, until } = usePlace().query;
  const options = Object.entries(SPANS).map(([name, [label]]): Option => [name, label]);
  return (
    <>
      <SelectFilter
        name="time"
        label="Time"
        all="Any time"
        options={[...options, ["between", "Between…"]]}
        resets={{ since: undefined, until: undefined }}
      />
      {(time === "between" || since || until) && (
        <>
          <DateFilter name="since" label="From" />
          <DateFilter name="until" label="Until" />
        </>
      )}
    </>
  );
}

const NAMES = ["app", "endpoint", "deleted", "type", "state", "cause", "kind", "time", "since", "until"];

export function isFiltered(query: Query): boolean {
  return NAMES.some((name) => query[name]);
}

export function ClearFilters(): ReactNode {
  const clear = (): void => setQuery(Object.fromEntries(NAMES.map((name) => [name, undefined])));
  return (
    isFiltered(usePlace().query) && (
      <Button look="quiet" onClick={clear}>
        Clear filters
      </Button>
    )
  );
}

/** The application that a list is about: the page's own, or else the one in the filter. */
export function useFilteredApp(own: App | undefined): App | undefined {
  const { app } = usePlace().query;
  return (
    own ?? (app ? { id: app, uid: null, name: app, kind: app.startsWith("src_") ? "source" : "tenant" } : undefined)
  );
}

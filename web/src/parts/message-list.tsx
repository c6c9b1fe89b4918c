import { Inbox, Radio, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { EVERY, usePages } from "../api/queries.ts";
import type { App, MessageState, MessageSummary } from "../api/types.ts";
import { messagePath } from "../lib/paths.ts";
import { href, setQuery, usePlace } from "../lib/router.ts";
import { Button } from "../ui/button.tsx";
import type { Option } from "../ui/fields.tsx";
import { Empty } from "../ui/states.tsx";
import { Card } from "../ui/surfaces.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { Ago } from "../ui/time.tsx";
import {
  AppFilter,
  ClearFilters,
  EndpointFilter,
  isFiltered,
  SelectFilter,
  TimeFilter,
  TypeFilter,
  useFilteredApp,
  windowOf,
} from "./filters.tsx";
import { STATES, StateBadge } from "./status.tsx";

function delivered({ deliveries: { succeeded, pending, dead, cancelled } }: MessageSummary): string {
  const all = succeeded + pending + dead + cancelled;
  return all === 0 ? "–" : `${succeeded} of ${all}`;
}

function columnsOf(withApp: boolean): Array<Column<MessageSummary> | false> {
  return [
    { title: "State", width: 122, cell: ({ state }) => <StateBadge state={state} /> },
    { title: "Event type", main: true, cell: ({ eventType }) => <span className="clip">{eventType}</span> },
    withApp && { title: "Application", cell: ({ app }) => <span className="clip">{app.name}</span> },
    {
      title: "Id",
      width: 270,
      extra: true,
      cell: ({ id, eventId, providerId }) => <code className="clip muted">{eventId ?? providerId ?? id}</code>,
    },
    { title: "Delivered", width: 84, extra: true, end: true, cell: delivered },
    { title: "Accepted", width: 110, end: true, cell: ({ timestamp }) => <Ago date={timestamp} /> },
  ];
}

/** Messages of one endpoint, of one application or of all, with filters and a live tail. */
export function MessageList({ app, endpoint }: { app?: App; endpoint?: string }): ReactNode {
  const { query } = usePlace();
  const filteredApp = useFilteredApp(app);
  const live = query.live === "on";
  const filters = {
    app: filteredApp?.id,
    endpoint: endpoint ?? query.endpoint,
    event_types: query.type ? [query.type] : undefined,
    state: query.state as MessageState | undefined,
  };
  const pages = usePages(
    ["messages", filters, query.time, query.since, query.until, live],
    (cursor) => api.GET("/api/v1/msg", { params: { query: { ...cursor, ...filters, ...windowOf(query) } } }),
    ({ data }) => (live ? EVERY.live : data.length === 0 && !isFiltered(query) && EVERY.often),
  );
  const states = Object.entries(STATES).map(([state, [label]]): Option => [state, label]);
  const empty = isFiltered(query) ? (
    <Empty icon={SearchX} title={pages.next ? "None among the newest messages" : "No messages match"}>
      {pages.next ? "Choose Next to look further back, or narrow the time." : "Try a longer time, or fewer filters."}
    </Empty>
  ) : (
    <Empty icon={Inbox} title="No messages yet">
      They appear here as soon as they are accepted.
    </Empty>
  );
  return (
    <>
      <div className="filters">
        {!app && <AppFilter />}
        {!endpoint && <EndpointFilter app={filteredApp} />}
        <TypeFilter />
        <SelectFilter name="state" label="State" all="All states" options={states} />
        <TimeFilter />
        <ClearFilters />
        <span className="push">
          <Button icon={Radio} aria-pressed={live} onClick={() => setQuery({ live: live ? undefined : "on" })}>
            Live
          </Button>
        </span>
      </div>
      <Card flush>
        <PagedTable
          label="Messages"
          pages={pages}
          columns={columnsOf(!app)}
          rowKey={({ id }) => id}
          link={(row) => href(messagePath(row.app, row.id))}
          empty={empty}
        />
      </Card>
    </>
  );
}

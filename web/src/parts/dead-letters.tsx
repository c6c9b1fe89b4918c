import { ArrowLeft, MailCheck, RotateCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, ok } from "../api/client.ts";
import { EVERY, useApi, usePages } from "../api/queries.ts";
import { can } from "../api/session.ts";
import type { App, Cause, Schemas } from "../api/types.ts";
import { CAUSES } from "../lib/explain.ts";
import { formatCount, plural } from "../lib/format.ts";
import { endpointPath, messagePath } from "../lib/paths.ts";
import { href, usePlace } from "../lib/router.ts";
import { ActionButton } from "../ui/action.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { FormDialog, show } from "../ui/dialog.tsx";
import type { Option } from "../ui/fields.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Badge, Card, Notice } from "../ui/surfaces.tsx";
import { Named, PagedTable, Table } from "../ui/table.tsx";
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
import { ResultBadge } from "./status.tsx";
import { follow, TaskNotice } from "./tasks.tsx";

type Filter = Schemas["DeadLetterFilter"];
type Group = Schemas["DeadLetterGroupOut"];

/** The others cancel a delivery. */
const DEADLY = (Object.keys(CAUSES) as Cause[]).filter(
  (cause) => !["deleted", "expunged", "discarded"].includes(cause),
);
const BLOCKS = {
  disabled: "Enable the endpoint first",
  deleted: "The endpoint was deleted",
  expunged: "The payload was erased",
};

function appOf({ appId, appUid, appName, appKind }: Group | Schemas["DeadLetterOut"]): App {
  return { id: appId, uid: appUid, name: appName, kind: appKind };
}

const replay = (body: Filter): Promise<Schemas["BackgroundTaskOut"]> =>
  ok(api.POST("/api/v1/dead-letter/replay", { body }));

function confirmReplay(filter: Filter, count: number): void {
  show(
    <FormDialog
      title={`Replay ${plural(count, "dead letter")}?`}
      action="Replay"
      submit={() => replay(filter)}
      onDone={follow}
    >
      <p>
        Each is sent again with the same id and bytes, to its endpoint's current URL, with a whole retry schedule ahead
        of it.
      </p>
    </FormDialog>,
  );
}

function confirmDiscard(filter: Filter, { count, url, newest }: Group): void {
  // Not those of newer messages, which may die while the dialog is open.
  const body = { ...filter, until: new Date(Date.parse(newest) + 1).toISOString() };
  show(
    <FormDialog
      danger
      title={`Discard ${plural(count, "dead letter")}?`}
      action="Discard"
      submit={() => ok(api.POST("/api/v1/dead-letter/discard", { body }))}
      onDone={follow}
    >
      <p className="wrap">They will not be delivered to {url}. The messages and their attempts stay in the history.</p>
    </FormDialog>,
  );
}

function GroupActions({ group, filter }: { group: Group; filter: Filter }): ReactNode {
  const own = {
    ...filter,
    endpoint: group.endpointId,
    endpointDeleted: group.blocked === "deleted",
    cause: group.cause,
  };
  return (
    <span className="actions">
      {can("create-attempts") && (
        <Button small icon={RotateCw} disabled={group.blocked !== null} onClick={() => confirmReplay(own, group.count)}>
          Replay
        </Button>
      )}
      {can("manage-endpoint") && (
        <IconButton small icon={Trash2} label="Discard" onClick={() => confirmDiscard(own, group)} />
      )}
    </span>
  );
}

function Letters({ filter, queryKey, group }: { filter(): Filter; queryKey: unknown[]; group: Group }): ReactNode {
  const { path, query } = usePlace();
  const pages = usePages(
    [...queryKey, "letters"],
    (cursor) => api.GET("/api/v1/dead-letter", { params: { query: { ...cursor, ...queryOf(filter()) } } }),
    EVERY.often,
  );
  const links = (
    <>
      <a
        className="button"
        data-small
        href={href(path, { ...query, endpoint: undefined, deleted: undefined, cause: undefined })}
      >
        <ArrowLeft />
        All groups
      </a>
      {group.blocked !== "deleted" && (
        <a className="button" data-small href={href(endpointPath(appOf(group), group.endpointId))}>
          Open the endpoint
        </a>
      )}
    </>
  );
  return (
    <Card flush title="Messages" actions={links}>
      <PagedTable
        label="Dead letters"
        pages={pages}
        rowKey={({ id }) => id}
        link={(letter) => href(messagePath(appOf(letter), letter.msgId))}
        columns={[
          { title: "Event type", main: true, cell: ({ eventType }) => <span className="clip">{eventType}</span> },
          {
            title: "Id",
            extra: true,
            cell: ({ eventId, msgId }) => <code className="clip muted">{eventId ?? msgId}</code>,
          },
          { title: "Last result", width: 160, cell: (letter) => <ResultBadge attempt={letter} /> },
          { title: "Gave up", width: 100, cell: ({ diedAt }) => <Ago date={diedAt} /> },
          can("create-attempts") && {
            title: "",
            width: 110,
            end: true,
            cell: ({ id, blocked }) => (
              <ActionButton
                small
                icon={RotateCw}
                disabled={blocked !== null}
                run={() => replay({ ids: [id] }).then(follow)}
              >
                Replay
              </ActionButton>
            ),
          },
        ]}
      />
    </Card>
  );
}

function queryOf({
  eventType,
  endpointDeleted,
  ...rest
}: Filter): typeof rest & { event_type?: string | null; endpoint_deleted?: boolean | null } {
  return { ...rest, event_type: eventType, endpoint_deleted: endpointDeleted };
}

/** Dead letters by endpoint and cause. Choosing a group filters down to it and lists its messages. */
export function DeadLetters({ app }: { app?: App }): ReactNode {
  const { path, query } = usePlace();
  const filteredApp = useFilteredApp(app);
  const fixed = {
    app: filteredApp?.id,
    endpoint: query.endpoint,
    // Held to the id, so that it lapses when another endpoint is chosen.
    endpointDeleted: query.endpoint ? query.deleted === query.endpoint : undefined,
    eventType: query.type,
    cause: query.cause as Cause | undefined,
  };
  const filter = (): Filter => ({ ...fixed, ...windowOf(query) });
  const queryKey = ["dead-letters", fixed, query.time, query.since, query.until];
  const groups = useApi(
    queryKey,
    () => api.GET("/api/v1/dead-letter/groups", { params: { query: { ...queryOf(filter()), limit: 100 } } }),
    EVERY.often,
  );
  const total = groups.data?.total ?? 0;
  const chosen = query.endpoint && query.cause ? groups.data?.data[0] : undefined;
  return (
    <>
      <div className="filters">
        {!app && <AppFilter />}
        <EndpointFilter
          app={filteredApp}
          known={groups.data?.data.map(({ endpointId, url }) => [endpointId, url || endpointId])}
        />
        <TypeFilter />
        <SelectFilter
          name="cause"
          label="Cause"
          all="All causes"
          options={DEADLY.map((cause): Option => [cause, CAUSES[cause].title])}
        />
        <TimeFilter />
        <ClearFilters />
        {can("create-attempts") && total > 0 && !chosen && (
          <span className="push">
            <Button look="primary" icon={RotateCw} onClick={() => confirmReplay(filter(), total)}>
              Replay all {formatCount(total)}
            </Button>
          </span>
        )}
      </div>
      <TaskNotice />
      <Card flush>
        <Loaded query={groups}>
          {({ data }) => (
            <Table
              label="Dead letters by endpoint and cause"
              rows={data}
              rowKey={({ endpointId, cause, blocked }) => `${endpointId} ${cause} ${blocked}`}
              link={({ endpointId: endpoint, cause, blocked }) =>
                href(path, { ...query, endpoint, cause, deleted: blocked === "deleted" ? endpoint : undefined })
              }
              columns={[
                {
                  title: "Endpoint",
                  main: true,
                  cell: ({ url, endpointId, appName, blocked }) => (
                    <Named
                      name={url || endpointId}
                      note={[!app && appName, blocked && BLOCKS[blocked]].filter(Boolean).join(" · ")}
                    />
                  ),
                },
                { title: "Cause", width: 166, cell: ({ cause }) => <Badge tone="bad">{CAUSES[cause].title}</Badge> },
                { title: "Oldest", width: 100, extra: true, cell: ({ oldest }) => <Ago date={oldest} /> },
                { title: "Newest", width: 100, extra: true, cell: ({ newest }) => <Ago date={newest} /> },
                { title: "Count", width: 76, end: true, cell: ({ count }) => <strong>{formatCount(count)}</strong> },
                { title: "", width: 146, end: true, cell: (group) => <GroupActions group={group} filter={filter()} /> },
              ]}
              empty={
                <Empty
                  icon={MailCheck}
                  tone="good"
                  title={isFiltered(query) ? "No dead letters match" : "No dead letters"}
                >
                  A delivery that runs out of attempts waits here to be replayed.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
      {groups.data?.done === false && <p className="hint">These are the largest groups. Filter to see the others.</p>}
      {chosen && <Notice tone="info">{CAUSES[chosen.cause].advice}</Notice>}
      {chosen && <Letters filter={filter} queryKey={queryKey} group={chosen} />}
    </>
  );
}

import { MailCheck, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api, inApp } from "../../api/client.ts";
import { EVERY, useApi, usePages } from "../../api/queries.ts";
import type { App, Source } from "../../api/types.ts";
import { formatCount, sentence } from "../../lib/format.ts";
import { messagePath } from "../../lib/paths.ts";
import { href } from "../../lib/router.ts";
import { Canonical } from "../../parts/canonical.tsx";
import { Marked } from "../../ui/code.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Badge, Card, Stat, Stats } from "../../ui/surfaces.tsx";
import { PagedTable, Table } from "../../ui/table.tsx";
import { Ago } from "../../ui/time.tsx";
import { AppActions, AppActivity, Identity } from "../applications/parts.tsx";
import { commonTabs, Section } from "../section.tsx";
import { SourceForm } from "./form.tsx";
import { SetUp } from "./setup.tsx";

function inWords(reason: string): string {
  return sentence(reason.replaceAll("_", " "));
}

function Rejections({ app }: { app: App }): ReactNode {
  const rejections = useApi(
    ["rejections", app.id],
    () => api.GET("/ingest/api/v1/source/{app}/rejection", { params: inApp(app) }),
    EVERY.often,
  );
  return (
    <Loaded query={rejections}>
      {({ data, counts }) => (
        <>
          {counts.length > 0 && (
            <Stats>
              {counts.map(({ reason, count, lastAt }) => (
                <Stat
                  key={reason}
                  label={inWords(reason)}
                  value={formatCount(count)}
                  note={
                    <>
                      Last <Ago date={lastAt} />
                    </>
                  }
                />
              ))}
            </Stats>
          )}
          <Card flush>
            <Table
              label="Recent rejections"
              rows={data.map((rejection, place) => ({ ...rejection, place }))}
              rowKey={({ place }) => String(place)}
              columns={[
                { title: "Reason", width: 190, cell: ({ reason }) => <Badge tone="bad">{inWords(reason)}</Badge> },
                { title: "What to fix", main: true, cell: ({ detail }) => <Marked text={detail} /> },
                {
                  title: "Sender",
                  width: 180,
                  extra: true,
                  cell: ({ userAgent }) => <span className="clip muted">{userAgent}</span>,
                },
                { title: "Status", width: 64, cell: ({ status }) => status },
                { title: "When", width: 106, end: true, cell: ({ timestamp }) => <Ago date={timestamp} /> },
              ]}
              empty={
                <Empty icon={ShieldCheck} tone="good" title="No rejections">
                  A request with a wrong signature, a stale timestamp or a broken schema is listed here, with what to
                  fix.
                </Empty>
              }
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function Unhandled({ app }: { app: App }): ReactNode {
  const pages = usePages(["unhandled", app.id], (cursor) =>
    api.GET("/ingest/api/v1/source/{app}/unhandled", {
      params: { ...inApp(app), query: { ...cursor, with_content: false } },
    }),
  );
  return (
    <Card flush>
      <PagedTable
        label="Unhandled events"
        pages={pages}
        rowKey={({ id }) => id}
        link={({ id }) => href(messagePath(app, id))}
        columns={[
          { title: "Event type", main: true, cell: ({ eventType }) => <span className="clip">{eventType}</span> },
          { title: "Id", cell: ({ providerId, id }) => <code className="clip muted">{providerId ?? id}</code> },
          { title: "Received", width: 120, end: true, cell: ({ timestamp }) => <Ago date={timestamp} /> },
        ]}
        empty={
          <Empty
            icon={MailCheck}
            tone="good"
            title={pages.next ? "None among the newest events" : "No unhandled events"}
          >
            An event that no handler or endpoint was given is listed here.
          </Empty>
        }
      />
    </Card>
  );
}

function SourceView({ source }: { source: Source }): ReactNode {
  const { id, uid, name } = source;
  const app: App = { id, uid, name, kind: "source" };
  return (
    <Section
      app={app}
      title={name}
      note={<Identity app={app} />}
      crumbs={[["/sources", "Sources"]]}
      actions={<AppActions app={app} editor={<SourceForm source={source} />} />}
      tabs={[
        ["set-up", "Set-up", <SetUp key="set-up" source={source} />],
        ...commonTabs(app),
        ["rejections", "Rejections", <Rejections key="rejections" app={app} />],
        ["unhandled", "Unhandled", <Unhandled key="unhandled" app={app} />],
        ["activity", "Activity", <AppActivity key="activity" app={app} />],
      ]}
    />
  );
}

export function SourceSection({ id }: { id: string }): ReactNode {
  const source = useApi(
    ["source", id],
    () => api.GET("/ingest/api/v1/source/{app}", { params: { path: { app: id } } }),
    ({ hasSecret, unsigned }) => !hasSecret && !unsigned && EVERY.often,
  );
  return (
    <Loaded query={source}>
      {(data) => (
        <Canonical asked={`/sources/${id}`} actual={`/sources/${data.id}`}>
          <SourceView source={data} />
        </Canonical>
      )}
    </Loaded>
  );
}

import { MailCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useApi, usePages } from "../../api/queries.ts";
import type { App, Schemas } from "../../api/types.ts";
import { Canonical } from "../../parts/canonical.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Card } from "../../ui/surfaces.tsx";
import { Named, PagedTable } from "../../ui/table.tsx";
import { Ago } from "../../ui/time.tsx";
import { commonTabs, Section } from "../section.tsx";
import { ApplicationForm } from "./forms.tsx";
import { AppActions, AppActivity, Identity } from "./parts.tsx";

function Rejections({ app }: { app: App }): ReactNode {
  const pages = usePages(["rejections", app.id], (query) =>
    api.GET("/api/v1/app/{app}/rejection", { params: { path: { app: app.id }, query } }),
  );
  return (
    <Card flush>
      <PagedTable
        label="Rejections"
        pages={pages}
        rowKey={({ id }) => id}
        columns={[
          {
            title: "Message",
            main: true,
            cell: ({ eventType, eventId, id }) => <Named name={eventType} note={eventId ?? id} />,
          },
          { title: "Reason", cell: ({ reason }) => reason },
          { title: "When", width: 120, end: true, cell: ({ timestamp }) => <Ago date={timestamp} /> },
        ]}
        empty={
          <Empty icon={MailCheck} tone="good" title="No rejections">
            A message that was sent in your own transaction, and could only be refused after the commit, is listed here.
          </Empty>
        }
      />
    </Card>
  );
}

function ApplicationView({ application }: { application: Schemas["ApplicationOut"] }): ReactNode {
  const { id, uid, name } = application;
  const app: App = { id, uid, name, kind: "tenant" };
  return (
    <Section
      app={app}
      title={name}
      note={<Identity app={app} />}
      crumbs={[["/apps", "Applications"]]}
      actions={<AppActions app={app} editor={<ApplicationForm application={application} />} />}
      tabs={[
        ...commonTabs(app),
        ["activity", "Activity", <AppActivity key="activity" app={app} />],
        ["rejections", "Rejections", <Rejections key="rejections" app={app} />],
      ]}
    />
  );
}

export function ApplicationSection({ id }: { id: string }): ReactNode {
  const application = useApi(["app", id], () => api.GET("/api/v1/app/{app}", { params: { path: { app: id } } }));
  return (
    <Loaded query={application}>
      {(data) => (
        <Canonical asked={`/apps/${id}`} actual={`/apps/${data.id}`}>
          <ApplicationView application={data} />
        </Canonical>
      )}
    </Loaded>
  );
}

import { Boxes, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { can } from "../../api/session.ts";
import { homeOf } from "../../lib/paths.ts";
import { href, usePlace } from "../../lib/router.ts";
import { TextFilter } from "../../parts/filters.tsx";
import { Button } from "../../ui/button.tsx";
import { show } from "../../ui/dialog.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { Card } from "../../ui/surfaces.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Ago } from "../../ui/time.tsx";
import { ApplicationForm } from "./forms.tsx";

/** What applications and sources have in common. */
export const IDENTITY_COLUMNS: Array<Column<{ id: string; uid: string | null; createdAt: string }>> = [
  { title: "Uid", cell: ({ uid }) => uid && <code className="clip">{uid}</code> },
  { title: "Id", width: 280, extra: true, cell: ({ id }) => <code className="clip muted">{id}</code> },
  { title: "Created", width: 120, end: true, cell: ({ createdAt }) => <Ago date={createdAt} /> },
];

export function ApplicationsPage(): ReactNode {
  const { search } = usePlace().query;
  const pages = usePages(["apps", search], (cursor) =>
    api.GET("/api/v1/app", { params: { query: { ...cursor, search } } }),
  );
  const add = can("admin") && (
    <Button look="primary" icon={Plus} onClick={() => show(<ApplicationForm />)}>
      Add application
    </Button>
  );
  return (
    <Page title="Applications" note="One for each customer that you send webhooks to." actions={add}>
      <div className="filters">
        <TextFilter name="search" label="Find by name, uid or id" />
      </div>
      <Card flush>
        <PagedTable
          label="Applications"
          pages={pages}
          rowKey={({ id }) => id}
          link={({ id }) => href(homeOf({ id, kind: "tenant" }))}
          columns={[
            { title: "Name", main: true, cell: ({ name }) => <span className="clip">{name}</span> },
            ...IDENTITY_COLUMNS,
          ]}
          empty={
            <Empty icon={Boxes} title={search ? "No application matches" : "No applications yet"}>
              {!search && "An application holds one customer's endpoints and messages."}
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

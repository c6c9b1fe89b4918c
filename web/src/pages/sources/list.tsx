import { ArrowDownToLine, Plus } from "lucide-react";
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
import { PagedTable } from "../../ui/table.tsx";
import { IDENTITY_COLUMNS } from "../applications/list.tsx";
import { SourceForm, useProviders } from "./form.tsx";

export function SourcesPage(): ReactNode {
  const { search } = usePlace().query;
  const providers = useProviders().data;
  const pages = usePages(["sources", search], (cursor) =>
    api.GET("/ingest/api/v1/source", { params: { query: { ...cursor, search } } }),
  );
  const add = can("admin") && (
    <Button look="primary" icon={Plus} onClick={() => show(<SourceForm />)}>
      Add source
    </Button>
  );
  return (
    <Page title="Sources" note="Webhooks that you receive: verified, stored, then handled or forwarded." actions={add}>
      <div className="filters">
        <TextFilter name="search" label="Find by name, uid or id" />
      </div>
      <Card flush>
        <PagedTable
          label="Sources"
          pages={pages}
          rowKey={({ id }) => id}
          link={({ id }) => href(homeOf({ id, kind: "source" }))}
          columns={[
            { title: "Name", main: true, cell: ({ name }) => <span className="clip">{name}</span> },
            {
              title: "Provider",
              cell: ({ provider }) =>
                providers && (providers.find(({ name }) => name === provider)?.displayName ?? "Custom"),
            },
            ...IDENTITY_COLUMNS,
          ]}
          empty={
            <Empty icon={ArrowDownToLine} title={search ? "No source matches" : "No sources yet"}>
              {!search &&
                "A source gives Stripe, GitHub or another provider a URL to post to, and checks its signatures."}
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

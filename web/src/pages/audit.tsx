import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import type { Schemas } from "../api/types.ts";
import { sentence } from "../lib/format.ts";
import { usePlace } from "../lib/router.ts";
import { AppFilter, ClearFilters, SelectFilter, TimeFilter, windowOf } from "../parts/filters.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { Badge, Card, type Tone } from "../ui/surfaces.tsx";
import { Named, PagedTable } from "../ui/table.tsx";
import { When } from "../ui/time.tsx";

type Entry = Schemas["AuditEntryOut"];

const KINDS: Record<Entry["kind"], Tone> = {
  reveal: "warn",
  rotation: "info",
  replay: "info",
  discard: "bad",
  expunge: "bad",
  deletion: "bad",
  change: "neutral",
  token: "info",
  "sign-in": "neutral",
};

function Actor({ actor: { name, via, role, sessionId, address } }: Entry): ReactNode {
  return <Named name={sessionId ?? name ?? sentence(via)} note={[role, address].filter(Boolean).join(" · ")} />;
}

export function AuditPage(): ReactNode {
  const { query } = usePlace();
  const filters = { app: query.app, kind: query.kind as Entry["kind"] | undefined };
  const pages = usePages(["audit", query], (cursor) =>
    api.GET("/api/v1/audit", { params: { query: { ...cursor, ...filters, ...windowOf(query) } } }),
  );
  return (
    <Page title="Audit log" note="Who revealed, rotated, replayed or deleted what.">
      <div className="filters">
        <AppFilter />
        <SelectFilter
          name="kind"
          label="Kind"
          all="All kinds"
          options={Object.keys(KINDS).map((kind) => [kind, sentence(kind)])}
        />
        <TimeFilter />
        <ClearFilters />
      </div>
      <Card flush>
        <PagedTable
          label="Audit log"
          pages={pages}
          rowKey={({ id }) => id}
          columns={[
            { title: "Kind", width: 110, cell: ({ kind }) => <Badge tone={KINDS[kind]}>{sentence(kind)}</Badge> },
            {
              title: "Action",
              main: true,
              cell: ({ action, target }) => <Named name={action} note={Object.values(target).join(" · ")} />,
            },
            {
              title: "Application",
              width: 190,
              extra: true,
              cell: ({ application }) => <span className="clip">{application?.name}</span>,
            },
            { title: "By", width: 190, cell: (entry) => <Actor {...entry} /> },
            { title: "When", width: 196, end: true, cell: ({ timestamp }) => <When date={timestamp} /> },
          ]}
          empty={<Empty icon={ScrollText} title="Nothing is recorded" />}
        />
      </Card>
    </Page>
  );
}

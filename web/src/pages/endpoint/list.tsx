import { Plus, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { apiOf, inApp } from "../../api/client.ts";
import { EVERY, usePages } from "../../api/queries.ts";
import { can } from "../../api/session.ts";
import type { App } from "../../api/types.ts";
import { formatShare } from "../../lib/format.ts";
import { endpointPath } from "../../lib/paths.ts";
import { href } from "../../lib/router.ts";
import { useOverview } from "../../parts/activity.tsx";
import { HealthBadge, nameOf } from "../../parts/status.tsx";
import { Button } from "../../ui/button.tsx";
import { show } from "../../ui/dialog.tsx";
import { Empty } from "../../ui/states.tsx";
import { Card, Chips } from "../../ui/surfaces.tsx";
import { Named, PagedTable } from "../../ui/table.tsx";
import { EndpointForm } from "./form.tsx";

export function AddEndpoint({ app }: { app: App }): ReactNode {
  return (
    can("manage-endpoint") && (
      <Button look="primary" icon={Plus} onClick={() => show(<EndpointForm app={app} />)}>
        Add endpoint
      </Button>
    )
  );
}

function SuccessRate({ app, endpoint }: { app: App; endpoint: string }): ReactNode {
  const totals = useOverview({ app: app.id, endpoint }, "24h", EVERY.seldom).data?.totals;
  return totals && formatShare(totals.delivered, totals.delivered + totals.failed);
}

const PURPOSES = {
  tenant: "An endpoint is a URL that gets each event as a signed POST request.",
  source: "Add an endpoint to forward this source's events to your own service, with retries.",
  alerts: "Add an endpoint to hear when an endpoint is disabled or a delivery becomes a dead letter.",
};

export function EndpointList({ app }: { app: App }): ReactNode {
  const pages = usePages(
    ["endpoints", app.id],
    (query) => apiOf(app).GET("/api/v1/app/{app}/endpoint", { params: { ...inApp(app), query } }),
    EVERY.often,
  );
  return (
    <Card flush>
      <PagedTable
        label="Endpoints"
        pages={pages}
        rowKey={({ id }) => id}
        link={({ id }) => href(endpointPath(app, id))}
        columns={[
          {
            title: "Endpoint",
            main: true,
            cell: (endpoint) => <Named name={nameOf(endpoint)} note={endpoint.description} />,
          },
          {
            title: "Event types",
            width: 320,
            extra: true,
            cell: ({ eventTypes }) =>
              eventTypes ? <Chips names={eventTypes} most={2} /> : <span className="muted">All events</span>,
          },
          { title: "Health", width: 130, cell: (endpoint) => <HealthBadge endpoint={endpoint} /> },
          {
            title: "Success, 24 h",
            width: 120,
            end: true,
            labelled: true,
            cell: ({ id }) => <SuccessRate app={app} endpoint={id} />,
          },
        ]}
        empty={
          <Empty icon={Webhook} title="No endpoints yet">
            {PURPOSES[app.kind]}
          </Empty>
        }
      />
    </Card>
  );
}

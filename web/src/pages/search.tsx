import { SearchX } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { isPortal } from "../api/session.ts";
import type { Schemas } from "../api/types.ts";
import { sentence } from "../lib/format.ts";
import { endpointPath, homeOf, messagePath } from "../lib/paths.ts";
import { href, replace, usePlace } from "../lib/router.ts";
import { HealthBadge, nameOf, StateBadge } from "../parts/status.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Card, Notice } from "../ui/surfaces.tsx";
import { Named, Table } from "../ui/table.tsx";

type Hit = Schemas["SearchHit"];

function linkOf({ app, message, endpoint, rejection }: Hit): string | undefined {
  if (message) return href(messagePath(app, message.id));
  if (rejection) return isPortal() ? undefined : href(`${homeOf(app)}/rejections`);
  return href(endpoint ? endpointPath(app, endpoint.id) : homeOf(app) || "/");
}

function describe({ app, message, endpoint, rejection }: Hit): ReactNode {
  if (message) return <Named name={message.eventType} note={message.id} />;
  if (rejection) return <Named name={rejection.eventType} note={rejection.reason} />;
  return endpoint ? <Named name={nameOf(endpoint)} note={endpoint.id} /> : <Named name={app.name} note={app.id} />;
}

function Results({ id }: { id: string }): ReactNode {
  const found = useApi(["search", id], () => api.GET("/api/v1/search", { params: { query: { id } } }));
  const [first, second] = found.data?.data ?? [];
  const only = first && !second ? linkOf(first) : undefined;
  useEffect(() => {
    if (only) replace(only);
  }, [only]);
  return (
    <>
      {found.data?.done === false && (
        <Notice tone="info">More applications have a message with this id than are shown.</Notice>
      )}
      <Card flush>
        <Loaded query={found}>
          {({ data }) => (
            <Table
              label="Results"
              rows={data}
              rowKey={({ app, message, endpoint, rejection }) => `${app.id} ${(message ?? rejection ?? endpoint)?.id}`}
              link={linkOf}
              columns={[
                { title: "Found", main: true, cell: describe },
                { title: "Kind", width: 120, cell: ({ kind }) => sentence(kind) },
                { title: "Application", cell: ({ app }) => app.name },
                {
                  title: "State",
                  width: 140,
                  cell: ({ message, endpoint }) =>
                    message ? <StateBadge state={message.state} /> : endpoint && <HealthBadge endpoint={endpoint} />,
                },
              ]}
              empty={
                <Empty icon={SearchX} title="Nothing has this id">
                  Search takes a whole id: a message's, your own event id, a provider's or an endpoint's. Messages are
                  deleted after the retention period.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}

export function SearchPage(): ReactNode {
  const { id } = usePlace().query;
  return (
    <Page title="Search" note={id ? <code>{id}</code> : "Paste an id into the search field."}>
      {id && <Results id={id} />}
    </Page>
  );
}

import { BookOpen, Plus, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { useCatalog } from "../../api/lookups.ts";
import { isOperator, isPortal } from "../../api/session.ts";
import type { EventType } from "../../api/types.ts";
import { href, usePlace } from "../../lib/router.ts";
import { TextFilter } from "../../parts/filters.tsx";
import { Button } from "../../ui/button.tsx";
import { show } from "../../ui/dialog.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Badge, Card } from "../../ui/surfaces.tsx";
import { Table } from "../../ui/table.tsx";
import { EventTypeForm, ImportForm } from "./forms.tsx";

export function TypeBadge({ type }: { type: EventType }): ReactNode {
  if (type.archived) return <Badge>Archived</Badge>;
  return type.deprecated && <Badge tone="warn">Deprecated</Badge>;
}

export function CatalogPage(): ReactNode {
  const catalog = useCatalog();
  const search = usePlace().query.search?.toLowerCase() ?? "";
  const isShown = ({ name, description, archived }: EventType): boolean =>
    !(archived && isPortal()) && `${name} ${description}`.toLowerCase().includes(search);
  const actions = isOperator() && (
    <>
      <Button icon={Upload} onClick={() => show(<ImportForm />)}>
        Import OpenAPI
      </Button>
      <Button look="primary" icon={Plus} onClick={() => show(<EventTypeForm />)}>
        Add event type
      </Button>
    </>
  );
  return (
    <Page
      title="Event catalog"
      note="The events that an endpoint can subscribe to, with their schemas and examples."
      actions={actions}
    >
      <div className="filters">
        <TextFilter name="search" label="Find an event type" />
      </div>
      <Card flush>
        <Loaded query={catalog}>
          {(types) => (
            <Table
              label="Event types"
              rows={types.filter(isShown)}
              rowKey={({ name }) => name}
              link={({ name }) => href(`/catalog/${name}`)}
              columns={[
                {
                  title: "Name",
                  main: true,
                  width: 300,
                  cell: (type) => (
                    <span className="row">
                      {type.name}
                      <TypeBadge type={type} />
                    </span>
                  ),
                },
                { title: "Description", cell: ({ description }) => <span className="clip muted">{description}</span> },
                types.some(({ groupName }) => groupName) && {
                  title: "Group",
                  width: 160,
                  extra: true,
                  cell: ({ groupName }) => groupName,
                },
              ]}
              empty={
                <Empty icon={BookOpen} title={search ? "No event type matches" : "No event types yet"}>
                  {!search &&
                    "Messages of any type are delivered without one. A listed type gets a description, a checked schema and a test event."}
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

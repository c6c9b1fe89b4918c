import { Braces, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { isOperator } from "../../api/session.ts";
import type { EventType } from "../../api/types.ts";
import { pretty } from "../../lib/json.ts";
import { href, setQuery, usePlace } from "../../lib/router.ts";
import { FieldTable, fieldsOf, type JsonSchema } from "../../parts/schema.tsx";
import { Button, Segments } from "../../ui/button.tsx";
import { Code } from "../../ui/code.tsx";
import { show } from "../../ui/dialog.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Card, Chips, Facts } from "../../ui/surfaces.tsx";
import { When } from "../../ui/time.tsx";
import { TypeBadge } from "./catalog.tsx";
import { EventTypeForm } from "./forms.tsx";

const PAYLOAD_KINDS = {
  event: "Tells what happened",
  snapshot: "Holds the resource's whole state",
  pointer: "Only says what to fetch",
};

function EventTypeView({ type }: { type: EventType }): ReactNode {
  const versions = Object.keys(type.schemas ?? {});
  const asked = usePlace().query.version;
  const version = versions.find((one) => one === asked) ?? versions.at(-1);
  const schema = version === undefined ? undefined : (type.schemas?.[version] as JsonSchema);
  const examples: string[] = Array.isArray(schema?.examples) ? [...new Set(schema.examples.map(pretty))] : [];
  const actions = (
    <>
      <a className="button" href={href("/messages", { type: type.name })}>
        View messages
      </a>
      {isOperator() && (
        <Button icon={Pencil} onClick={() => show(<EventTypeForm type={type} />)}>
          Edit
        </Button>
      )}
    </>
  );
  const picker = version !== undefined && (
    <>
      <span className="muted small">Version</span>
      <Segments
        label="Schema version"
        options={versions}
        value={version}
        onChange={(version) => setQuery({ version })}
      />
    </>
  );
  return (
    <Page
      title={type.name}
      badge={<TypeBadge type={type} />}
      note={type.description}
      crumbs={[["/catalog", "Event catalog"]]}
      actions={actions}
    >
      <div className="split">
        <div className="stack">
          <Card flush title="Fields" actions={picker}>
            <FieldTable
              label="Field"
              fields={schema ? fieldsOf(schema) : []}
              empty={
                <Empty icon={Braces} title={schema ? "The schema names no fields" : "No schema"}>
                  {!schema && "A payload of any shape is accepted."}
                </Empty>
              }
            />
          </Card>
          {schema && (
            <Card title="JSON Schema">
              <Code text={pretty(schema)} what="schema" />
            </Card>
          )}
        </div>
        <div className="stack">
          {examples.length > 0 && (
            <Card title={examples.length > 1 ? "Examples" : "Example"}>
              {examples.map((text) => (
                <Code key={text} text={text} what="example" />
              ))}
            </Card>
          )}
          <Card title="Details">
            <Facts
              facts={{
                Payload: PAYLOAD_KINDS[type.payloadKind],
                Group: type.groupName,
                "Masked fields": type.sensitiveFields.length > 0 && <Chips names={type.sensitiveFields} />,
                "Feature flags": type.featureFlags?.length && <Chips names={type.featureFlags} />,
                Updated: <When date={type.updatedAt} />,
              }}
            />
          </Card>
        </div>
      </div>
    </Page>
  );
}

export function EventTypePage({ name }: { name: string }): ReactNode {
  const type = useApi(["event-type", name], () => api.GET("/api/v1/event-type/{name}", { params: { path: { name } } }));
  return <Loaded query={type}>{(data) => <EventTypeView type={data} />}</Loaded>;
}

import { Download, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, BASE_URL, ok } from "../api/client.ts";
import { useLoad } from "../api/queries.ts";
import { sentence } from "../lib/format.ts";
import { usePlace } from "../lib/router.ts";
import { apiCurl } from "../lib/shell.ts";
import { TextFilter } from "../parts/filters.tsx";
import { describeField, FieldTable, fieldsOf, type JsonSchema, type SchemaField } from "../parts/schema.tsx";
import { Code } from "../ui/code.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Badge, Card, type Tone } from "../ui/surfaces.tsx";

interface Content {
  content?: Record<string, { schema?: JsonSchema }>;
}

interface Operation {
  summary: string;
  tags: string[];
  parameters?: Array<{ name: string; in: string; required?: boolean; description?: string; schema: JsonSchema }>;
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
}

type Placed = Operation & { method: string; path: string };

const METHOD_TONES: Record<string, Tone> = { GET: "info", POST: "good", DELETE: "bad" };
const WORDS: Record<string, string> = { ingest: "sources:", operationalWebhook: "alerts:" };

function titleOf(tag: string): string {
  const words = tag
    .split(".")
    .map((part) => WORDS[part] ?? part.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  return sentence(words.join(" ").replace(/:$/, ""));
}

function OperationBody({ operation, spec }: { operation: Placed; spec: OpenApi }): ReactNode {
  const { method, path, parameters = [], requestBody, responses } = operation;
  const fieldsIn = (part: Content | undefined): SchemaField[] =>
    fieldsOf(part?.content?.["application/json"]?.schema ?? {}, spec);
  const [status, answer] = Object.entries(responses)[0] ?? [];
  const body = fieldsIn(requestBody);
  const needed = body.filter(({ path, required }) => required && !path.includes(".")).map(({ path }) => [path, "…"]);
  const tables = {
    "Query parameter": parameters
      .filter((one) => one.in === "query")
      .map(({ name, schema, description, required = false }) =>
        describeField(name, { description, ...schema }, required),
      ),
    "Body field": body,
    [`Answer field (${status})`]: fieldsIn(answer),
  };
  return (
    <div className="stack">
      <Code
        raw
        what="command"
        text={apiCurl(method, BASE_URL + path, requestBody && JSON.stringify(Object.fromEntries(needed)))}
      />
      {Object.entries(tables).map(
        ([label, fields]) =>
          fields.length > 0 && (
            <Card key={label} flush>
              <FieldTable label={label} fields={fields} />
            </Card>
          ),
      )}
    </div>
  );
}

function OperationRow({ operation, spec }: { operation: Placed; spec: OpenApi }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details className="operation" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <Badge tone={METHOD_TONES[operation.method] ?? "warn"}>{operation.method}</Badge>
          <code className="wrap">{operation.path}</code>
          <span className="muted small">{operation.summary}</span>
        </summary>
        {open && <OperationBody operation={operation} spec={spec} />}
      </details>
    </li>
  );
}

function Operations({ spec }: { spec: OpenApi }): ReactNode {
  const search = usePlace().query.search?.toLowerCase() ?? "";
  const operations = Object.entries(spec.paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    )
    .filter(({ method, path, summary }) => `${method} ${path} ${summary}`.toLowerCase().includes(search));
  if (operations.length === 0)
    return (
      <Card flush>
        <Empty icon={SearchX} title="No route matches" />
      </Card>
    );
  return [...new Set(operations.map(({ tags }) => tags[0] ?? ""))].map((tag) => (
    <Card key={tag} flush title={titleOf(tag) || "Other"}>
      <ul className="list">
        {operations
          .filter(({ tags }) => (tags[0] ?? "") === tag)
          .map((operation) => (
            <OperationRow key={operation.method + operation.path} operation={operation} spec={spec} />
          ))}
      </ul>
    </Card>
  ));
}

export function ReferencePage(): ReactNode {
  const spec = useLoad(
    ["openapi"],
    async (): Promise<OpenApi> => JSON.parse(await ok(api.GET("/api/v1/openapi.json", { parseAs: "text" }))),
  );
  return (
    <Page
      title="API reference"
      note="Svix's API, with more fields and routes in its style. The official Svix SDKs speak it."
      actions={
        <a className="button" href={`${BASE_URL}/api/v1/openapi.json`} download>
          <Download />
          OpenAPI file
        </a>
      }
    >
      <div className="filters">
        <TextFilter name="search" label="Find a route" />
      </div>
      <Loaded query={spec}>{(data) => <Operations spec={data} />}</Loaded>
    </Page>
  );
}

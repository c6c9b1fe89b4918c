import type { ReactNode } from "react";
import { Marked } from "../ui/code.tsx";
import { Table } from "../ui/table.tsx";

/** The parts of a JSON Schema that are shown. Users write these, so no value is trusted to have its proper type. */
export interface JsonSchema {
  $ref?: unknown;
  type?: unknown;
  format?: unknown;
  enum?: unknown;
  description?: unknown;
  required?: unknown;
  examples?: unknown;
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

export interface SchemaField {
  path: string;
  type: string;
  required: boolean;
  description: string;
}

const DEEPEST = 3;
const MOST_FIELDS = 300;

function resolve(schema: JsonSchema, root: object): JsonSchema {
  const [only, ...others] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (only && others.length === 0) return resolve(only, root);
  if (typeof schema.$ref !== "string" || !schema.$ref.startsWith("#/")) return schema;
  const names = schema.$ref.slice(2).split("/");
  return {
    ...names.reduce<object | undefined>((node, name) => node && Reflect.get(Object(node), name), root),
    ...schema,
  };
}

export function describeField(path: string, schema: JsonSchema, required: boolean): SchemaField {
  const type = [schema.type ?? "any"].flat().join(" or ") + (schema.format ? ` (${schema.format})` : "");
  const choices =
    Array.isArray(schema.enum) && `One of ${schema.enum.map((value) => JSON.stringify(value)).join(", ")}`;
  return { path, type, required, description: [schema.description, choices].filter(Boolean).join(". ") };
}

/** Flattens nested properties into dotted paths. `root` is what references point into. */
export function fieldsOf(schema: JsonSchema, root: object = schema): SchemaField[] {
  const fields: SchemaField[] = [];
  const visit = (node: JsonSchema, prefix: string, depth: number): void => {
    for (const [name, given] of Object.entries(node.properties ?? {})) {
      if (fields.length >= MOST_FIELDS) return;
      const child = resolve(given, root);
      fields.push(describeField(prefix + name, child, Array.isArray(node.required) && node.required.includes(name)));
      if (depth === DEEPEST) continue;
      if (child.items) visit(resolve(child.items, root), `${prefix}${name}[].`, depth + 1);
      else visit(child, `${prefix}${name}.`, depth + 1);
    }
  };
  visit(resolve(schema, root), "", 1);
  return fields;
}

export function FieldTable({
  label,
  fields,
  empty,
}: {
  label: string;
  fields: SchemaField[];
  empty?: ReactNode;
}): ReactNode {
  return (
    <Table
      label={label}
      rows={fields}
      rowKey={({ path }) => path}
      empty={empty}
      columns={[
        {
          title: label,
          main: true,
          cell: ({ path, required }) => (
            <>
              <code>{path}</code> {required && <span className="note">required</span>}
            </>
          ),
        },
        { title: "Type", width: 150, cell: ({ type }) => <span className="muted">{type}</span> },
        { title: "Description", cell: ({ description }) => description && <Marked text={description} /> },
      ]}
    />
  );
}

import { canonical } from "./json.ts";
import type { NormalSchema, Schema, SchemaObject } from "./normalize.ts";

const MAX_VARIANTS = 512;

/** A `number` is an integer or a fraction, which makes narrowing to `integer` a plain subset. */
export const ALL_TYPES = ["object", "array", "string", "integer", "fraction", "boolean", "null"];

/** One form that a value may take, with references and combinators worked out. Each list of schemas holds together. */
export interface Variant {
  types: string[];
  required: Set<string>;
  fields: Map<string, Schema[]>;
  /** Schemas of array items and map values, by how a path spells them: `[]`, `[0]`, `.*`. */
  members: Map<string, Schema[]>;
  /** The only value allowed, as text. */
  constant: string | undefined;
}

export function variantsOf(schemas: Schema[], definitions: NormalSchema["definitions"]): Variant[] {
  function ofAll(parts: Schema[]): SchemaObject[][] {
    return parts.map(ofOne).reduce(combine, [[]]);
  }

  function ofOne(schema: Schema): SchemaObject[][] {
    if (typeof schema === "boolean") return schema ? [[]] : [];
    if (schema.orNull) return [[{ type: "null" }], ...ofOne(schema.else ?? true)];
    const { $ref = "", allOf = [], anyOf = [true], oneOf = [true] } = schema;
    const branches = schema.if === undefined ? [true] : [schema.then ?? true, schema.else ?? true];
    const choices = [anyOf, oneOf, branches].map((options) => options.flatMap(ofOne));
    return [ofAll([definitions.get($ref) ?? true, ...allOf]), ...choices].reduce(combine, [[schema]]);
  }

  return ofAll(schemas)
    .map(merge)
    .filter(({ types }) => types.length > 0);
}

function combine(left: SchemaObject[][], right: SchemaObject[][]): SchemaObject[][] {
  if (left.length * right.length > MAX_VARIANTS) throw new RangeError("Too many variants");
  return left.flatMap((first) => right.map((second) => [...first, ...second]));
}

function merge(parts: SchemaObject[]): Variant {
  const fields = new Map<string, Schema[]>();
  const members = new Map<string, Schema[]>();
  let types = ALL_TYPES;
  let constant: string | undefined;
  for (const part of parts) {
    const values = "const" in part ? [part.const] : part.enum;
    const named =
      part.type && [part.type].flat().flatMap((type) => (type === "number" ? ["integer", "fraction"] : type));
    const allowed = named ?? values?.map(typeOf) ?? ALL_TYPES;
    types = types.filter((type) => allowed.includes(type));
    if (values?.length === 1) constant = canonical(values[0]);
    for (const [name, schema] of Object.entries(part.properties ?? {})) add(fields, name, schema);
    for (const [pattern, schema] of Object.entries(part.patternProperties ?? {})) add(members, `./${pattern}/`, schema);
    for (const [index, schema] of (part.prefixItems ?? []).entries()) add(members, `[${index}]`, schema);
    if (typeof part.items === "object") add(members, "[]", part.items);
    if (typeof part.additionalProperties === "object") add(members, ".*", part.additionalProperties);
  }
  for (const [name, schemas] of fields) if (schemas.includes(false)) fields.delete(name);
  return { types, required: new Set(parts.flatMap(({ required = [] }) => required)), fields, members, constant };
}

function add(map: Map<string, Schema[]>, key: string, schema: Schema): void {
  map.set(key, [...(map.get(key) ?? []), schema]);
}

function typeOf(value: unknown): string {
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "fraction";
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

import { invalid } from "../../model/errors.ts";
import { checkSize, isObject, type JsonObject } from "./json.ts";
import { type Located, References } from "./references.ts";
import { mapSubschemas } from "./subschemas.ts";

export const MAX_SCHEMA_LENGTH = 512 * 1024;
export const MAX_SCHEMA_DEPTH = 64;
const MAX_SUBSCHEMAS = 5_000;
/** Subschemas that one value may be put to, once references are followed. */
const MAX_EXPANSION = 20_000;

export type Schema = boolean | SchemaObject;

export interface SchemaObject extends JsonObject {
  /** Always a key of `definitions`. */
  $ref?: string;
  /** Marks the wrapper that lets `null` past the schema in `else`. */
  orNull?: true;
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  dependentSchemas?: Record<string, Schema>;
  dependencies?: Record<string, Schema | string[]>;
  prefixItems?: Schema[];
  items?: Schema;
  contains?: Schema;
}

export interface NormalSchema {
  root: Schema;
  definitions: Map<string, Schema>;
}

const ASSERTIONS = `type enum const required dependentRequired format pattern minLength maxLength multipleOf
  minimum maximum exclusiveMinimum exclusiveMaximum minItems maxItems uniqueItems minContains maxContains
  minProperties maxProperties`.split(/\s+/);
const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];

/**
 * Rewrites a schema of any draft, or of OpenAPI, in plain 2020-12: only keywords that decide validity, no ids, and
 * every reference pointing into one flat list. `inspect` sees each subschema with its place in the original.
 */
export function normalize(
  schema: unknown,
  loc: string[],
  inspect?: (subschema: SchemaObject, loc: string[]) => void,
): NormalSchema {
  checkSize(schema, loc, MAX_SCHEMA_LENGTH, MAX_SCHEMA_DEPTH);
  const references = new References(schema, loc);
  const targets = new Map<unknown, Located & { name: string }>();
  let count = 0;

  function nameOf(target: Located): string {
    const named = targets.get(target.schema) ?? { ...target, name: `#/$defs/${targets.size}` };
    targets.set(target.schema, named);
    return named.name;
  }

  function convert(source: unknown, at: string[], inherited: string): Schema {
    if (++count > MAX_SUBSCHEMAS) throw invalid(loc, `has more than ${MAX_SUBSCHEMAS} subschemas`);
    if (typeof source === "boolean") return source;
    if (!isObject(source)) throw invalid(at, "must be a JSON Schema: an object, true or false");
    const base = references.baseOf(source, inherited);
    const applied = { ...source, $defs: undefined, definitions: undefined };
    const node: SchemaObject = mapSubschemas(applied, at, (child, childAt) => convert(child, childAt, base));
    for (const keyword of ASSERTIONS) if (source[keyword] !== undefined) node[keyword] = source[keyword];
    for (const keyword of REFERENCES.filter((name) => source[name] !== undefined)) {
      const $ref = nameOf(references.resolve(source[keyword], base, [...at, keyword]));
      if (node.$ref === undefined) node.$ref = $ref;
      else node.allOf = [...(node.allOf ?? []), { $ref }];
    }
    modernize(node);
    inspect?.(node, at);
    return source.nullable === true ? { orNull: true, if: { type: "null" }, else: node } : node;
  }

  const root = convert(schema, loc, references.root.base);
  const definitions = new Map<string, Schema>();
  // Converting a target may add more targets, which this loop then reaches.
  for (const target of targets.values()) definitions.set(target.name, convert(target.schema, target.loc, target.base));
  checkExpansion({ root, definitions }, loc);
  return { root, definitions };
}

function modernize(node: SchemaObject): void {
  if (Array.isArray(node.items)) {
    const tuple: Schema[] = node.items;
    node.prefixItems = tuple.length > 0 ? tuple : undefined;
    node.items = node.additionalItems as Schema | undefined;
  }
  delete node.additionalItems;
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof node[exclusive] === "boolean") node[exclusive] = node[exclusive] ? node[bound] : undefined;
  }
}

/** Refuses references that loop, or multiply, without ever moving on to a part of the value. */
function checkExpansion({ root, definitions }: NormalSchema, loc: string[]): void {
  const sizes = new Map<Schema, number | "open">();
  function sizeOf(node: Schema | string[] | undefined, depth: number): number {
    if (typeof node !== "object" || Array.isArray(node)) return 0;
    const known = sizes.get(node);
    if (known === "open") throw invalid(loc, "has a $ref that leads back to itself without entering a field or item");
    if (known !== undefined) return known;
    if (depth > MAX_SCHEMA_DEPTH * 2) throw invalid(loc, "has too long a chain of $ref");
    sizes.set(node, "open");
    const { allOf = [], anyOf = [], oneOf = [], dependentSchemas = {}, dependencies = {} } = node;
    const parts = [definitions.get(node.$ref ?? ""), node.not, node.if, node.then, node.else, ...allOf, ...anyOf];
    const dependent = [...Object.values(dependentSchemas), ...Object.values(dependencies)];
    const size = [...parts, ...oneOf, ...dependent].reduce((sum, part) => sum + sizeOf(part, depth + 1), 1);
    if (size > MAX_EXPANSION) throw invalid(loc, `expands through $ref to more than ${MAX_EXPANSION} subschemas`);
    sizes.set(node, size);
    return size;
  }
  for (const node of [root, ...definitions.values()]) sizeOf(node, 0);
}

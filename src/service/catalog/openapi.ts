import { unescape as percentDecode } from "node:querystring";
import { badRequest, invalid } from "../../model/errors.ts";
import { isName } from "../../model/names.ts";
import { MAX_DOCUMENT_LENGTH, parseJsonOrYaml } from "./document.ts";
import { checkSize, childOf, isObject, type JsonObject, pointerKeys } from "./json.ts";
import { MAX_SCHEMA_DEPTH, MAX_SCHEMA_LENGTH } from "./normalize.ts";
import { mapSubschemas } from "./subschemas.ts";

const MAX_IMPORTED_TYPES = 2_000;
/** Every schema carries its own copy of the components that it uses. */
const MAX_IMPORTED_LENGTH = 32 * 1024 * 1024;
const METHODS = ["post", "put", "patch", "get", "delete"];

export interface ImportedEventType {
  name: string;
  description: string;
  deprecated: boolean;
  schemas?: Record<string, unknown>;
  groupName?: string;
  featureFlags?: string[];
}

/** One event type per entry of `webhooks` or `x-webhooks`. Its request body becomes schema version 1. */
export function eventTypesFromOpenApi(input: { spec?: unknown; specRaw?: string }): ImportedEventType[] {
  const { spec, specRaw } = input;
  const isText = typeof specRaw === "string";
  if (isText === (spec !== undefined && spec !== null)) throw badRequest("Give exactly one of spec and specRaw");
  const loc = ["body", isText ? "specRaw" : "spec"];
  const document = isText ? parseJsonOrYaml(specRaw, loc) : spec;
  if (!isObject(document)) throw invalid(loc, "must be an OpenAPI document");
  checkSize(document, loc, MAX_DOCUMENT_LENGTH, MAX_SCHEMA_DEPTH * 2);

  const webhooks = ["webhooks", "x-webhooks"].flatMap((section) => {
    const entries = Object.entries(isObject(document[section]) ? document[section] : {});
    return entries.map(([key, item]) => ({ key, item, at: [...loc, section, key] }));
  });
  if (webhooks.length === 0) throw invalid(loc, "has nothing under a top-level webhooks or x-webhooks");
  if (webhooks.length > MAX_IMPORTED_TYPES) throw invalid(loc, `has more than ${MAX_IMPORTED_TYPES} webhooks`);

  const types = new Map<string, ImportedEventType>();
  let length = 0;
  for (const { key, item, at } of webhooks) {
    const type = eventTypeOf(document, key, item, at);
    if (types.has(type.name)) throw invalid(at, `defines the event type "${type.name}" a second time`);
    types.set(type.name, type);
    length += checkSize(type.schemas?.["1"], at, MAX_SCHEMA_LENGTH, MAX_SCHEMA_DEPTH);
    if (length > MAX_IMPORTED_LENGTH) throw invalid(loc, "has more than 32 MiB of schemas: import it in parts");
  }
  return [...types.values()];
}

function eventTypeOf(document: JsonObject, key: string, item: unknown, loc: string[]): ImportedEventType {
  const path = follow(document, item, loc);
  const operation = METHODS.map((method) => childOf(path, method)).find(isObject);
  if (operation === undefined) throw invalid(loc, "has no post operation");
  const read = (field: string): unknown => operation[field] ?? childOf(path, field) ?? undefined;
  const name = [key.trim(), operation.operationId].find(isName);
  if (name === undefined) throw invalid(loc, "needs a name or operationId of only letters, digits, '.', '_' and '-'");
  const description = [read("description"), read("summary")].find((text) => typeof text === "string");
  const type: ImportedEventType = { name, description: description ?? "", deprecated: operation.deprecated === true };

  const schema = bodySchema(document, follow(document, operation.requestBody, loc), loc);
  if (schema !== undefined) type.schemas = { "1": schema };
  const group = read("x-svix-group-name");
  if (group !== undefined) type.groupName = checkName(group, [...loc, "x-svix-group-name"]);
  const flags = [read("x-svix-feature-flags") ?? read("x-svix-feature-flag") ?? []].flat();
  if (flags.length > 0) type.featureFlags = flags.map((flag) => checkName(flag, [...loc, "x-svix-feature-flags"]));
  return type;
}

function bodySchema(document: JsonObject, body: unknown, loc: string[]): JsonObject | undefined {
  const content = childOf(body, "content");
  if (!isObject(content)) return undefined;
  const json = Object.keys(content).find((type) => /^application\/(?:[\w.-]+\+)?json\b/i.test(type));
  const media = content["application/json"] ?? content[json ?? "*/*"];
  if (!isObject(media)) return undefined;
  const root = follow(document, media.schema, loc, (schema) => Object.keys(schema).length === 1);
  const schema = isObject(root) ? withComponents(document, root, loc) : undefined;
  const named = Object.values(isObject(media.examples) ? media.examples : {});
  const examples = [
    media.example,
    ...named.map((example) => childOf(follow(document, example, loc), "value")),
    ...(Array.isArray(schema?.examples) ? schema.examples : []),
    schema?.example,
  ].filter((example) => example !== undefined);
  return examples.length > 0 ? { ...schema, examples } : schema;
}

/** Copies what the schema refers to into its `definitions`, so that it stands alone. */
function withComponents(document: JsonObject, root: JsonObject, loc: string[]): JsonObject {
  const names = new Map<string, string>();
  const taken = new Set(Object.keys(isObject(root.definitions) ? root.definitions : {}));

  function localRef(ref: string): string {
    // Generators often embed a complete schema, whose references are to its own parts.
    if (ref === "#" || (lookUp(document, ref) === undefined && lookUp(root, ref) !== undefined)) return ref;
    let name = names.get(ref);
    if (name === undefined) {
      name = ref.slice(ref.lastIndexOf("/") + 1).replace(/[^\w.-]/g, "_");
      while (taken.has(name)) name += `_${names.size}`;
      taken.add(name);
      names.set(ref, name);
    }
    return `#/definitions/${name}`;
  }

  function copy(schema: unknown, at: string[]): unknown {
    if (!isObject(schema)) return schema;
    // An `$id` would change what the rewritten references are relative to.
    const { $id: _id, ...copied } = { ...schema, ...mapSubschemas(schema, at, copy) };
    return typeof schema.$ref === "string" ? { ...copied, $ref: localRef(schema.$ref) } : copied;
  }

  const schema = copy(root, loc) as JsonObject;
  const definitions = Object.entries(isObject(schema.definitions) ? schema.definitions : {});
  // Copying a component may name more components, which this loop then reaches.
  for (const [ref, name] of names) definitions.push([name, copy(target(document, ref, loc), [...loc, name])]);
  return definitions.length > 0 ? { ...schema, definitions: Object.fromEntries(definitions) } : schema;
}

function follow(document: JsonObject, start: unknown, loc: string[], when?: (value: JsonObject) => boolean): unknown {
  let value = start;
  for (let hops = 0; isObject(value) && typeof value.$ref === "string" && (when?.(value) ?? true); hops++) {
    if (hops === MAX_SCHEMA_DEPTH) throw invalid(loc, `has a $ref that leads back to itself: ${value.$ref}`);
    value = target(document, value.$ref, loc);
  }
  return value;
}

function target(document: JsonObject, ref: string, loc: string[]): unknown {
  const found = lookUp(document, ref);
  if (found !== undefined) return found;
  throw invalid(
    loc,
    `refers to ${JSON.stringify(ref.slice(0, 256))}, which is not in this document; nothing is fetched`,
  );
}

function lookUp(document: JsonObject, ref: string): unknown {
  return ref.startsWith("#/") ? pointerKeys(percentDecode(ref)).reduce(childOf, document) : undefined;
}

function checkName(value: unknown, loc: string[]): string {
  if (isName(value)) return value;
  throw invalid(loc, "must be 1 to 256 letters, digits, '.', '_' or '-'");
}

import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { type HookwrightError, invalid } from "../../model/errors.ts";
import { childOf, pointerKeys } from "./json.ts";
import { type NormalSchema, normalize, type SchemaObject } from "./normalize.ts";
import { createValidator, linearPattern } from "./validator.ts";

const MAX_PATTERN_LENGTH = 1_024;
/** References followed for one value. Recursive alternatives can need exponentially many, whatever the schema's size. */
const MAX_REFERENCE_STEPS = 1_000_000;

const ASSERTIONS_META_SCHEMA = "https://json-schema.org/draft/2020-12/meta/validation";
const metaSchemas = new Ajv2020({ validateSchema: false });

/** Throws for a bad schema. The check that it returns throws for a bad value, with the path of the field at fault. */
export function compileSchema(schema: unknown, loc: string[]): (value: unknown, loc: string[]) => void {
  const searches: SchemaObject[] = [];
  const normal = normalize(schema, loc, (node, at) => {
    checkSubschema(node, at);
    if (node.contains !== undefined) searches.push(node);
  });
  // In `contains`, Ajv would copy its list of errors for every item that fails a `$ref`. So that is checked apart.
  for (const node of searches) {
    const name = `#/$defs/${normal.definitions.size}`;
    normal.definitions.set(name, node.contains ?? true);
    node.contains = { matches: name };
  }
  let steps = 0;
  const validate = compile(normal, loc, () => {
    if (++steps > MAX_REFERENCE_STEPS) throw new RangeError("Too many steps");
    return true;
  });
  return (value, valueLoc) => {
    steps = 0;
    try {
      if (validate(value)) return;
    } catch (error) {
      throw error instanceof RangeError ? invalid(valueLoc, "is too complex to check against its schema") : error;
    }
    throw refusal(validate, value, valueLoc);
  };
}

function compile({ root, definitions }: NormalSchema, loc: string[], step: () => boolean): ValidateFunction {
  const ajv = createValidator().addKeyword({ keyword: "step", validate: step, schema: false, errors: false });
  const matches = (name: string, item: unknown): boolean => ajv.getSchema(name)?.(item) === true;
  ajv.addKeyword({ keyword: "matches", validate: matches, errors: false });
  const counted = [...definitions.values()].map((definition) => ({ allOf: [{ step: true }, definition] }));
  try {
    return ajv.compile({ allOf: [root], $defs: { ...counted } });
  } catch (error) {
    if (error instanceof RangeError)
      throw invalid(loc, "has too many fields in one object, or too long a chain of $ref");
    throw invalid(loc, `is not a valid JSON Schema: ${(error as Error).message}`);
  }
}

function checkSubschema(node: SchemaObject, loc: string[]): void {
  const assertions = metaSchemas.getSchema(ASSERTIONS_META_SCHEMA) as ValidateFunction;
  if (!assertions(node)) throw refusal(assertions, node, loc);
  for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
    if (node[keyword]?.length === 0) throw invalid([...loc, keyword], "must not be empty");
  }
  if (typeof node.pattern === "string") checkPattern(node.pattern, [...loc, "pattern"]);
  for (const pattern of Object.keys(node.patternProperties ?? {})) checkPattern(pattern, [...loc, "patternProperties"]);
}

function checkPattern(pattern: string, loc: string[]): void {
  if (pattern.length > MAX_PATTERN_LENGTH) throw invalid(loc, `must be at most ${MAX_PATTERN_LENGTH} characters`);
  try {
    linearPattern(pattern);
  } catch (error) {
    throw invalid(loc, `must be an RE2 pattern, without lookaround or backreferences (${(error as Error).message})`);
  }
}

/** Of the alternatives that failed, the one that got furthest into the value is most likely the one that was meant. */
function refusal(validate: ValidateFunction, value: unknown, loc: string[]): HookwrightError {
  const faults = (validate.errors ?? [])
    .filter(({ keyword }) => keyword !== "matches")
    .slice(-1_000)
    .map(faultOf);
  validate.errors = null;
  const { keys, message } = faults.reduce((best, fault) => (fault.rank > best.rank ? fault : best));
  let parent = value;
  const path = keys.map((key) => {
    const shown = Array.isArray(parent) ? `[${key}]` : key.slice(0, 256);
    parent = childOf(parent, key);
    return shown;
  });
  return invalid([...loc, ...path], message);
}

function faultOf(error: ErrorObject): { keys: string[]; message: string; rank: number } {
  const { keyword, params, message = "is not valid" } = error;
  const keys = pointerKeys(error.instancePath);
  // A wrong constant usually means only that this alternative was not the one meant.
  const rank = keys.length - (keyword === "const" ? 0.75 : 0);
  if (keyword === "required")
    return { keys: [...keys, params.missingProperty], message: "is required", rank: rank + 0.5 };
  const extra: string | undefined = params.additionalProperty ?? params.unevaluatedProperty ?? error.propertyName;
  if (extra !== undefined) return { keys: [...keys, extra], message: "is not an allowed field", rank: rank + 0.5 };
  if (keyword === "false schema") return { keys, message: "is not allowed", rank };
  if (keyword === "type") return { keys, message: `must be ${[params.type].flat().join(" or ")}`, rank };
  if (keyword === "enum" && params.allowedValues)
    return { keys, message: `must be one of ${params.allowedValues}`, rank };
  return { keys, message, rank: params.passingSchemas ? Number.POSITIVE_INFINITY : rank };
}

import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import type { Static, TSchema } from "typebox";
import { parseDate } from "../model/dates.ts";
import { invalid } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { parseDuration } from "../model/units.ts";
import { pointerKeys } from "./catalog/json.ts";

let ajv: Ajv | undefined;
const validators = new WeakMap<TSchema, ValidateFunction>();

function compile(schema: TSchema): ValidateFunction {
  ajv ??= new Ajv({
    strict: false,
    verbose: true,
    meta: false,
    validateSchema: false,
    formats: {
      "date-time": (text: string) => parseDate(text) !== undefined,
      "duration-text": (text: string) => parseDuration(text) !== undefined,
    },
  });
  const validator = ajv.compile(schema);
  validators.set(schema, validator);
  return validator;
}

function explain({ keyword, params, message, parentSchema }: ErrorObject): string {
  const expected = parentSchema?.["x-expected"];
  if (keyword === "required") return "is required";
  if (keyword === "additionalProperties") return `is not one of ${Object.keys(parentSchema?.properties).join(", ")}`;
  if (keyword === "enum")
    return `must be one of ${params.allowedValues.filter((value: unknown) => value !== null).join(", ")}`;
  if (expected) return `must be ${expected}`;
  return keyword === "type" ? `must be of type ${[params.type].flat().join(" or ")}` : (message ?? "is invalid");
}

function refusal(error: ErrorObject, root: string[]): Error {
  const loc = pointerKeys(error.instancePath).map((key) => (/^\d+$/.test(key) ? `[${key}]` : key));
  const field = error.params.missingProperty ?? error.params.additionalProperty;
  return invalid([...root, ...loc, ...(field ? [field] : [])], explain(error));
}

function withDatesAsText(value: object): object {
  const asText = (field: unknown): unknown => (field instanceof Date ? (field.toJSON() ?? "Invalid Date") : field);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, asText(field)]));
}

/** The one check of input, for the API and the library alike. */
export function validate<Schema extends TSchema>(schema: Schema, value: unknown, root = ["body"]): Static<Schema> {
  const validator = validators.get(schema) ?? compile(schema);
  if (validator(value)) return value as Static<Schema>;
  // Only the library passes a Date, so the common case pays nothing for them.
  if (validator.errors?.[0]?.data instanceof Date && validator(withDatesAsText(value as object)))
    return value as Static<Schema>;
  throw refusal(validator.errors?.[0] as ErrorObject, root);
}

export function validateQuery<Schema extends TSchema>(schema: Schema, value: unknown): Static<Schema> {
  return validate(schema, value, ["query"]);
}

export function checkedMetadata(metadata: Record<string, string> | null | undefined): Record<string, string> {
  if (Buffer.byteLength(JSON.stringify(metadata ?? {})) <= LIMITS.metadataBytes) return metadata ?? {};
  throw invalid(["body", "metadata"], `must be at most ${LIMITS.metadataBytes} bytes as JSON`);
}

/** Of a field that Svix has renamed: a value under either name wins over a null under the other. */
export function either<T>(current: T, older: T): T {
  return current ?? (older === undefined ? current : older);
}

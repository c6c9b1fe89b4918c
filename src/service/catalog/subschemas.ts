import { invalid } from "../../model/errors.ts";
import { isObject, type JsonObject } from "./json.ts";

const ONE = `not if then else items additionalItems unevaluatedItems contains
  additionalProperties unevaluatedProperties propertyNames`.split(/\s+/);
const LIST = ["allOf", "anyOf", "oneOf", "prefixItems"];
const BY_NAME = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];

/** The keywords of `schema` that hold schemas, with each of those replaced. Examples and other data are not touched. */
export function mapSubschemas(
  schema: JsonObject,
  loc: string[],
  replace: (subschema: unknown, loc: string[]) => unknown,
): JsonObject {
  const mapped: JsonObject = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (value === undefined) continue;
    const at = [...loc, keyword];
    if (LIST.includes(keyword) || (keyword === "items" && Array.isArray(value))) {
      if (!Array.isArray(value)) throw invalid(at, "must be a list of schemas");
      mapped[keyword] = value.map((item, index) => replace(item, [...at, `[${index}]`]));
    } else if (ONE.includes(keyword)) {
      mapped[keyword] = replace(value, at);
    } else if (BY_NAME.includes(keyword)) {
      if (!isObject(value)) throw invalid(at, "must be an object of schemas");
      const entries = Object.entries(value).map(([name, item]) => {
        const listsNames = keyword === "dependencies" && Array.isArray(item);
        return [name, listsNames ? item : replace(item, [...at, name])];
      });
      mapped[keyword] = Object.fromEntries(entries);
    }
  }
  return mapped;
}

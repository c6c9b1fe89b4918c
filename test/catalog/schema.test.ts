import { expect, test } from "vitest";
import { compileSchema } from "../../src/service/catalog/schema.ts";

const compile = (schema) => compileSchema(schema, ["body", "schema"]);

function problem(schema, value) {
  const check = compile(schema);
  try {
    check(value, ["body", "data"]);
    return undefined;
  } catch (error) {
    expect(error.status).toBe(422);
    return error.message;
  }
}

const draft7 = { $schema: "http://json-schema.org/draft-07/schema#" };
const string = { type: "string" };

test.each([
  [
    { properties: { "a/b": { items: { required: ["sku"] } } } },
    { "a/b": [{ sku: 1 }] },
    { "a/b": [{ sku: 1 }, {}] },
    "data.a/b[1].sku: is required",
  ],
  [{ additionalProperties: false }, {}, { x: 1 }, "data.x: is not an allowed field"],
  [{ required: ["constructor"] }, { constructor: 1 }, {}, "data.constructor: is required"],
  [{ contains: string, minContains: 2 }, ["a", 1, "b"], ["a", 1], "data: must contain at least 2"],
  [{ type: "integer" }, 1, "1", "data: must be integer"],
  [{ ...draft7, items: [string], additionalItems: false }, ["a"], ["a", "b"], "more than 1 items"],
  [{ prefixItems: [string], items: { type: "number" } }, ["a", 1], ["a", "b"], "data[1]: must be number"],
  [{ ...draft7, dependencies: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }, "must have property b"],
  [
    { $ref: "#/$defs/a", $defs: { a: { properties: { x: true } } }, unevaluatedProperties: false },
    { x: 1 },
    { y: 1 },
    "data.y",
  ],
  [{ $recursiveAnchor: true, type: "array", items: { $recursiveRef: "#" } }, [[]], [[1]], "data[0][0]"],
  [{ $dynamicAnchor: "n", type: "array", items: { $dynamicRef: "#n" } }, [[]], [1], "data[0]"],
  [
    { $id: "https://a.test/r", $ref: "s#/$defs/a%20b", $defs: { s: { $id: "s", $defs: { "a b": string } } } },
    "",
    1,
    "string",
  ],
  [{ $ref: "#x", definitions: { a: { $id: "#x", ...string } } }, "", 1, "string"],
  [{ nullable: true, allOf: [{ enum: ["a"] }], example: { $ref: "x" } }, null, "b", 'data: must be one of "a"'],
  [{ minimum: 1, exclusiveMinimum: true }, 2, 1, "must be > 1"],
  [{ ...string, format: "money", "x-note": 1, $async: true, id: "old" }, "a", 1, "string"],
  [{ format: "date-time" }, "2027-01-02T03:04:05Z", "2027-02-30T03:04:05Z", "format"],
  [{ format: "email" }, "a@b.test", `a@${"b-".repeat(100_000)}`, "format"],
  [{ allOf: [{ pattern: "^\\u00e9" }, { pattern: "b$" }] }, "éb", "éc", "pattern"],
  [{ pattern: "^(a+)+$" }, "aa", `${"a".repeat(50_000)}!`, "pattern"],
  [{ multipleOf: 0.01 }, 19.99, 19.995, "multiple of 0.01"],
  [{ const: { valueOf: 1 } }, { valueOf: 1 }, { valueOf: 2 }, 'must be {"valueOf":1}'],
  [
    { uniqueItems: true },
    [1, "1", [1]],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    "duplicate",
  ],
  [{ oneOf: [{ required: ["a"] }, { required: ["b"] }] }, { a: 1 }, { a: 1, b: 1 }, "exactly one"],
  [
    { oneOf: ["a", "b"].map((kind) => ({ properties: { kind: { const: kind }, n: string } })) },
    { kind: "b" },
    { kind: "b", n: 1 },
    "data.n: must be string",
  ],
])("case %#: %j", (schema, good, bad, message) => {
  expect(problem(schema, good)).toBeUndefined();
  expect(problem(schema, bad)).toContain(message);
});

test("schemas with one $id stay apart", () => {
  const checks = ["string", "number"].map((type) => compile({ $id: "https://a.test/same", type }));
  expect(() => checks[0](1, ["data"])).toThrow("string");
  expect(() => checks[1]("", ["data"])).toThrow("number");
});

test("long arrays take linear time", () => {
  const items = Array.from({ length: 200_000 }, (_, id) => ({ id }));
  const schema = { uniqueItems: true, contains: { $ref: "#/$defs/s" }, $defs: { s: string } };
  expect(problem(schema, [...items, "last"])).toBeUndefined();
});

test("recursive alternatives cannot run for ever", () => {
  const branch = { type: "array", items: { $ref: "#" } };
  const nested = JSON.parse(`${"[".repeat(60)}${"]".repeat(60)}`);
  expect(problem({ allOf: [branch, branch] }, nested)).toContain("too complex");
});

const range = (length, make) => Object.fromEntries(Array.from({ length }, (_, index) => [`d${index}`, make(index)]));
const next = (index) => ({ $ref: `#/$defs/d${index + 1}` });

test.each([
  ["text", "schema: must be a JSON Schema"],
  [{ properties: { a: { type: "text" } } }, "schema.properties.a.type: must be one of"],
  [{ properties: { a: { required: true } } }, "schema.properties.a.required: must be array"],
  [{ anyOf: {} }, "schema.anyOf: must be a list"],
  [{ pattern: "(?=a)" }, "schema.pattern: must be an RE2 pattern"],
  [{ patternProperties: { "(a)\\1": true } }, "RE2"],
  [{ $ref: "https://a.test/s.json" }, "nothing is fetched"],
  [{ $ref: "#/constructor" }, "nothing is fetched"],
  [{ $ref: "#" }, "back to itself"],
  [
    { $ref: "#/$defs/d0", $defs: { ...range(40, (index) => ({ allOf: [next(index), next(index)] })), d40: {} } },
    "expands",
  ],
  [{ description: "x".repeat(600_000) }, "larger than"],
  [{ properties: range(5001, () => true) }, "subschemas"],
  [
    Array(10_000)
      .fill(0)
      .reduce((not) => ({ not }), {}),
    "deeper",
  ],
])("refuses bad schema %#", (schema, message) => expect(() => compile(schema)).toThrow(message));

test("takes a wide schema", () => {
  expect(problem({ properties: range(500, () => string) }, { d499: 1 })).toBe("data.d499: must be string");
});

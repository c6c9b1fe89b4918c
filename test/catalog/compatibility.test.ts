import { expect, test } from "vitest";
import { breakingChanges } from "../../src/service/catalog/compatibility.ts";

const [string, number, integer] = ["string", "number", "integer"].map((type) => ({ type }));
const object = (properties, required: string[] = []) => ({ type: "object", properties, required });
const list = (items) => ({ type: "array", items });
const tagged = (kind, fields = {}) => object({ kind: { const: kind }, ...fields }, ["kind", ...Object.keys(fields)]);
const tree = (value) => ({ $ref: "#/$defs/n", $defs: { n: object({ value, children: list({ $ref: "#/$defs/n" }) }) } });
const [card, bank] = [tagged("card", { last4: string }), tagged("bank", { iban: string })];

test.each([
  [object({ a: string }), object({}), '"a" was removed.'],
  [object({ a: string }), object({ a: false }), '"a" was removed.'],
  [object({ a: string }, ["a"]), object({ a: string }), '"a" is no longer required.'],
  [object({ a: integer }), object({ a: number }), '"a" changed type from integer to number.'],
  [
    object({ a: string }),
    object({ a: { ...string, nullable: true } }),
    '"a" changed type from string to string or null.',
  ],
  [object({ a: string }), object({ a: {} }), '"a" changed type from string to any type.'],
  [object({ a: { enum: ["x"] } }), object({ a: { enum: [1] } }), '"a" changed type from string to integer.'],
  [object({}), list(true), "The payload changed type from object to array."],
  [object({ a: list(object({ b: string })) }), object({ a: list(object({})) }), '"a[].b" was removed.'],
  [{ additionalProperties: string }, { additionalProperties: number }, '"*" changed type from string to number.'],
  [tree(string), tree(number), '"value" changed type from string to number.'],
  [{ allOf: [object({ a: string }), { required: ["a"] }] }, object({ a: string }), '"a" is no longer required.'],
  [{ oneOf: [card, bank] }, { oneOf: [bank, tagged("card")] }, '"last4" was removed.'],
  [card, { anyOf: [card, object({ kind: string }, ["kind"])] }, '"last4" is no longer required.'],
  [
    object({ a: string }),
    { anyOf: [object({ a: string }), object({ a: number })] },
    '"a" changed type from string to number.',
  ],
])("breaking edit %#", (before, after, change) => {
  expect(breakingChanges(before, after)).toEqual([change]);
});

test.each([
  [object({ a: string }), { ...object({ a: string, b: string }, ["a", "b"]), description: "More" }],
  [object({ a: number, b: { type: ["string", "null"] } }), object({ a: integer, b: string })],
  [object({ a: string }), { allOf: [{ $ref: "#/definitions/x" }], definitions: { x: object({ a: string }) } }],
  [{ ...string, nullable: true }, { anyOf: [{ type: "null" }, string] }],
  [{ enum: ["a"] }, { enum: ["a", "b"] }],
  [{ oneOf: [card, bank] }, { oneOf: [tagged("cash"), bank, card] }],
  [tree(number), tree(integer)],
  [{}, card],
])("safe edit %#", (before, after) => expect(breakingChanges(before, after)).toEqual([]));

test("shared definitions are compared once, and the report is bounded", () => {
  const doubling = (leaf) => {
    const level = (_, index) => object({ l: { $ref: `#/$defs/${index + 1}` }, r: { $ref: `#/$defs/${index + 1}` } });
    return { $ref: "#/$defs/0", $defs: { ...Array.from({ length: 60 }, level), 60: leaf } };
  };
  expect(breakingChanges(doubling(number), doubling(integer))).toEqual([]);
  expect(breakingChanges(doubling(number), doubling(string))).toHaveLength(50);
});

test("an edit among too many alternatives is not called safe", () => {
  const schema = { allOf: Array(30).fill({ anyOf: [card, bank] }) };
  expect(breakingChanges(schema, { ...schema, title: "Same" })).toEqual([]);
  expect(breakingChanges(schema, card)).toEqual([expect.stringContaining("too many alternatives")]);
});

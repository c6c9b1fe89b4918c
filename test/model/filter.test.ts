import { expect, test } from "vitest";
import { compileFilter, parseForFilter } from "../../src/model/filter.ts";

const compile = (filter) => compileFilter(filter, ["body", "filter"]);
const passes = (filter, body: string) => compile(filter)(parseForFilter(Buffer.from(body)));

test.each([
  [{ eq: 1 }, ["1", "1.0"], ['"1"', "true", "[1]"]],
  [{ eq: null }, ["null"], ["0", "false"]],
  [{ in: ["a", 2] }, ['"a"', "2"], ['"2"', '["a"]']],
  [{ gt: 1, lte: 3 }, ["1.5", "3"], ["1", "4", '"2"', "[2]"]],
  [{ lt: 1 }, ["0"], ["1", "null", "false"]],
  [{ gte: "2027-01" }, ['"2027-01-02"'], ['"2026-12-31"', "3000"]],
  [{ prefix: "1" }, ['"12"'], ["12", '"21"']],
  [{ contains: true }, ["[true]", "[0,true]"], ["[false]", '["true"]', "[]", "true", "[1]"]],
  [{ exists: true }, ["null", "false"], []],
  [{ eq: 9007199254740991 }, ["9007199254740991"], ["9007199254740992", "9007199254740993"]],
  [{ gt: 9007199254740991 }, ["9007199254740993", "1e999"], ["9007199254740991"]],
])("%j", (condition, matching, others) => {
  const filter = { field: "data.x", ...condition };
  expect([...matching, ...others].filter((value) => passes(filter, `{"data":{"x":${value}}}`))).toEqual(matching);
  for (const body of ['{"data":null}', "not json", ""]) expect(passes(filter, body)).toBe(false);
});

test("combines conditions", () => {
  const is = (field) => ({ field, eq: 1 });
  const filter = { and: [{ or: [is("a"), is("b")] }, { not: is("c") }] };
  expect(['{"a":1}', '\uFEFF{"b":1}', '{"a":1,"c":1}', "{}"].map((body) => passes(filter, body))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("follows own keys and array positions only", () => {
  const exists = (field) => passes({ field, exists: true }, '{"a.b":1,"list":[{"x":1}],"text":"abc"}');
  expect([["a.b"], "list.0.x"].every(exists)).toBe(true);
  expect(["a.b", "constructor", "__proto__", "list.length", "list.1", "text.0"].filter(exists)).toEqual([]);
});

test.each([
  [null, "filter: must be an object"],
  [{ amount: 1 }, "filter: must be a condition"],
  [{ and: [] }, "filter.and: must be a list"],
  [{ or: [{ field: "a", equals: 1 }] }, "filter.or[0].equals: is not one of"],
  [{ field: "a", constructor: 1 }, "filter.constructor: is not one of"],
  [{ field: "a" }, "filter: needs one of"],
  [{ field: "$.a", eq: 1 }, "filter.field: must be"],
  [{ field: "a[0]", eq: 1 }, "filter.field: must be"],
  [{ field: "a", in: [1, {}] }, "filter.in[1]: must be"],
  [{ field: "a", eq: 2 ** 53 }, "compared exactly"],
  [{ field: "a", gt: -(2 ** 53) }, "compared exactly"],
  [{ field: "a", eq: "x".repeat(40_000) }, "characters of JSON"],
  [{ or: Array(100).fill({ field: "a", eq: 1 }) }, "at most 100"],
  [
    Array(10_000)
      .fill(0)
      .reduce((not) => ({ not }), {}),
    "deeper than 8",
  ],
])("refuses case %#", (filter, message) => expect(() => compile(filter)).toThrow(message));

import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePatterns } from "../../src/model/patterns.ts";

test("agrees with a regular expression", () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const agrees = (pattern: string, type: string) =>
    compilePatterns([pattern])(type) ===
    new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(type);
  fc.assert(fc.property(text("a", "b", ".", "*"), text("a", "b", "."), agrees), { seed: 1, numRuns: 10_000 });
});

test("a list matches when any of its patterns does", () => {
  const types = ["invoice.line.added", "user.created", "invoice", "invoices.paid", "User.created"];
  expect(types.filter(compilePatterns(["invoice.*", "user.created"]))).toEqual(types.slice(0, 2));
  expect(types.filter(compilePatterns([]))).toEqual([]);
});

test("does not backtrack", () => {
  expect(compilePatterns([`${"*a".repeat(100)}*b*`])("a".repeat(10_000))).toBe(false);
});

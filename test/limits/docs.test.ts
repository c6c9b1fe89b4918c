import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");

test("every row of docs/limits.md is named by a test", () => {
  const rows = read("../../docs/limits.md").match(/(?<=^\| )\w[^|]*?(?= +\|)/gm);
  const tests = read("sizes.test.ts") + read("clients.test.ts");
  expect(rows.length).toBeGreaterThan(40);
  expect(rows.slice(1).filter((name) => !tests.includes(name))).toEqual([]);
});

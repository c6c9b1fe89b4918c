import { expect, test } from "vitest";
import { parseRetryAfter } from "../../src/egress/retry-after.ts";

const NOW = Date.UTC(2027, 0, 2, 8, 0, 0);

test.each([
  ["4", 4000],
  [" 0 ", 0],
  ["1.5", 1500],
  ["99999999999", 99_999_999_999_000],
  ["9".repeat(400), Number.MAX_SAFE_INTEGER],
  ["Sat, 02 Jan 2027 08:00:30 GMT", 30_000],
  ["Saturday, 02-Jan-27 08:00:30 GMT", 30_000],
  ["Sat Jan  2 08:00:30 2027", 30_000],
  ["Sunday, 06-Nov-94 08:49:37 GMT", 0],
])("reads case %#", (value, wait) => expect(parseRetryAfter(value, NOW)).toBe(wait));

test.each([
  undefined,
  "",
  "soon",
  "-1",
  "1e3",
  "0x10",
  "soon 2030",
  "Sat, 31 Feb 2027 08:00:30 GMT",
  "Sat, 02 Foo 2027 08:00:30 GMT",
])("ignores %j", (value) => expect(parseRetryAfter(value, NOW)).toBeUndefined());

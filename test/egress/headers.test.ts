import { expect, test } from "vitest";
import { checkCustomHeaders, isSensitiveHeader } from "../../src/egress/headers.ts";

const check = (headers) => () => checkCustomHeaders(headers, ["body", "headers"]);
const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`x-${index}`, value]));

test("accepts ordinary headers", () => {
  expect(
    check({ "X-Api-Key": "k", Authorization: "Bearer a", "X-Webhook-Secret": "é\tb", "X-Empty": "" }),
  ).not.toThrow();
});

test.each([
  "X-A:",
  "",
  "a b",
  "Webhook-Signature",
  "webhook_id",
  "X-Webhook-Id",
  "Svix-Id",
  "Host",
  "Content-Length",
  "Transfer-Encoding",
  "Expect",
  "webhook-challenge",
  "X-Amz-Date",
])("refuses the name %j", (name) => expect(check({ [name]: "v" })).toThrow(`header ${JSON.stringify(name)}`));

test.each(["\r\nX-B: 1", "\n", "\0", "\u007f", "\u0085", "مرحبا", "x".repeat(4096)])(
  "refuses value %# without echoing it",
  (tail) => {
    expect(check({ "X-A": `hunter2${tail}` })).toThrow(/^headers: header "X-A" (?!.*hunter2)/s);
  },
);

test("does not echo a whole line given as the name", () => {
  expect(check({ "Authorization: Bearer hunter2": "" })).toThrow('"Authorization:…"');
});

test("refuses repeats and too much", () => {
  expect(check({ "x-a": "1", "X-A": "2" })).toThrow("twice");
  expect(check(many(65, "v"))).toThrow("at most 64");
  expect(check(many(5, "v".repeat(4000)))).toThrow("together");
});

test("knows which values to withhold", () => {
  const sensitive = ["Authorization", "X-Auth-Token", "x-api-key", "WWW-Authenticate", "Cookie", "X-Webhook-Secret"];
  expect([...sensitive, "X-Tenant", "X-Monkey"].filter(isSensitiveHeader)).toEqual(sensitive);
});

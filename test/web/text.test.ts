import fc from "fast-check";
import { expect, test } from "vitest";
import { createSigner } from "../../src/signing/outgoing.ts";
import { generateSecret } from "../../src/signing/secrets.ts";
import { explain } from "../../web/src/lib/explain.ts";
import { formatShare } from "../../web/src/lib/format.ts";
import { layOut } from "../../web/src/lib/json.ts";
import { SNIPPETS } from "../../web/src/pages/verifying/snippets.ts";

const laidOut = (json: string) =>
  layOut(json)
    .map(({ text }) => text)
    .join("");

test("JSON is laid out as JSON.stringify would, whatever white space it came with", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 8 }), fc.constantFrom("", "\t", "\r\n "), (value, space) => {
      expect(laidOut(JSON.stringify(value, null, space))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test("numbers, escapes, repeated keys and their order survive the layout", () => {
  expect(laidOut('{"2":1e400,"1":-0.10,"1":"\\u00e9\\/", "e":[ ]}')).toBe(
    '{\n  "2": 1e400,\n  "1": -0.10,\n  "1": "\\u00e9\\/",\n  "e": []\n}',
  );
});

test("deep nesting does not make the layout grow with its square", () => {
  expect(laidOut(`${"[".repeat(10_000)}${"]".repeat(10_000)}`).length).toBeLessThan(100 * 20_000);
});

test.each([
  [null, 204, "", undefined],
  ["status", 401, "", "Probably a wrong secret"],
  ["status", 400, "Invalid Signature", "Probably a wrong secret"],
  ["status", 400, "amount is missing", "Request rejected"],
  ["status", 422, "", "Payload refused"],
  ["status", 503, "", "Receiver unavailable"],
  ["status", 418, "", "Error status"],
  ["guard", 0, "", "Refused by the guard"],
] as const)("%s %i %j is explained as %s", (cause, responseStatusCode, response, title) => {
  expect(explain({ cause, responseStatusCode, response })?.title).toBe(title);
});

test("one failure keeps a success rate below 100%", () => {
  expect([formatShare(999_999, 1e6), formatShare(5, 5), formatShare(0, 0)]).toEqual(["99.9%", "100%", "–"]);
});

test("the portal's Node snippet answers a challenge", async () => {
  const { answerChallenge } = await import(`data:text/javascript,${encodeURIComponent(SNIPPETS.Node.challenge)}`);
  const secret = generateSecret();
  const signer = createSigner({ endpointId: "ep_1", schemes: ["standard-webhooks"], keys: [{ secret }] });
  expect(signer.answersChallenge("abc", answerChallenge(secret, "abc"), 0)).toBe(true);
});

import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { expect, test } from "vitest";
import { listProviders, sign, testKeys, VerificationError, verifier } from "../../src/signing/index.ts";
import { OTHER_SECRET, SECRET } from "../receiving/support.ts";
import { runs, TIMEOUT } from "./runs.ts";

const options = { timeout: TIMEOUT };

/** Anything but a VerificationError goes on up, and fails the test. */
function passes(verify: () => unknown, refusal: new (...args) => Error = VerificationError) {
  try {
    verify();
    return true;
  } catch (error) {
    if (error instanceof refusal) return false;
    throw error;
  }
}

/** The text with one stretch replaced. */
const edits = fc
  .tuple(
    fc.nat(),
    fc.nat(3),
    fc.constantFrom("", ...' ,;=."{}[]&%\\0aAé\0\t', "v1,", "t=", "-", "1e9", "9".repeat(400)),
  )
  .map(([position, removed, inserted]) => (text: string) => {
    const at = position % (text.length + 1);
    return text.slice(0, at) + inserted + text.slice(at + removed);
  });

const entryKinds = fc.array(fc.oneof(fc.constantFrom("right", "other", "version"), edits), {
  minLength: 1,
  maxLength: 5,
});

test("a list of Standard Webhooks signatures is judged as the official library judges it", options, () => {
  const [ours, theirs] = [verifier({ provider: "standard-webhooks", secret: SECRET }), new Webhook(SECRET)];
  const property = fc.property(entryKinds, fc.uint8Array(), (kinds, body) => {
    const now = new Date();
    const right = theirs.sign("id", now, body);
    const known = { right, other: new Webhook(OTHER_SECRET).sign("id", now, body), version: right.replace("v1", "v3") };
    const signature = kinds.map((kind) => known[kind] ?? kind(right)).join(" ");
    const seconds = `${Math.floor(now.getTime() / 1000)}`;
    const headers = { "webhook-id": "id", "webhook-timestamp": seconds, "webhook-signature": signature };
    // Ours also reads a repeated header, which arrives joined by commas, and takes any white space for a space.
    const spaced = { ...headers, "webhook-signature": signature.replace(/,?\s+|,(?=v1,)/g, " ") };
    const expected = passes(() => theirs.verify(body, spaced, { jsonParse: false }), Error);
    expect(passes(() => ours.verify(body, headers))).toBe(expected);
  });
  fc.assert(property, runs(300));
});

test("a Stripe header is judged as Stripe's library judges it, in any order of its entries", options, () => {
  const ours = verifier({ provider: "stripe", secret: "whsec_a" });
  const headerOf = (secret: string, timestamp: number) =>
    Stripe.webhooks.generateTestHeaderString({ payload: "{}", secret, timestamp }).split(",");
  const picks = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7]);
  const property = fc.property(picks, fc.constantFrom(0, 200, 400), (picked, age) => {
    const timestamp = Math.floor(Date.now() / 1000) - age;
    const [time, right] = headerOf("whsec_a", timestamp);
    const wrong = [headerOf("whsec_b", timestamp)[1], right.replace("v1", "v0"), right.slice(0, -1), `${right}0`];
    const entries = [time, right, ...wrong, "", "x=y"];
    const header = picked.map((index) => entries[index]).join();
    const expected = passes(() => Stripe.webhooks.constructEvent("{}", header, "whsec_a"), Error);
    expect(passes(() => ours.verify("{}", { "stripe-signature": header }))).toBe(expected);
  });
  fc.assert(property, runs(300));
});

test("no provider's verifier throws anything but a VerificationError, whatever is damaged", options, () => {
  for (const { name: provider } of listProviders().filter(({ secret }) => secret !== "none")) {
    const { secret, signingSecret } = testKeys(provider);
    const webhooks = verifier({ provider, secret, verifyToken: "v" });
    const url = "https://a.test/in?a=1";
    const good = sign({ provider, secret: signingSecret, url });
    const names = ["body", "url", "signed body", ...Object.keys(good.headers)];
    const property = fc.property(fc.constantFrom(...names), fc.array(edits, { maxLength: 3 }), (name, changes) => {
      const damage = (text: string) => changes.reduce((damaged, change) => change(damaged), text);
      let request = { ...good, headers: { ...good.headers } };
      if (name === "signed body") {
        // Some schemes sign fields of the body, and cannot sign a broken one.
        passes(() => (request = sign({ provider, secret: signingSecret, url, body: damage(`${good.body}`) })), Error);
      } else if (name in request) request[name] = damage(`${good[name]}`);
      else request.headers[name] = damage(good.headers[name]);
      const read = (method: string) => passes(() => webhooks[method](request.body, request.headers, request));
      const [verified] = ["verify", "unwrap", "unwrapAll", "handshake"].map(read);
      if (changes.length === 0) expect(verified, provider).toBe(true);
    });
    fc.assert(property, runs(40));
  }
});

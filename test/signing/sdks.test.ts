// Both directions against the providers' own SDKs: they sign and we verify, we sign and they verify.
import * as octokit from "@octokit/webhooks-methods";
import { encodeSignatureHeader, isValidSignature } from "@sanity/webhook";
import { verifyKey } from "discord-interactions";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { Webhook as SvixWebhook } from "svix";
import twilio from "twilio/lib/webhooks/webhooks.js";
import { expect, test } from "vitest";
import { sign, testKeys, verifier } from "../../src/signing/index.ts";

const payload = { id: "evt_1", type: "invoice.paid", action: "opened", note: "Grüße, 世界 🚀" };
const body = JSON.stringify(payload, null, 2);
const { secret } = testKeys("svix");
const unwrap = (provider, headers) => verifier({ provider, secret }).unwrap(body, headers);

test.each([
  ["standard-webhooks", "webhook", Webhook],
  ["svix", "svix", SvixWebhook],
])("%s", (provider, prefix, Sdk) => {
  const now = new Date();
  const headers = {
    [`${prefix}-id`]: "msg_1",
    [`${prefix}-timestamp`]: String(Math.floor(now.getTime() / 1000)),
    [`${prefix}-signature`]: new Sdk(secret).sign("msg_1", now, body),
  };
  expect(unwrap(provider, headers)).toEqual({ id: "msg_1", type: "invoice.paid", payload });
  expect(() => new Sdk(secret).verify(body, sign({ provider, secret, body }).headers)).not.toThrow();
});

test("stripe", () => {
  const header = Stripe.webhooks.generateTestHeaderString({ payload: body, secret });
  expect(unwrap("stripe", { "Stripe-Signature": header })).toEqual({ id: "evt_1", type: "invoice.paid", payload });
  const sample = sign({ provider: "stripe", secret, type: "charge.failed" });
  expect(Stripe.webhooks.constructEvent(sample.body, sample.headers["stripe-signature"], secret).type).toBe(
    "charge.failed",
  );
});

test("github", async () => {
  const headers = {
    "x-hub-signature-256": await octokit.sign(secret, body),
    "x-github-event": "issues",
    "x-github-delivery": "d",
  };
  expect(unwrap("github", headers)).toEqual({ id: "d", type: "issues.opened", payload });
  expect(
    await octokit.verify(secret, body, sign({ provider: "github", secret, body }).headers["x-hub-signature-256"]),
  ).toBe(true);
});

test("sanity", async () => {
  const name = "sanity-webhook-signature";
  expect(unwrap("sanity", { [name]: await encodeSignatureHeader(body, Date.now(), secret) }).payload).toEqual(payload);
  expect(await isValidSignature(body, sign({ provider: "sanity", secret, body }).headers[name], secret)).toBe(true);
});

test("discord", async () => {
  const keys = testKeys("discord");
  const { headers } = sign({ provider: "discord", secret: keys.signingSecret, body });
  expect(await verifyKey(body, headers["x-signature-ed25519"], headers["x-signature-timestamp"], keys.secret)).toBe(
    true,
  );
});

test.each([
  ["https://a.example/in?x=1", "https://a.example/in?x=1"],
  ["https://a.example:443/in", "https://a.example/in"],
  ["https://a.example/in", "https://a.example:8443/in"],
  ["https://a.example/in?name=O'Neil", "https://a.example/in?name=O%27Neil"],
])("twilio signs %s and calls %s", (signedUrl, url) => {
  const fields = { To: "+1555", Body: "Grüße & more", tag: ["b", "a"] };
  const headers = {
    "content-type": "application/x-www-form-urlencoded",
    "x-twilio-signature": twilio.getExpectedTwilioSignature(secret, signedUrl, fields),
  };
  const form = "To=%2B1555&Body=Gr%C3%BC%C3%9Fe+%26+more&tag=b&tag=a";
  expect(verifier({ provider: "twilio", secret }).unwrap(form, headers, { url }).payload).toEqual(fields);
});

test("twilio with a JSON body", () => {
  const { url, headers } = sign({ provider: "twilio", secret, body, url: "https://a.example/in" });
  expect(twilio.validateRequestWithBody(secret, headers["x-twilio-signature"], url, body)).toBe(true);
  const webhooks = verifier({ provider: "twilio", secret });
  expect(webhooks.unwrap(body, headers, { url }).payload).toEqual(payload);
  expect(() => webhooks.verify("{}", headers, { url })).toThrow("No signature matches");
});

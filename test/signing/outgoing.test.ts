import { createHmac, randomBytes } from "node:crypto";
import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { Webhook as SvixWebhook } from "svix";
import { expect, test } from "vitest";
import { SIGNATURE_SCHEMES } from "../../src/model/settings.ts";
import { HmacKey } from "../../src/signing/hmac.ts";
import { verifier } from "../../src/signing/index.ts";
import { createSigner } from "../../src/signing/outgoing.ts";
import { generateSecret, generateSigningKey, publicKeyOf, secretProblem } from "../../src/signing/secrets.ts";

const body = Buffer.from('{"note":"Grüße 🚀", "n":1.0}');

function headersOf(signer, nowMs = Date.now(), id = "msg_1", bytes = body) {
  const list = [];
  signer.sign(list, id, nowMs, bytes);
  return Object.fromEntries(list.flatMap((name, index) => (index % 2 === 0 ? [[name, list[index + 1]]] : [])));
}

test("the HMAC equals node:crypto's for any key and on both sides of the one-shot limit", () => {
  const sizes = fc.oneof(fc.nat(200), fc.integer({ min: 32_500, max: 32_800 }));
  const hashes = fc.constantFrom("sha1", "sha256", "sha512");
  const keys = fc.uint8Array({ maxLength: 200, size: "max" });
  fc.assert(
    fc.property(keys, hashes, fc.string({ unit: "binary" }), sizes, (key, hash, text, size) => {
      const bytes = Buffer.alloc(size, "abc");
      const expected = createHmac(hash, key).update(text).update(bytes).update(text).digest("hex");
      expect(new HmacKey(key, hash).sign([text, bytes, text], "hex")).toBe(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("every scheme at once verifies, in the official libraries too", () => {
  const keys = { secret: generateSecret(), signingKey: generateSigningKey() };
  const headers = headersOf(createSigner({ endpointId: "ep_1", schemes: SIGNATURE_SCHEMES, keys: [keys] }));
  const only = (prefix) => Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith(prefix)));
  expect(() => new Webhook(keys.secret).verify(body, only("webhook-"))).not.toThrow();
  expect(() => new SvixWebhook(keys.secret).verify(body, only("svix-"))).not.toThrow();
  const secret = publicKeyOf(keys.signingKey);
  expect(verifier({ provider: "standard-webhooks", secret, endpointId: "ep_1" }).unwrap(body, headers).id).toBe(
    "msg_1",
  );
  expect(() => verifier({ provider: "standard-webhooks", secret, endpointId: "ep_2" }).verify(body, headers)).toThrow();
  const expected = createHmac("sha256", keys.secret).update(`${headers["x-webhook-timestamp"]}.${body}`).digest("hex");
  expect(headers["x-webhook-signature"]).toBe(expected);
});

test("the Standard Webhooks specification's Ed25519 signature and challenge answers", () => {
  const keys = {
    secret: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
    signingKey: "whsk_4uKPjji/dhB8w6GW3YYDnIMYvXcdHrvH6lidTr4Z+EY=",
    expiresAt: 1674087232000,
  };
  const signer = createSigner({ endpointId: "ep_2fVZdC8Kx9TR4ZoCqHWt3NnLgRb", schemes: ["ed25519"], keys: [keys] });
  const payload =
    '{"type":"contact.created","timestamp":"2022-11-03T20:26:10.344522Z","data":{"id":"1f81eb52-5198-4599-803e-771906343485"}}';
  expect(publicKeyOf(keys.signingKey)).toBe("whpk_uWKK13PfwqyOgrqT0OrWKcS2uVD7e89+oUKnkoPjx7w=");
  expect(
    headersOf(signer, 1674087231000, "msg_2KWPBgLlAfxdpx2AI54pPJ85f4W", Buffer.from(payload))["webhook-signature"],
  ).toBe("v2a,kG9XaxZjAEpKB8KeQQb5G1Xp73YH5Rf5gxoWe7cg1kYMiyspdtZXe9w+dAwKeOurAwxfqmlOG/QR4m9s37DzAg==");
  const challenge = "0njH7N3kV5eXPB+/eh+eoA2Ahvz2JgNp0iC/BLOl6yM=";
  const v1 = "v1,2WoO4Z1kjgoudcvk4PX/8LDD6FNJDEUHMtYqZpNx/FA=";
  const v2a = "v2a,t0RDFhzk7OtVzgvMsjuXnodSWuby2BVX+zPqw2/ksUk=";
  const answers = [v1, v2a, `${v1} ${v2a}`, "", undefined];
  expect(answers.map((answer) => signer.answersChallenge(challenge, answer, 0))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
  expect(signer.answersChallenge(challenge, v1, keys.expiresAt)).toBe(false);
});

test("in a rotation every valid secret signs, and x-webhook keeps the old one until it expires", () => {
  const [fresh, old] = [generateSecret(), generateSecret()];
  const keys = [{ secret: fresh }, { secret: old, expiresAt: 5000 }];
  const signer = createSigner({ endpointId: "ep_1", schemes: ["standard-webhooks", "x-webhook"], keys });
  const accepted = (provider, nowMs) =>
    [fresh, old].filter((secret) => {
      try {
        return verifier({ provider, secret, now: () => new Date(nowMs) }).verify(body, headersOf(signer, nowMs));
      } catch {
        return false;
      }
    });
  expect(accepted("standard-webhooks", 4999)).toEqual([fresh, old]);
  expect(accepted("x-webhook", 4999)).toEqual([old]);
  expect(accepted("standard-webhooks", 5000)).toEqual([fresh]);
  expect(accepted("x-webhook", 5000)).toEqual([fresh]);
});

test("secretProblem", () => {
  const of = (length) => randomBytes(length).toString("base64");
  for (const good of [generateSecret(), generateSigningKey(), of(24), `whsec_${of(75)}`]) {
    expect(secretProblem(good)).toBeUndefined();
  }
  const bad = [
    "",
    "whsec_",
    of(23),
    of(76),
    `v1,${generateSecret()}`,
    `whsk_${of(64)}`,
    `whpk_${of(32)}`,
    `${of(24)}!`,
  ];
  for (const secret of bad) expect(secretProblem(secret)).toBeTypeOf("string");
});

test("any secret that is let in works in the official library", () => {
  const unpadded = `whsec_${randomBytes(32).toString("base64").replace("=", "")}`;
  expect(() => new Webhook(unpadded)).toThrow();
  expect(secretProblem(unpadded)).toMatch(/padd/);
});

import { deepStrictEqual, throws } from "node:assert";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { invoices, payloadHead } from "../harness/payloads.js";
import { nowInSeconds, secretOfKey, sign } from "../signature.js";

// Prints, for each size and package, the microseconds of a call in each slice. The two sides take turns.

const { verifier } = await import(pathToFileURL(join(process.argv[2], "signing/index.js")));
const [WARM_UP_SLICES, SLICES, SLICE_MS] = [10, 41, 20];
const key = randomBytes(32);
const secret = secretOfKey(key);

function rivalsFor(body) {
  const timestamp = `${nowInSeconds()}`;
  const standard = {
    "content-type": "application/json",
    "webhook-id": "msg_1",
    "webhook-timestamp": timestamp,
    "webhook-signature": sign(key, "msg_1", timestamp, body),
  };
  const signature = Stripe.webhooks.generateTestHeaderString({ payload: body.toString(), secret });
  const stripe = { "content-type": "application/json", "stripe-signature": signature };
  const ours = (provider, headers) => {
    const webhooks = verifier({ provider, secret });
    return (bytes) => webhooks.unwrap(bytes, headers).payload;
  };
  const webhook = new Webhook(secret);
  return {
    standardwebhooks: [ours("standard-webhooks", standard), (bytes) => webhook.verify(bytes, standard)],
    stripe: [ours("stripe", stripe), (bytes) => Stripe.webhooks.constructEvent(bytes, signature, secret)],
  };
}

function microsecondsPerCall(unwrap, body) {
  const startedAt = performance.now();
  let calls = 0;
  for (; performance.now() - startedAt < SLICE_MS; calls += 4) for (let call = 0; call < 4; call++) unwrap(body);
  return ((performance.now() - startedAt) * 1000) / calls;
}

const results = [];
for (const kilobytes of [1, 100]) {
  const body = Buffer.concat([Buffer.from(payloadHead(0)), invoices(kilobytes * 1024)[0]]);
  for (const [rival, sides] of Object.entries(rivalsFor(body))) {
    for (const unwrap of sides) {
      deepStrictEqual(unwrap(body), JSON.parse(body));
      throws(() => unwrap(Buffer.from(body.toString().replace("paid", "void"))));
    }
    const slices = Array.from({ length: WARM_UP_SLICES + SLICES }, () =>
      sides.map((unwrap) => microsecondsPerCall(unwrap, body)),
    );
    results.push({ kilobytes, rival, slices: slices.slice(WARM_UP_SLICES) });
  }
}
console.log(JSON.stringify(results));

import { randomBytes, randomUUID } from "node:crypto";
import { nowInSeconds, secretOfKey, sign } from "../signature.js";
import { payloadHead } from "./payloads.js";

// The ways in. Each has `create`, which makes an application and returns the path for its endpoints and the one for
// its messages, and `request`, which gives the header lines and the body for some messages.

const PROVIDER_KEY = randomBytes(32);
const MESSAGE_START = '{"eventType":"invoice.paid","payload":';

/** What the svix 2.8.0 SDK for JavaScript sends, in its order. */
const sdkHeaders = (token) =>
  "accept: application/json, */*;q=0.8\r\n" +
  `authorization: Bearer ${token}\r\n` +
  "user-agent: svix-libs/2.8.0/javascript node/v20.20.2 linux/x64\r\n" +
  `svix-req-id: ${Math.floor(Math.random() * Number.MAX_SAFE_INTEGER)}\r\n` +
  `idempotency-key: auto_${randomUUID()}\r\n` +
  "content-type: application/json\r\n" +
  "accept-language: *\r\n" +
  "sec-fetch-mode: cors\r\n" +
  "accept-encoding: gzip, deflate\r\n";

const createApplication = (suffix) => async (post, uid) => {
  await post("/api/v1/app", { name: uid, uid });
  return { endpoints: `/api/v1/app/${uid}/endpoint`, messages: `/api/v1/app/${uid}/${suffix}?with_content=false` };
};

export const routes = {
  send: {
    create: createApplication("msg"),
    request: (token, ledger, message) => ({
      headers: sdkHeaders(token),
      body: [MESSAGE_START + payloadHead(message), ledger.tailOf(message), "}"],
    }),
  },

  batch: {
    create: createApplication("msg/batch"),
    request(token, ledger, first) {
      const body = [];
      for (let message = first; message < first + ledger.scenario.messagesPerRequest; message++) {
        const before = message === first ? '{"messages":[' : "},";
        body.push(before + MESSAGE_START + payloadHead(message), ledger.tailOf(message));
      }
      return { headers: sdkHeaders(token), body: [...body, "}]}"] };
    },
  },

  gateway: {
    async create(post, uid) {
      const config = { secret: secretOfKey(PROVIDER_KEY) };
      const source = await post("/ingest/api/v1/source", { name: uid, uid, provider: "standard-webhooks", config });
      return { endpoints: `/ingest/api/v1/source/${uid}/endpoint`, messages: new URL(source.ingestUrl).pathname };
    },
    request(_token, ledger, message) {
      const payload = Buffer.concat([Buffer.from(payloadHead(message)), ledger.tailOf(message)]);
      const [id, timestamp] = [`evt_${randomUUID()}`, nowInSeconds()];
      const headers =
        `content-type: application/json\r\nwebhook-id: ${id}\r\nwebhook-timestamp: ${timestamp}\r\n` +
        `webhook-signature: ${sign(PROVIDER_KEY, id, timestamp, payload)}\r\n`;
      return { headers, body: [payload] };
    },
  },
};

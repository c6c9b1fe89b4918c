// Every built-in provider, as a row. docs/providers.md is generated from these.
import {
  acknowledgeDiscord,
  discordHandshake,
  githubHandshake,
  metaHandshake,
  notionHandshake,
  slackHandshake,
  textReply,
  twitchHandshake,
  zoomHandshake,
} from "./replies.ts";
import type { HeaderScheme, Provider, StandardScheme } from "./row.ts";
import { gitlabId, metaId, metaType, scrapelessType, telegramType, twitchType, xWebhookId } from "./rules.ts";

const NO_LIMIT = Number.POSITIVE_INFINITY;
const UNSIGNED_ID =
  "The event id is in a header that the signature does not cover, so a captured request can be replayed under a new id. Where the body has an id, name it in `eventId`.";
const UNSIGNED_TYPE = "The event type is in a header that the signature does not cover.";
const SIGNS_URL = "The signature covers the URL, so behind a proxy the public URL must be set.";
const PLAIN_TOKEN = "A plain token proves the sender but not the body: use HTTPS only.";
const SECRET_URL = "Nothing is signed: keep the source's URL secret, and rotate it if it leaks.";

function standard(displayName: string, exampleType: string, options?: Omit<StandardScheme, "family">): Provider {
  const scheme: StandardScheme = { family: "standard-webhooks", ...options };
  return {
    displayName,
    secretHint: "the endpoint's signing secret (`whsec_…`)",
    scheme,
    eventType: "type",
    exampleType,
  };
}

function hmac(header: HeaderScheme["header"], options?: Omit<HeaderScheme, "family" | "header">): HeaderScheme {
  return { family: "hmac", header, ...options };
}

const SHA256_PREFIX = { format: "sha256={signature}" };
const TIMESTAMP_INLINE = { format: "t={ts},v1={signature}", content: "{ts}.{body}" };
const SLACK_STYLE = { format: "v0={signature}", content: "v0:{ts}:{body}" };
const ID_AND_TYPE = { eventId: "id", eventType: "type" };

const ROWS = {
  "standard-webhooks": {
    ...standard("Standard Webhooks", "invoice.paid"),
    secretHint: "the endpoint's secret (`whsec_…`), or the sender's public key (`whpk_…`) with `endpointId`",
    caveats: ["Deprecated `v1a` signatures are not accepted: they can be replayed to another endpoint."],
  },
  svix: standard("Svix", "invoice.paid", { headerPrefix: "svix" }),
  bird: standard("Bird", "email.delivered"),
  clerk: standard("Clerk", "user.created", { headerPrefix: "svix" }),
  openai: standard("OpenAI", "response.completed"),
  polar: standard("Polar", "order.paid", { literalKey: true }),
  replicate: { ...standard("Replicate", "succeeded"), eventType: ["type", "status"] },
  resend: standard("Resend", "email.delivered", { headerPrefix: "svix" }),
  "x-webhook": {
    displayName: "X-Webhook",
    secretHint: "the shared secret, used as text",
    scheme: hmac("x-webhook-signature", { content: "{ts}.{body}", timestamp: "header:x-webhook-timestamp" }),
    eventId: xWebhookId,
    eventType: "type",
    caveats: ["Outside an envelope the event id is in a header that the signature does not cover."],
    exampleType: "job.done",
    sample: (type, id) => ({ id, type, occurred_at: "2026-01-01T00:00:00Z", version: 1, data: {} }),
  },
  adyen: {
    displayName: "Adyen",
    secretHint: "the webhook's HMAC key (hex)",
    scheme: { family: "adyen" },
    batch: "notificationItems[].NotificationRequestItem",
    eventId: "{pspReference}:{eventCode}:{success}",
    eventType: "eventCode",
    acknowledge: () => textReply("[accepted]"),
    caveats: [
      "Only the references, merchant account, amount, `eventCode` and `success` are signed. Trust no other field.",
    ],
    exampleType: "AUTHORISATION",
    sample: () => ({ merchantAccountCode: "Example", amount: { value: 1000, currency: "EUR" }, success: "true" }),
  },
  "adyen-platform": {
    displayName: "Adyen for Platforms",
    secretHint: "the webhook's HMAC key (hex)",
    scheme: hmac("hmacsignature", { encoding: "base64", key: "hex" }),
    eventType: "type",
    acknowledge: () => textReply("[accepted]"),
    exampleType: "balancePlatform.transfer.created",
  },
  discord: {
    displayName: "Discord",
    secretHint: "the application's public key (hex)",
    scheme: {
      family: "ed25519",
      header: "x-signature-ed25519",
      content: "{ts}{body}",
      key: "hex",
      timestamp: "header:x-signature-timestamp",
    },
    eventId: "id",
    eventType: ["event.type", "type"],
    handshake: discordHandshake,
    acknowledge: acknowledgeDiscord,
    caveats: [
      "An interaction is acknowledged as deferred, so its handler sends the answer through Discord's API. Autocomplete gets no choices.",
    ],
    exampleType: "APPLICATION_AUTHORIZED",
    sample: () => ({ version: 1, type: 1 }),
  },
  elevenlabs: {
    displayName: "ElevenLabs",
    secretHint: "the webhook's secret",
    scheme: hmac("elevenlabs-signature", { ...TIMESTAMP_INLINE, format: "t={ts},v0={signature}" }),
    tolerance: 1800,
    eventType: "type",
    exampleType: "post_call_transcription",
  },
  github: {
    displayName: "GitHub",
    secretHint: "the webhook's secret",
    scheme: hmac("x-hub-signature-256", SHA256_PREFIX),
    eventId: "header:x-github-delivery",
    eventType: ["{header:x-github-event}.{action}", "header:x-github-event"],
    handshake: githubHandshake,
    caveats: [UNSIGNED_ID, UNSIGNED_TYPE, "GitHub does not retry a failed delivery by itself."],
    exampleType: "issues.opened",
  },
  gitlab: {
    ...standard("GitLab", "push", { tokenHeader: "x-gitlab-token" }),
    secretHint: "the signing token (`whsec_…`), or else the secret token",
    eventId: gitlabId,
    eventType: "object_kind",
    caveats: [PLAIN_TOKEN, "Once a signing token is among the secrets, the secret token is no longer accepted."],
  },
  gocardless: {
    displayName: "GoCardless",
    secretHint: "the webhook endpoint's secret",
    scheme: hmac("webhook-signature"),
    batch: "events[]",
    eventId: "id",
    eventType: "{resource_type}.{action}",
    exampleType: "payments.confirmed",
  },
  hubspot: {
    displayName: "HubSpot",
    secretHint: "the app's client secret",
    scheme: hmac("x-hubspot-signature-v3", {
      content: "{method}{decodedUrl}{body}{ts}",
      encoding: "base64",
      timestamp: "header:x-hubspot-request-timestamp",
      timestampUnit: "ms",
    }),
    batch: "[]",
    eventId: "{eventId}:{portalId}:{subscriptionId}:{objectId}:{occurredAt}",
    eventType: "subscriptionType",
    caveats: [SIGNS_URL, "Only v3 signatures are accepted: the older ones have no timestamp."],
    exampleType: "contact.creation",
  },
  "lemon-squeezy": {
    displayName: "Lemon Squeezy",
    secretHint: "the webhook's signing secret",
    scheme: hmac("x-signature"),
    eventType: "meta.event_name",
    exampleType: "order_created",
  },
  line: {
    displayName: "LINE",
    secretHint: "the channel secret",
    scheme: hmac("x-line-signature", { encoding: "base64" }),
    batch: "events[]",
    eventId: "webhookEventId",
    eventType: "type",
    exampleType: "message",
  },
  linear: {
    displayName: "Linear",
    secretHint: "the webhook's signing secret",
    scheme: hmac("linear-signature", { timestamp: "webhookTimestamp", timestampUnit: "ms" }),
    eventId: "header:linear-delivery",
    eventType: ["{type}.{action}", "type"],
    caveats: [UNSIGNED_ID],
    exampleType: "Issue.create",
  },
  mailgun: {
    displayName: "Mailgun",
    secretHint: "the HTTP webhook signing key",
    scheme: { family: "mailgun" },
    tolerance: 86_400,
    eventId: "event-data.id",
    eventType: ["event-data.event", "event"],
    caveats: [
      "The event is not signed, only a timestamp and a token. A source accepts each token once; with `verifier` alone, remember the `oneTimeToken` that `verify` returns.",
      "JSON and URL-encoded bodies are read; multipart ones are refused.",
    ],
    exampleType: "delivered",
  },
  meta: {
    displayName: "Meta (WhatsApp, Messenger, Instagram)",
    secretHint: "the app secret; also set `verifyToken` to the verify token that you enter at Meta",
    scheme: hmac("x-hub-signature-256", SHA256_PREFIX),
    batch: "entry[]",
    eventId: metaId,
    eventType: metaType,
    handshake: metaHandshake,
    caveats: ["An entry can hold several changes and messages: a handler must go through all of them."],
    exampleType: "whatsapp_business_account.messages",
    sample(type, id) {
      const [object, field] = type.split(/\.(.*)/);
      return { object, entry: [{ id: "1", changes: [{ field, value: { messages: [{ id }] } }] }] };
    },
  },
  mux: {
    displayName: "Mux",
    secretHint: "the webhook's signing secret",
    scheme: hmac("mux-signature", TIMESTAMP_INLINE),
    ...ID_AND_TYPE,
    exampleType: "video.asset.ready",
  },
  notion: {
    displayName: "Notion",
    secretHint: "the verification token; leave it out until Notion has sent one",
    scheme: hmac("x-notion-signature", SHA256_PREFIX),
    ...ID_AND_TYPE,
    handshake: notionHandshake,
    secretComesLater: true,
    exampleType: "page.created",
  },
  paddle: {
    displayName: "Paddle Billing",
    secretHint: "the notification destination's secret key",
    scheme: hmac("paddle-signature", { format: "ts={ts};h1={signature}", content: "{ts}:{body}" }),
    eventId: "event_id",
    eventType: "event_type",
    exampleType: "transaction.completed",
  },
  paystack: {
    displayName: "Paystack",
    secretHint: "the API secret key",
    scheme: hmac("x-paystack-signature", { hash: "sha512" }),
    eventType: "event",
    exampleType: "charge.success",
  },
  razorpay: {
    displayName: "Razorpay",
    secretHint: "the webhook's secret",
    scheme: hmac("x-razorpay-signature"),
    eventId: "header:x-razorpay-event-id",
    eventType: "event",
    caveats: [UNSIGNED_ID],
    exampleType: "payment.captured",
  },
  sanity: {
    displayName: "Sanity",
    secretHint: "the webhook's secret",
    scheme: hmac("sanity-webhook-signature", { ...TIMESTAMP_INLINE, encoding: "base64url", timestampUnit: "ms" }),
    tolerance: NO_LIMIT,
    eventId: "header:idempotency-key",
    caveats: [UNSIGNED_ID],
  },
  scrapeless: {
    displayName: "Scrapeless",
    secretHint: "none",
    scheme: { family: "unsigned" },
    eventId: ["taskId", "task_id"],
    eventType: scrapelessType,
    caveats: [SECRET_URL],
    exampleType: "task.completed",
    sample: (type) => ({ success: type !== "task.failed" }),
  },
  sendgrid: {
    displayName: "SendGrid",
    secretHint: "the signed event webhook's verification key",
    scheme: {
      family: "ecdsa-p256",
      header: "x-twilio-email-event-webhook-signature",
      content: "{ts}{body}",
      encoding: "base64",
      timestamp: "header:x-twilio-email-event-webhook-timestamp",
    },
    tolerance: NO_LIMIT,
    batch: "[]",
    eventId: "sg_event_id",
    eventType: "event",
    exampleType: "delivered",
  },
  shopify: {
    displayName: "Shopify",
    secretHint: "the app's client secret",
    scheme: hmac(["x-shopify-hmac-sha256", "shopify-hmac-sha256"], { encoding: "base64" }),
    eventId: ["header:x-shopify-webhook-id", "header:shopify-webhook-id"],
    eventType: ["header:x-shopify-topic", "header:shopify-topic"],
    caveats: [UNSIGNED_ID, UNSIGNED_TYPE],
    exampleType: "orders/create",
  },
  slack: {
    displayName: "Slack",
    secretHint: "the app's signing secret",
    scheme: hmac("x-slack-signature", { ...SLACK_STYLE, timestamp: "header:x-slack-request-timestamp" }),
    eventId: "event_id",
    eventType: ["event.type", "type", "command"],
    handshake: slackHandshake,
    exampleType: "app_mention",
    sample: () => ({ type: "event_callback" }),
  },
  square: {
    displayName: "Square",
    secretHint: "the subscription's signature key",
    scheme: hmac("x-square-hmacsha256-signature", { content: "{url}{body}", encoding: "base64" }),
    eventId: "event_id",
    eventType: "type",
    caveats: [SIGNS_URL],
    exampleType: "payment.created",
  },
  stripe: {
    displayName: "Stripe",
    secretHint: "the endpoint's signing secret (`whsec_…`), not an API key",
    scheme: hmac("stripe-signature", TIMESTAMP_INLINE),
    ...ID_AND_TYPE,
    exampleType: "invoice.paid",
    sample: () => ({ object: "event", livemode: false, data: { object: {} } }),
  },
  telegram: {
    displayName: "Telegram",
    secretHint: "the `secret_token` given to `setWebhook`",
    scheme: { family: "token", header: "x-telegram-bot-api-secret-token" },
    eventId: "update_id",
    eventType: telegramType,
    caveats: [PLAIN_TOKEN],
    exampleType: "message",
    sample: (type) => ({ [type]: {} }),
  },
  telnyx: {
    displayName: "Telnyx",
    secretHint: "the account's public key (base64)",
    scheme: {
      family: "ed25519",
      header: "telnyx-signature-ed25519",
      content: "{ts}|{body}",
      encoding: "base64",
      timestamp: "header:telnyx-timestamp",
    },
    eventId: "data.id",
    eventType: "data.event_type",
    exampleType: "message.received",
  },
  twilio: {
    displayName: "Twilio",
    secretHint: "the account's auth token, or the shared key if you have set one",
    scheme: { family: "twilio" },
    eventId: "header:i-twilio-idempotency-token",
    acknowledge: () => textReply('<?xml version="1.0" encoding="UTF-8"?><Response/>', "text/xml"),
    caveats: [SIGNS_URL, UNSIGNED_ID, "The acknowledgement is empty TwiML: no reply is sent, and a call ends."],
    sample: (_, id) => ({ MessageSid: id, MessageStatus: "delivered" }),
  },
  twitch: {
    displayName: "Twitch EventSub",
    secretHint: "the secret given with the subscription",
    scheme: hmac("twitch-eventsub-message-signature", {
      ...SHA256_PREFIX,
      content: "{header:twitch-eventsub-message-id}{ts}{body}",
      timestamp: "header:twitch-eventsub-message-timestamp",
      timestampUnit: "rfc3339",
    }),
    tolerance: 600,
    eventId: "header:twitch-eventsub-message-id",
    eventType: twitchType,
    handshake: twitchHandshake,
    exampleType: "channel.follow",
    sample: (type) => ({ subscription: { type }, event: {} }),
  },
  typeform: {
    displayName: "Typeform",
    secretHint: "the webhook's secret",
    scheme: hmac("typeform-signature", { ...SHA256_PREFIX, encoding: "base64" }),
    eventId: "event_id",
    eventType: "event_type",
    exampleType: "form_response",
  },
  vercel: {
    displayName: "Vercel",
    secretHint: "the webhook's secret, or an integration's client secret",
    scheme: hmac("x-vercel-signature", { hash: "sha1" }),
    ...ID_AND_TYPE,
    exampleType: "deployment.succeeded",
  },
  workos: {
    displayName: "WorkOS",
    secretHint: "the endpoint's secret",
    scheme: hmac("workos-signature", { ...TIMESTAMP_INLINE, format: "t={ts}, v1={signature}", timestampUnit: "ms" }),
    eventId: "id",
    eventType: "event",
    exampleType: "user.created",
  },
  zoom: {
    displayName: "Zoom",
    secretHint: "the app's secret token",
    scheme: hmac("x-zm-signature", { ...SLACK_STYLE, timestamp: "header:x-zm-request-timestamp" }),
    eventType: "event",
    handshake: zoomHandshake,
    exampleType: "meeting.ended",
  },
  unsigned: {
    displayName: "Any sender that does not sign",
    secretHint: "none",
    scheme: { family: "unsigned" },
    eventType: "type",
    caveats: [SECRET_URL],
    exampleType: "example.created",
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof ROWS;
export const PROVIDERS: Readonly<Record<ProviderName, Provider>> = ROWS;
export const PROVIDER_NAMES = Object.keys(ROWS) as readonly ProviderName[];

// Standard Webhooks and those who sign by it, and the schemes that belong to no provider.
import type { Provider } from "../row.ts";
import { xWebhookId } from "../rules.ts";
import { hmac, SECRET_URL, standard } from "./parts.ts";

export const GENERAL = {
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
  unsigned: {
    displayName: "Any sender that does not sign",
    secretHint: "none",
    scheme: { family: "unsigned" },
    eventType: "type",
    caveats: [SECRET_URL],
    exampleType: "example.created",
  },
} satisfies Record<string, Provider>;

// Event ids and types that no selector can state.
import { standardHeaders } from "./families/standard-webhooks.ts";
import type { Fields, Path } from "./fields.ts";
import type { StandardScheme } from "./row.ts";
import type { Rule } from "./selector.ts";

export function standardId(scheme: StandardScheme): Rule {
  return {
    description: `\`header:${scheme.headerPrefix ?? "webhook"}-id\``,
    read: (_, request) => request.header(standardHeaders(request, scheme).id),
  };
}

export const gitlabId: Rule = {
  description: "`header:webhook-id`, else `header:idempotency-key`",
  samplePlace: "header:idempotency-key",
  read: (fields, request) =>
    standardId({ family: "standard-webhooks" }).read(fields, request) ?? request.header("idempotency-key"),
};

export const xWebhookId: Rule = {
  description: "`id` of an envelope, else `header:x-webhook-id`",
  samplePlace: "header:x-webhook-id",
  // Outside an envelope, `id` is as likely to name a resource that has many events.
  read: (fields, request) =>
    (fields.text(["type"]) && fields.text(["occurred_at"]) && fields.text(["id"])) || request.header("x-webhook-id"),
};

export const telegramType: Rule = {
  description: "the name beside `update_id`",
  read: (fields) => fields.names([]).find((name) => name !== "update_id"),
};

export const twitchType: Rule = {
  description: "`subscription.type`, or `revocation`",
  read: (fields, request) =>
    request.header("twitch-eventsub-message-type") === "revocation"
      ? "revocation"
      : fields.text(["subscription", "type"]),
};

export const scrapelessType: Rule = {
  description: "`task.completed` or `task.failed`",
  read: (fields) =>
    (fields.text(["success"]) ?? String(fields.text(["status"]) === "success")) === "true"
      ? "task.completed"
      : "task.failed",
};

function elementsAt(fields: Fields, ...path: string[]): Path[] {
  return fields.names(path).map((index) => [...path, index]);
}

export const metaType: Rule = {
  description: "`object`, with the `field` that the entry's changes share, as `page.feed`",
  read(entry, request): string | undefined {
    const object = request.fields.text(["object"]);
    const [field, ...others] = new Set(elementsAt(entry, "changes").map((change) => entry.text([...change, "field"])));
    return object && field && others.length === 0 ? `${object}.${field}` : object;
  },
};

export const metaId: Rule = {
  description: "the ids of the entry's messages and statuses, when all have one",
  read(entry): string | undefined {
    const ids = elementsAt(entry, "messaging").map((item) => entry.text([...item, "message", "mid"]));
    for (const change of elementsAt(entry, "changes")) {
      const before = ids.length;
      for (const message of elementsAt(entry, ...change, "value", "messages")) ids.push(entry.text([...message, "id"]));
      // A status carries the id of its message, which has one per step and recipient.
      for (const status of elementsAt(entry, ...change, "value", "statuses")) {
        const parts = ["id", "status", "recipient_id"].map((name) => entry.text([...status, name]));
        ids.push(parts[0] && parts.join(":"));
      }
      if (ids.length === before) return undefined;
    }
    return ids.length > 0 && ids.every(Boolean) ? ids.join(",") : undefined;
  },
};

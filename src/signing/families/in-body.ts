// Signatures that stand inside the body and cover a few of its fields.
import { randomBytes } from "node:crypto";
import { type Fields, JsonValue } from "../fields.ts";
import { isRecord, parsePayload } from "../payload.ts";
import { noMatchingSignature, VerificationError } from "../verification-error.ts";
import { hmac } from "./algorithms.ts";
import { type Authenticate, type Draft, type Family, formatTimestamp, parseTimestamp } from "./family.ts";

function lacking(what: string): VerificationError {
  return new VerificationError("malformed_body", `The body must have ${what}`);
}

function rewriteJson(draft: Draft, change: (payload: Record<string, unknown>) => void): void {
  const payload = parsePayload(draft.body, undefined);
  if (!isRecord(payload)) throw lacking("a JSON object to put the signature in");
  change(payload);
  draft.body = Buffer.from(JSON.stringify(payload));
}

const MAILGUN = hmac("sha256", "hex");

export const mailgunFamily: Family = {
  authenticator({ secrets }): Authenticate {
    const matches = MAILGUN.matcher(secrets);
    return ({ fields }) => {
      const read = (name: string): string | undefined => fields.text(["signature", name]) ?? fields.text([name]);
      const [timestamp, token, signature] = ["timestamp", "token", "signature"].map(read);
      if (!timestamp || !token || !signature) throw lacking("Mailgun's timestamp, token and signature");
      const sentAt = parseTimestamp(timestamp, "s", undefined);
      // The two are signed with nothing between them, so only the joined text is unique to the signature.
      const signed = timestamp + token;
      if (matches([signed], [signature, read("parent-signature") ?? ""])) return { sentAt, oneTimeToken: signed };
      throw noMatchingSignature("it is the webhook signing key, not an API key");
    };
  },

  sign(draft, { secret, nowMs }): void {
    const timestamp = formatTimestamp(nowMs);
    const token = randomBytes(25).toString("hex");
    rewriteJson(draft, (payload) => {
      payload.signature = { timestamp, token, signature: MAILGUN.sign(secret, [timestamp, token]) };
    });
  },
};

const ADYEN = hmac("sha256", "base64", "hex");
const ADYEN_SIGNED_PATHS = [
  "pspReference",
  "originalReference",
  "merchantAccountCode",
  "merchantReference",
  "amount.value",
  "amount.currency",
  "eventCode",
  "success",
].map((path) => ["NotificationRequestItem", ...path.split(".")]);

function adyenContent(item: Fields): string[] {
  return [ADYEN_SIGNED_PATHS.map((path) => item.text(path) ?? "").join(":")];
}

export const adyenFamily: Family = {
  authenticator({ secrets }): Authenticate {
    const matches = ADYEN.matcher(secrets);
    return ({ json }) => {
      const items = json.at(["notificationItems"])?.elements();
      if (!items?.length) throw lacking("at least one of notificationItems, as JSON");
      for (const item of items) {
        const signature = item.text(["NotificationRequestItem", "additionalData", "hmacSignature"]);
        if (!signature) throw lacking("additionalData.hmacSignature in every item");
        if (!matches(adyenContent(item), [signature])) throw noMatchingSignature("no item was changed");
      }
      return {};
    };
  },

  sign(draft, { secret }): void {
    rewriteJson(draft, ({ notificationItems }) => {
      if (!Array.isArray(notificationItems)) throw lacking("notificationItems");
      for (const item of notificationItems) {
        const event: unknown = item?.NotificationRequestItem;
        if (!isRecord(event)) throw lacking("a NotificationRequestItem in every item");
        const hmacSignature = ADYEN.sign(secret, adyenContent(new JsonValue(Buffer.from(JSON.stringify(item)))));
        event.additionalData = { ...(isRecord(event.additionalData) ? event.additionalData : {}), hmacSignature };
      }
    });
  },
};

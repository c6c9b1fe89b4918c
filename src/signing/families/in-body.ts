// Signatures that stand inside the body and cover a few of its fields.
import { randomBytes } from "node:crypto";
import { type Fields, JsonValue } from "../fields.ts";
import { isForm } from "../payload.ts";
import { noMatchingSignature, VerificationError } from "../verification-error.ts";
import { hmac } from "./algorithms.ts";
import { type Authenticate, type Family, formatTimestamp, parseTimestamp } from "./family.ts";

function lacking(what: string): VerificationError {
  return new VerificationError("malformed_body", `The body must have ${what}`);
}

/** A form with these fields set, and its other bytes as they were. */
function formWith(form: Buffer, fields: Record<string, string>): Buffer {
  const isOther = (pair: string): boolean => pair !== "" && !Object.hasOwn(fields, pair.replace(/=.*/s, ""));
  const others = form.toString("latin1").split("&").filter(isOther);
  return Buffer.from([...others, new URLSearchParams(fields)].join("&"), "latin1");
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
    const fields = { timestamp, token, signature: MAILGUN.sign(secret, [timestamp, token]) };
    const json = new JsonValue(draft.body);
    if (json.isObject) draft.body = json.with(["signature"], fields);
    else if (isForm(draft.headers["content-type"])) draft.body = formWith(draft.body, fields);
    else throw lacking("a JSON object or a form to put the signature in");
  },
};

const ADYEN = hmac("sha256", "base64", "hex");
const ADYEN_SIGNATURE_PATH = ["NotificationRequestItem", "additionalData", "hmacSignature"];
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
        const signature = item.text(ADYEN_SIGNATURE_PATH);
        if (!signature) throw lacking("additionalData.hmacSignature in every item");
        if (!matches(adyenContent(item), [signature])) throw noMatchingSignature("no item was changed");
      }
      return {};
    };
  },

  sign(draft, { secret }): void {
    const items = new JsonValue(draft.body).at(["notificationItems"])?.elements();
    if (!items) throw lacking("notificationItems");
    for (const [index, item] of items.entries()) {
      if (!item.at(["NotificationRequestItem"])?.isObject) throw lacking("a NotificationRequestItem in every item");
      const path = ["notificationItems", String(index), ...ADYEN_SIGNATURE_PATH];
      draft.body = new JsonValue(draft.body).with(path, ADYEN.sign(secret, adyenContent(item)));
    }
  },
};

import type { Scheme } from "../row.ts";
import type { Family } from "./family.ts";
import { headerFamily } from "./header-signature.ts";
import { adyenFamily, mailgunFamily } from "./in-body.ts";
import { standardFamily } from "./standard-webhooks.ts";
import { tokenFamily } from "./token.ts";
import { twilioFamily } from "./twilio.ts";

export const unsignedFamily: Family = { authenticator: () => () => ({}), sign: () => undefined };

export function familyOf(scheme: Scheme): Family {
  switch (scheme.family) {
    case "standard-webhooks":
      return standardFamily(scheme);
    case "hmac":
    case "ed25519":
    case "ecdsa-p256":
      return headerFamily(scheme);
    case "token":
      return tokenFamily(scheme.header);
    case "twilio":
      return twilioFamily;
    case "mailgun":
      return mailgunFamily;
    case "adyen":
      return adyenFamily;
    case "unsigned":
      return unsignedFamily;
  }
}

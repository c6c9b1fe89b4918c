import { sameToken } from "../hmac.ts";
import { VerificationError } from "../verification-error.ts";
import type { Family } from "./family.ts";

/** The header is the secret itself. It proves the sender, and nothing about the body. */
export function tokenFamily(header: string): Family {
  const name = header.toLowerCase();
  return {
    authenticator:
      ({ secrets }) =>
      (request) => {
        const token = request.requireHeader(name);
        if (secrets.some((secret) => sameToken(token, secret))) return {};
        throw new VerificationError("no_matching_signature", `The ${name} header does not equal the secret`);
      },
    sign(draft, { secret }): void {
      draft.headers[name] = secret;
    },
  };
}

import { hash } from "node:crypto";
import { MAX_ENTRIES } from "../../model/json-scan.ts";
import { sameSignature } from "../hmac.ts";
import type { Incoming } from "../incoming.ts";
import { formValues, hasTooManyFields, isForm } from "../payload.ts";
import { malformedHeader, noMatchingSignature, VerificationError } from "../verification-error.ts";
import { hmac } from "./algorithms.ts";
import type { Authenticate, Family } from "./family.ts";

const SIGNATURE = "x-twilio-signature";
const SETTINGS = "x-twilio-webhooks-signature-settings";
const SHA1 = hmac("sha1", "base64");
const SHA256 = hmac("sha256", "base64");

function signedFields(body: Buffer): Buffer {
  const text = body.toString();
  if (hasTooManyFields(text))
    throw new VerificationError("malformed_body", `The form has more than ${MAX_ENTRIES} fields`);
  const fields = [...formValues(text)].sort(([left], [right]) => (left < right ? -1 : 1));
  return Buffer.from(
    fields.flatMap(([name, values]) => [...new Set(values)].sort().map((value) => name + value)).join(""),
  );
}

/** Twilio signs the URL with its port for some products and without for others, and may encode the query anew. */
function spellings(request: Incoming): Set<string> {
  const url = new URL(request.url);
  const credentials = url.username ? `${url.username}${url.password && `:${url.password}`}@` : "";
  const host = `${url.protocol}//${credentials}${url.hostname}`;
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const encodedAnew = [...url.searchParams].map((pair) => pair.map(encodeURIComponent).join("=")).join("&");
  const paths = [request.query, url.search.slice(1), encodedAnew].map((query) => url.pathname + (query && `?${query}`));
  return new Set([request.url, ...paths.flatMap((path) => [host + path, `${host}:${port}${path}`])]);
}

function usesSha256(request: Incoming): boolean {
  const algorithm = /(?:^|,)\s*algorithm=([^,]*)/.exec(request.header(SETTINGS) ?? "")?.[1]?.trim() ?? "HMAC_SHA1";
  if (algorithm === "HMAC_SHA1" || algorithm === "HMAC_SHA256") return algorithm === "HMAC_SHA256";
  throw malformedHeader(SETTINGS, "the algorithm HMAC_SHA1 or HMAC_SHA256");
}

export const twilioFamily: Family = {
  authenticator({ secrets }): Authenticate {
    const matchesSha1 = SHA1.matcher(secrets);
    const matchesSha256 = SHA256.matcher(secrets);
    return (request) => {
      const signatures = [request.requireHeader(SIGNATURE)];
      const matches = usesSha256(request) ? matchesSha256 : matchesSha1;
      const urls = [...spellings(request)];
      // A body that is no form is covered by its hash in the URL.
      const bodyHash = new URLSearchParams(request.query).get("bodySHA256");
      if (bodyHash !== null && !sameSignature(bodyHash, hash("sha256", request.body))) throw noMatchingSignature();
      const fields = bodyHash === null ? signedFields(request.body) : "";
      if (urls.some((url) => matches([url, fields], signatures))) return {};
      throw noMatchingSignature("the URL is the public one that Twilio called");
    };
  },

  sign(draft, { secret }): void {
    const hasFields = draft.body.length === 0 || isForm(draft.headers["content-type"]);
    if (!hasFields) draft.url += `${draft.url.includes("?") ? "&" : "?"}bodySHA256=${hash("sha256", draft.body)}`;
    draft.headers[SIGNATURE] = SHA1.sign(secret, [draft.url, hasFields ? signedFields(draft.body) : ""]);
  },
};

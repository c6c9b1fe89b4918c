import { invalid } from "../model/errors.ts";

export const MAX_CUSTOM_HEADERS = 64;
export const MAX_HEADER_NAME_LENGTH = 256;
export const MAX_HEADER_VALUE_LENGTH = 4_096;
export const MAX_CUSTOM_HEADERS_LENGTH = 16_384;

const RESERVED = new Set(
  `webhook-id webhook-timestamp webhook-signature webhook-challenge webhook-challenge-response
  x-webhook-id x-webhook-timestamp x-webhook-signature
  host connection proxy-connection keep-alive expect te trailer trailers transfer-encoding upgrade http2-settings
  content-length content-type content-encoding content-language content-location
  user-agent proxy-authenticate proxy-authorization age cache-control clear-site-data expires pragma warning
  metadata-flavor`.split(/\s+/),
);
const RESERVED_PREFIX = /^(?:svix-|x-svix-|x-amz-|x-amzn-|x-google|x-goog-|x-gfe|x-azure-|x-fd-|x-aws-ec2-metadata-)/;
const TOKEN = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;
const SENSITIVE = /auth|cookie|token|secret|passw|credential|signature|session|jwt|apikey|(?:^|[-_])key(?:$|[-_])/i;

/** Refuses headers that could not be sent, or that would change a request's framing or signature. */
export function checkCustomHeaders(headers: Record<string, string>, loc: string[]): void {
  const entries = Object.entries(headers);
  if (entries.length > MAX_CUSTOM_HEADERS) throw invalid(loc, `must have at most ${MAX_CUSTOM_HEADERS} headers`);
  const seen = new Set<string>();
  let length = 0;
  for (const [name, value] of entries) {
    const lowerName = name.toLowerCase();
    const problem = seen.has(lowerName) ? "is given twice, in different case" : problemOf(name, value);
    if (problem !== undefined) {
      // A whole "Name: value" line pasted as the name must not echo its value.
      const shown = name.slice(0, MAX_HEADER_NAME_LENGTH).replace(/([:=\r\n]).+/s, "$1…");
      throw invalid(loc, `header ${JSON.stringify(shown)} ${problem}`);
    }
    seen.add(lowerName);
    length += name.length + value.length;
  }
  if (length > MAX_CUSTOM_HEADERS_LENGTH) {
    throw invalid(loc, `names and values together must be at most ${MAX_CUSTOM_HEADERS_LENGTH} bytes`);
  }
}

/** Whether the value is withheld when an endpoint's headers are read. */
export function isSensitiveHeader(name: string): boolean {
  return SENSITIVE.test(name);
}

function problemOf(name: string, value: string): string | undefined {
  if (name.length > MAX_HEADER_NAME_LENGTH) return `has a name longer than ${MAX_HEADER_NAME_LENGTH} characters`;
  if (!TOKEN.test(name)) return "is not a valid name: use letters, digits and hyphens, without spaces or a colon";
  // CGI-style servers read "_" as "-", so `webhook_id` would stand in for `webhook-id`.
  const asRead = name.toLowerCase().replaceAll("_", "-");
  if (RESERVED.has(asRead) || RESERVED_PREFIX.test(asRead)) return "is reserved and cannot be set";
  if (typeof value !== "string") return "must have a string value";
  if (value.length > MAX_HEADER_VALUE_LENGTH) return `has a value longer than ${MAX_HEADER_VALUE_LENGTH} bytes`;
  if (/[\r\n]/.test(value)) return "has a line break in its value";
  if (/[^\t -~\u00a0-\u00ff]/.test(value)) return "has a control character or one outside Latin-1 in its value";
  return undefined;
}

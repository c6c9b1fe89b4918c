// Most providers: one header holds a signature over a template of body, timestamp and URL.
import type { Content } from "../hmac.ts";
import { Incoming } from "../incoming.ts";
import type { HeaderScheme } from "../row.ts";
import { compileSelector, headerNamedBy, templateParts } from "../selector.ts";
import { malformedHeader, noMatchingSignature } from "../verification-error.ts";
import { algorithmOf } from "./algorithms.ts";
import { type Authenticate, type Family, formatTimestamp, parseTimestamp, splitEntries } from "./family.ts";

const ENTRY_SEPARATOR = /[,;]/;
/** The escapes that HubSpot decodes before it signs a URL. */
const DECODED_ESCAPES = /%(3A|2F|3F|40|21|24|27|28|29|2A|2C|3B)/gi;

type Piece = (request: Incoming, timestamp: string) => string | Uint8Array;

const PLACEHOLDERS: Record<string, Piece> = {
  body: (request) => request.raw,
  ts: (_, timestamp) => timestamp,
  method: (request) => request.method,
  url: (request) => request.url,
  decodedUrl: (request) => request.url.replace(DECODED_ESCAPES, decodeURIComponent),
};

function compileContent(template: string): (request: Incoming, timestamp: string) => Content {
  const pieces = templateParts(template).flatMap((part, index): Piece[] => {
    if (index % 2 === 0) return part ? [() => part] : [];
    const header = headerNamedBy(part) ?? part;
    return [PLACEHOLDERS[part] ?? ((request) => request.requireHeader(header))];
  });
  return (request, timestamp) => pieces.map((piece) => piece(request, timestamp));
}

/** What stands before `placeholder` in its entry of the format, such as `v1=`. */
function labelOf(format: string, placeholder: string): string | undefined {
  const entry = format.split(ENTRY_SEPARATOR).find((text) => text.endsWith(placeholder));
  return entry?.trim().slice(0, -placeholder.length);
}

/** Which entry is a timestamp that has no label. After the signatures, of which there may be several, it is the last. */
function bareTimestampAt(format: string): number {
  return format.endsWith("{ts}") ? -1 : format.split(ENTRY_SEPARATOR).findIndex((entry) => entry.trim() === "{ts}");
}

function valuesLabelled(label: string, entries: string[]): string[] {
  return entries.filter((entry) => entry.startsWith(label)).map((entry) => entry.slice(label.length));
}

export function headerFamily(scheme: HeaderScheme): Family {
  const { format = "{signature}", content = "{body}", timestampUnit = "s" } = scheme;
  const names = [scheme.header].flat().map((name) => name.toLowerCase());
  const name = names[0] as string;
  const algorithm = algorithmOf(scheme);
  const contentOf = compileContent(content);
  const signatureLabel = labelOf(format, "{signature}") ?? "";
  const timestampLabel = labelOf(format, "{ts}");
  const timestampAt = timestampLabel === "" ? bareTimestampAt(format) : 0;
  const timestampHeader = headerNamedBy(scheme.timestamp?.trim() ?? "");
  const readFromBody = compileSelector(scheme.timestamp);
  const isTimed = timestampLabel !== undefined || scheme.timestamp !== undefined;
  const timestampSource = timestampLabel === undefined ? timestampHeader : name;
  const alsoCheck = /url\}/i.test(content) ? "the URL is the public one that the provider called" : undefined;
  const signsTimestamp = templateParts(content).some((part, index) => index % 2 === 1 && part === "ts");

  function timestampOf(request: Incoming, entries: string[]): string {
    if (timestampLabel !== undefined) return valuesLabelled(timestampLabel, entries).at(timestampAt) ?? "";
    return timestampHeader ? request.requireHeader(timestampHeader) : (readFromBody(request.fields, request) ?? "");
  }

  return {
    authenticator({ secrets }): Authenticate {
      const matches = algorithm.matcher(secrets);
      return (request) => {
        const entries = splitEntries(name, request.requireHeader(...names), ENTRY_SEPARATOR).map((text) => text.trim());
        const signatures = valuesLabelled(signatureLabel, entries);
        if (signatures.length === 0) throw malformedHeader(name, format);
        const timestamp = signsTimestamp ? timestampOf(request, entries) : undefined;
        const sentAt = timestamp === undefined ? undefined : parseTimestamp(timestamp, timestampUnit, timestampSource);
        if (!matches(contentOf(request, timestamp ?? ""), signatures)) throw noMatchingSignature(alsoCheck);
        if (!isTimed) return {};
        // A timestamp that is signed as part of the body is read only now that the body can be trusted.
        return { sentAt: sentAt ?? parseTimestamp(timestampOf(request, entries), timestampUnit, undefined) };
      };
    },

    sign(draft, { secret, nowMs }): void {
      const request = new Incoming(draft.body, draft.headers, draft);
      const timestamp = timestampSource ? formatTimestamp(nowMs, timestampUnit) : timestampOf(request, []);
      if (timestampHeader) draft.headers[timestampHeader] = timestamp;
      const signature = algorithm.sign(secret, contentOf(request, timestamp));
      draft.headers[name] = format.replace("{ts}", timestamp).replace("{signature}", signature);
    },
  };
}

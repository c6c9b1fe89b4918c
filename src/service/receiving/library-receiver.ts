import type { ReceivedRequest } from "../../model/http.ts";
import type { Settings } from "../../model/settings.ts";
import type { Arrival } from "./reception.ts";

export interface ReceiverOptions {
  /** What stands before the request's path in the URL that the provider calls. Twilio and a few others sign that URL. */
  publicUrl?: string;
}

/** The token of an unsigned source: `?token=`, or else the last part of the path. */
function tokenOf(target: string): string {
  const [path = "", query] = target.split("?");
  const inQuery = query === undefined ? null : new URLSearchParams(query).get("token");
  return inQuery ?? path.split("/").findLast(Boolean) ?? "";
}

/** Works out, for a receiver in the application's own server, what the gateway knows from its route. */
export function arrivalsOf(
  source: string,
  settings: Settings,
  { publicUrl }: ReceiverOptions,
): (head: Omit<ReceivedRequest, "body">, readBody: Arrival["readBody"]) => Arrival {
  if (publicUrl !== undefined && !URL.canParse(publicUrl)) {
    throw new TypeError("publicUrl must be a URL such as https://example.com");
  }
  const base = publicUrl?.trim().replace(/\/+$/, "") ?? (settings.publicUrl && new URL(settings.publicUrl).origin);
  return ({ method, url, headers }, readBody) => {
    const [, origin, target = ""] = /^(https?:\/\/[^/?]*)?(.*)$/s.exec(url) ?? [];
    const protocol = /^https\b/.test(`${headers["x-forwarded-proto"]}`) ? "https" : "http";
    const called = (base ?? origin ?? `${protocol}://${headers.host}`) + target;
    return { source, token: tokenOf(target), needsToken: false, method, url: called, headers, readBody };
  };
}

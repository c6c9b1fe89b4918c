import { unescape as percentDecode } from "node:querystring";
import { invalid } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";

export const URL_LOC = ["body", "url"];

/** Where a socket goes. */
export interface Destination {
  secure: boolean;
  /** A name in ASCII, or an IP address without brackets. */
  hostname: string;
  port: number;
}

export function destinationOf(url: URL): Destination {
  const secure = url.protocol === "https:";
  return { secure, hostname: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || (secure ? 443 : 80)) };
}

/** Decoded `user:password`. */
export function credentialsOf({ username, password }: URL): string | undefined {
  return username === "" && password === "" ? undefined : `${percentDecode(username)}:${percentDecode(password)}`;
}

/** Errors never quote the text, since it may hold a password. */
export function parseEndpointUrl(text: string): URL {
  if (text.length > LIMITS.urlLength) throw invalid(URL_LOC, `must be at most ${LIMITS.urlLength} characters`);
  // `URL` would silently drop these, and join two pasted lines into one address.
  if (/\p{Cc}/u.test(text)) throw invalid(URL_LOC, "must not contain line breaks or control characters");
  if (!/^https?:\/\//i.test(text)) throw invalid(URL_LOC, "must begin with https://");
  if (!URL.canParse(text)) throw invalid(URL_LOC, "is not a valid URL: check its host name and port");
  return new URL(text);
}

/** The text to save: the user's own if every parser reads it alike, otherwise the normal form without credentials. */
export function savedForm(text: string, url: URL): string {
  const plainHost = /^https?:\/\/(\[[^\]]*\]|[^/?#:@]*)(?::\d+)?(?:[/?#]|$)/.exec(text)?.[1];
  if (plainHost?.toLowerCase() === url.hostname && !/[^!-~]|["<>\\]/.test(text)) return text;
  const path = url.href.slice(url.href.indexOf("/", url.protocol.length + 2));
  return url.origin + (path === "/" && !text.endsWith("/") ? "" : path);
}

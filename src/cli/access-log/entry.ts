import { unescape as percentDecode } from "node:querystring";
import { badRequest } from "../../model/errors.ts";
import { compileLogFormat } from "./log-format.ts";

/** One request. Its texts hold no control characters. */
export interface AccessLogEntry {
  /** When nginx finished the request, in milliseconds since 1970. */
  time: number;
  method: string | undefined;
  /** Without query string and ingest URL token. Undefined if the client sent no request that nginx could read. */
  path: string | undefined;
  status: number;
  durationMs: number | undefined;
  webhookId: string | undefined;
}

/** Returns undefined for a line that does not fit the format. */
type LineParser = (text: string) => AccessLogEntry | undefined;

const timeVariables = ["msec", "time_iso8601", "time_local"];
/** `$redacted_uri` is defined by deploy/nginx.conf. */
const pathVariables = ["request", "request_uri", "uri", "redacted_uri"];
const otherVariables = ["request_method", "request_time", "http_webhook_id", "http_svix_id"];

export function lineParser(format: string): LineParser {
  const wanted = [...timeVariables, ...pathVariables, "status", ...otherVariables];
  const { pattern, groups, escaped } = compileLogFormat(format, wanted);
  const required = (names: string[]): number => {
    const group = names.map((name) => groups.get(name)).find(Boolean);
    if (!group) throw badRequest(`The log format needs ${names.map((name) => `$${name}`).join(" or ")}.`);
    return group;
  };
  const [timeAt, pathAt, statusAt] = [required(timeVariables), required(pathVariables), required(["status"])];
  const [methodAt, durationAt, webhookIdAt, svixIdAt] = otherVariables.map((name) => groups.get(name));
  const hasRequestLine = groups.has("request");

  const textAt = (match: RegExpExecArray, group: number | undefined): string | undefined => {
    const value = group && match[group];
    return value && value !== "-" ? readable(value, escaped) : undefined;
  };
  // Neighbouring lines mostly share their second.
  let timeText = "";
  let time = Number.NaN;

  return (text) => {
    // Untrimmed is for formats whose first or last value may be empty.
    const match = pattern.exec(text.trim()) ?? pattern.exec(text.replace(/^\uFEFF|\r$/g, ""));
    if (!match) return undefined;
    if (match[timeAt] !== timeText) {
      timeText = match[timeAt] as string;
      time = parseTime(timeText);
    }
    if (Number.isNaN(time)) return undefined;

    let method = textAt(match, methodAt);
    let target = textAt(match, pathAt);
    if (hasRequestLine) {
      const request = target === undefined ? null : /^([A-Z_-]+) +([^ ]+)/.exec(target);
      method = request?.[1];
      target = request?.[2];
    }
    const webhookId = textAt(match, webhookIdAt) ?? textAt(match, svixIdAt);
    return {
      time,
      method,
      path: target && safePath(target),
      status: Number(match[statusAt]),
      durationMs: durationAt && Math.round(Number(match[durationAt]) * 1000),
      webhookId: webhookId && detached(webhookId),
    };
  };
}

/** A copy to keep. In V8, a piece of a string holds the whole chunk that it was cut from in memory. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

function parseTime(text: string): number {
  if (text[2] === "/") return Date.parse(text.replace(":", " "));
  return text[4] === "-" ? Date.parse(text) : Math.round(Number(text) * 1000);
}

/** Undoes nginx's escapes, default and JSON, except those of control characters, which could steer a terminal. */
function readable(value: string, escaped: boolean): string {
  if (!/[^ -[\]-~]/.test(value)) return value;
  const text = escaped ? value.replace(/(?:\\x[\dA-F]{2})+|\\u[\dA-F]{4}|\\["\\bfnrt]/g, unescaped) : value;
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

function unescaped(sequence: string): string {
  if (sequence[1] !== "x") return JSON.parse(`"${sequence}"`);
  return Buffer.from(sequence.replaceAll("\\x", ""), "hex").toString();
}

export function safePath(target: string): string {
  const end = target.search(/[?#]/);
  let path = end < 0 ? target : target.slice(0, end);
  // A request may name a whole URL, credentials included.
  if (path[0] !== "/") path = path.replace(/^(\w+:\/\/)?[^/]*/, "") || "/";
  // A token follows "/in/", under whatever prefix a proxy gives the route and however a sender encodes it.
  const decoded = path.includes("%") ? percentDecode(path) : path;
  const marker = decoded.search(/.\/in\//i);
  return marker < 0 ? path : `${readable(decoded.slice(0, marker + 1), false)}/in/{token}`;
}

import type { SignedRequest } from "../../signing/index.ts";
import { CliError } from "../frame/errors.ts";

/** A request as someone saved it. Header names are lower case. */
export interface Capture {
  method: string;
  url: string | undefined;
  headers: Record<string, string>;
  body: Buffer;
}

const REQUEST_LINE = /^([A-Z]+) +(\S+)(?: +HTTP\/[\d.]+)?$/i;
const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]+) *:(.*)$/;

function withoutChunking(body: Buffer): Buffer {
  const chunks: Buffer[] = [];
  for (let at = 0; ; ) {
    const [frame, size = ""] =
      /^(?:\r?\n)?([\da-f]{1,8})(?:;.*)?(?:\r?\n|$)/i.exec(body.toString("latin1", at, at + 256)) ?? [];
    // Most tools keep the header but show the body already joined.
    if (frame === undefined) return body;
    const length = Number.parseInt(size, 16);
    if (length === 0) return Buffer.concat(chunks);
    at += frame.length + length;
    chunks.push(body.subarray(at - length, at));
  }
}

/** An optional request line, headers, an empty line, and the body, whose bytes are not touched. */
export function parseCapture(name: string, bytes: Buffer): Capture {
  const text = bytes.toString("latin1");
  if (text.trim() === "") throw new CliError(`${name} is empty`);
  const lead = /^(?:\xef\xbb\xbf)?\s*/.exec(text)?.[0] ?? "";
  const gap = /\r?\n[ \t]*\r?\n|\r\r/.exec(text.slice(lead.length));
  const headEnd = gap ? lead.length + gap.index : bytes.length;
  const lines = bytes
    .toString("utf8", lead.length, headEnd)
    .trimEnd()
    .split(/\r\n?|\n/);
  const headers: Record<string, string> = Object.create(null);
  const [, method = "POST", target] = REQUEST_LINE.exec(lines[0]?.trim() ?? "") ?? [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 && target) continue;
    const [, spelling, value = ""] = HEADER_LINE.exec(line.trim()) ?? [];
    if (!spelling) {
      const hint = "A capture is the headers, an empty line and the body. For a body alone use --body and --header.";
      throw new CliError(`${name}, line ${index + lead.split("\n").length}, is not a header`, { hint });
    }
    const header = spelling.toLowerCase();
    headers[header] = header in headers ? `${headers[header]}, ${value.trim()}` : value.trim();
  }

  let body = bytes.subarray(headEnd + (gap?.[0].length ?? 0));
  const length = Number(headers["content-length"] ?? Number.NaN);
  if (/chunked/i.test(headers["transfer-encoding"] ?? "")) body = withoutChunking(body);
  // A line break past the stated length is the editor's, not the request's.
  else if (length < body.length && /^\s+$/.test(body.toString("latin1", length))) body = body.subarray(0, length);
  const origin = headers.host && `${headers["x-forwarded-proto"] ?? "https"}://${headers.host}`;
  return { method, url: target?.startsWith("/") ? origin && origin + target : target, headers, body };
}

/** The form that `parseCapture` reads. */
export function formatRequest({ method, url, headers, body }: SignedRequest): Buffer {
  const fields = Object.entries({ ...headers, "content-length": body.length }).map(
    ([name, value]) => `${name}: ${value}`,
  );
  return Buffer.concat([Buffer.from([`${method} ${url} HTTP/1.1`, ...fields, "", ""].join("\r\n")), body]);
}

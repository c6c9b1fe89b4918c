// The usual ways in which a request or a secret comes to differ from what was signed, each with its undoing.

import { isUtf8 } from "node:buffer";
import { unicodeEscape } from "../../model/text.ts";
import type { Capture } from "./capture.ts";

export interface Trial extends Capture {
  secret: string;
}

export interface Mistake {
  cause: string;
  explanation: string;
  undo(trial: Trial): Partial<Trial> | undefined;
}

const RAW_BODY = "Verify the request's raw bytes, before any parser sees them.";
const JSON_TOKEN = /"(?:[^"\\]+|\\.)*"?|[^\s",:[\]{}]+|\S/g;

function ofBody(cause: string, explanation: string, change: (text: string) => string | undefined): Mistake {
  return {
    cause,
    explanation,
    undo({ body }) {
      const text = isUtf8(body) ? change(body.toString()) : undefined;
      return text === undefined ? undefined : { body: Buffer.from(text) };
    },
  };
}

function tokensOf(json: string): string[] | undefined {
  return /^\s*[[{]/.test(json) ? (json.match(JSON_TOKEN) ?? []) : undefined;
}

/** Lays JSON out again token by token, so that its numbers and escapes stay as they are. */
function laidOut(json: string, colon: string, comma: string, indent = ""): string | undefined {
  let depth = 0;
  const newLine = (): string => indent && `\n${indent.repeat(Math.max(0, Math.min(depth, 256)))}`;
  return tokensOf(json)
    ?.map((token, index, tokens) => {
      if (token === "{" || token === "[") depth++;
      if (token === "}" || token === "]") depth--;
      if (token === "{" || token === "[") return /^[\]}]/.test(tokens[index + 1] ?? "") ? token : token + newLine();
      if (token === "}" || token === "]") return /^[[{]/.test(tokens[index - 1] ?? "") ? token : newLine() + token;
      return token === ":" ? colon : token === "," ? comma + newLine() : token;
    })
    .join("");
}

function layout(how: string, colon: string, comma: string, indent?: string): Mistake {
  const explanation = `The JSON was written again: what was signed was ${how}. ${RAW_BODY}`;
  return ofBody("body_rewritten", explanation, (text) => laidOut(text, colon, comma, indent));
}

function escapes(how: string, change: (text: string) => string): Mistake {
  return ofBody("body_rewritten", `The JSON was written again: what was signed had ${how}. ${RAW_BODY}`, change);
}

function ofSecret(cause: string, explanation: string, change: (secret: string) => string): Mistake {
  return { cause, explanation, undo: ({ secret }) => ({ secret: change(secret) }) };
}

const base64 = (text: string): string => Buffer.from(text).toString("base64");
const unprefixed = (secret: string): string => secret.trim().replace(/^whsec_/, "");

function ofTimestamp(explanation: string, pattern: RegExp, replacement: string): Mistake {
  const change = ([name, value]: [string, string]): string[] => [name, value.replace(pattern, replacement)];
  return {
    cause: "milliseconds",
    explanation,
    undo: ({ headers }) => ({ headers: Object.fromEntries(Object.entries(headers).map(change)) }),
  };
}

function ofUrl(how: string, change: (url: string) => string): Mistake {
  const explanation = `The signature covers the URL ${how}. Verify with the exact public URL that the provider calls.`;
  return { cause: "url", explanation, undo: ({ url }) => (url ? { url: change(url) } : undefined) };
}

export const MISTAKES: Mistake[] = [
  ofBody(
    "trailing_newline",
    "The body has a line break at its end that was not signed. Editors, `echo` and loggers add one.",
    (text) => text.replace(/\r?\n$/, ""),
  ),
  ofBody(
    "trailing_newline",
    "The signed body ended in a line break that this one has lost. Do not trim the body.",
    (text) => `${text}\n`,
  ),
  ofBody("white_space", "The body has white space or a byte order mark around it that was not signed.", (text) =>
    text.trim(),
  ),
  ofBody("line_endings", "The body's line endings were changed from LF to CRLF after it was signed.", (text) =>
    text.replaceAll("\r\n", "\n"),
  ),
  ofBody("line_endings", "The body's line endings were changed from CRLF to LF after it was signed.", (text) =>
    text.replace(/\r?\n/g, "\r\n"),
  ),
  ofBody("encoding", "The body was read as Latin-1 and written as UTF-8. Keep it as bytes.", (text) =>
    Buffer.from(text, "latin1").toString(),
  ),
  layout("compact", ":", ","),
  layout("on one line, with spaces after colons and commas", ": ", ", "),
  layout("indented by two spaces", ": ", ",", "  "),
  layout("indented by four spaces", ": ", ",", "    "),
  layout("indented by tabs", ": ", ",", "\t"),
  escapes("\\u escapes for characters beyond ASCII", (text) => text.replace(/[\x80-\uffff]/g, unicodeEscape)),
  escapes("\\u escapes for <, > and &", (text) => text.replace(/[<>&]/g, unicodeEscape)),
  escapes("slashes escaped as \\/", (text) => text.replace(/\\?\//g, "\\/")),
  escapes("plain characters where this has escapes", (text) =>
    text.replace(/\\u(?!00[01]|0022|005c)[\da-f]{4}|\\./gi, (sequence) =>
      sequence.length > 2 || sequence === "\\/" ? JSON.parse(`"${sequence}"`) : sequence,
    ),
  ),
  ofSecret("secret_quoted", "The secret has quotes around it. Remove them.", (secret) =>
    secret.trim().replace(/^(["'])(.*)\1$/, "$2"),
  ),
  ofSecret("secret_newline", "The sender's copy of the secret ends in a line break.", (secret) => `${secret}\n`),
  ofSecret("secret_prefix", "The sender's key includes the whsec_ prefix, which this secret lacks.", (secret) =>
    secret.startsWith("whsec_") ? secret : `whsec_${secret}`,
  ),
  ofSecret("secret_prefix", "The sender's key lacks the whsec_ prefix, which is part of the key here.", unprefixed),
  ofSecret(
    "secret_not_decoded",
    "The sender did not decode the secret: it used the text as the key. The key is the base64 after whsec_, decoded.",
    (secret) => base64(secret.trim()),
  ),
  ofSecret(
    "secret_not_decoded",
    "The sender did not decode the secret: it used the text after whsec_ as the key, where it must decode the base64.",
    (secret) => base64(unprefixed(secret)),
  ),
  ofSecret("secret_encoded", "The secret was base64-encoded once more, as Kubernetes stores it. Decode it.", (secret) =>
    Buffer.from(unprefixed(secret), "base64").toString(),
  ),
  ofTimestamp(
    "The header's timestamp is in milliseconds, but the sender signed it in seconds.",
    /(?<=^|\bts?=)(\d{10})\d{3}\b/,
    "$1",
  ),
  ofTimestamp(
    "The header's timestamp is in seconds, but the sender signed it in milliseconds.",
    /(?<=^|\bts?=)\d{10}\b/,
    "$&000",
  ),
  ofUrl("with the other of http and https", (url) =>
    url.replace(/^https?/, (now) => (now === "http" ? "https" : "http")),
  ),
  ofUrl("with or without its last slash", (url) => url.replace(/\/?(?=\?|$)/, (slash) => (slash ? "" : "/"))),
];

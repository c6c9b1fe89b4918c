import { STATUS_CODES } from "node:http";
import type { FailureCause } from "../model/failure.ts";
import type { MessageOut } from "../model/schemas/messages.ts";
import { isSuccess } from "./frame/http.ts";
import type { Output } from "./frame/output.ts";
import { bold, dim, green, red, type Styled, shorten, yellow } from "./frame/text.ts";

export const CAUSES: Record<FailureCause, string> = {
  status: "answered with an error",
  redirect: "answered with a redirect, which is never followed",
  timeout: "no answer in time",
  dns: "the host name did not resolve",
  connection: "no connection",
  tls: "TLS failed",
  guard: "the guard refused the address",
  handler: "the handler threw",
  expired: "held until its time ran out",
  disabled: "the endpoint was disabled",
  deleted: "the endpoint was deleted",
  expunged: "the payload was expunged",
  discarded: "discarded",
};

/** "204 No Content" in green, "500 Internal Server Error" in red. */
export function statusText(status: number): Styled {
  return (isSuccess(status) ? green : red)(`${status} ${STATUS_CODES[status] ?? ""}`.trim());
}

/** An attempt's status, or why it has none. */
export function outcomeText(status: number, cause: FailureCause | null): Styled {
  if (status > 0) return statusText(status);
  return cause ? red(CAUSES[cause]) : green("handled");
}

export function stateText(state: string): Styled {
  return (state === "succeeded" ? green : state === "dead" ? red : yellow)(state);
}

/** The start of an answer or a payload, on one line. */
export function excerpt(content: Buffer | string, length = 100): string {
  return shorten(
    content
      .slice(0, length * 8)
      .toString()
      .replace(/\s+/g, " ")
      .trim(),
    length,
  );
}

export function showAccepted(out: Output, message: MessageOut): void {
  out.line("Accepted ", bold(message.id));
  if (out.isTerminal) out.line(dim(`Follow it: hookwright trace ${message.id}`));
  out.json({ ...message, payload: undefined });
}

export const PASSED = green("✓");
export const FAILED = red("✗");

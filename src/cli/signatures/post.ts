import { KIB } from "../../model/units.ts";
import type { SignedRequest } from "../../signing/index.ts";
import { EXIT } from "../frame/command.ts";
import { CliError, messageOf } from "../frame/errors.ts";
import { exchange, type HttpAnswer, shownUrl } from "../frame/http.ts";

const MAX_ANSWER = 64 * KIB;

/** Sends a signed request to the user's own receiver. */
export async function post(request: SignedRequest, timeout: number, signal?: AbortSignal): Promise<HttpAnswer> {
  const { method, headers, body } = request;
  const url = new URL(request.url);
  try {
    return await exchange(url, { method, headers, body, timeout, maxBytes: MAX_ANSWER, signal });
  } catch (error) {
    throw new CliError(`cannot reach ${shownUrl(url)}: ${messageOf(error)}`, {
      exitCode: EXIT.unreachable,
      cause: error,
    });
  }
}

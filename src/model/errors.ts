export interface Problem {
  /** Where the bad value is, such as `["body", "channels", "[0]"]`. */
  loc: string[];
  msg: string;
  type: string;
}

/** A refusal that is safe to show to the caller. `status` and `code` are those of the API's answer. */
export class HookwrightError extends Error {
  override readonly name: string = "HookwrightError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly problems: Problem[] = [],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function invalid(loc: string[], msg: string, type = "value_error"): HookwrightError {
  return invalidAll([{ loc, msg, type }]);
}

export function invalidAll(problems: Problem[]): HookwrightError {
  const text = problems.map(({ loc, msg }) => `${pathOf(loc)}: ${msg}`).join("; ");
  return new HookwrightError(422, "validation", text, problems);
}

function pathOf(loc: string[]): string {
  return (loc.length > 1 ? loc.slice(1) : loc).join(".").replaceAll(".[", "[");
}

export function badRequest(message: string, code = "generic_error"): HookwrightError {
  return new HookwrightError(400, code, message);
}

export function unauthenticated(message: string): HookwrightError {
  return new HookwrightError(401, "authentication_failed", message);
}

export function forbidden(message: string): HookwrightError {
  return new HookwrightError(403, "insufficient access", message);
}

export function notFound(what: string, name?: string): HookwrightError {
  const named = name === undefined ? what : `${what} ${JSON.stringify(name.slice(0, 256))}`;
  return new HookwrightError(404, "not_found", `${named} not found`);
}

export function conflict(message: string, code = "conflict"): HookwrightError {
  return new HookwrightError(409, code, message);
}

/** Someone else wrote between a read and the write that was worked out from it. */
export function editConflict(what: string): HookwrightError {
  return conflict(`${what} was changed meanwhile`, "edit_conflict");
}

export function isEditConflict(error: unknown): boolean {
  return error instanceof HookwrightError && error.code === "edit_conflict";
}

export function payloadExpunged(): HookwrightError {
  return badRequest("The message's payload has been expunged", "missing_payload");
}

export function tooLarge(message: string): HookwrightError {
  return new HookwrightError(413, "payload_too_large", message);
}

export function tooManyRequests(message: string): HookwrightError {
  return new HookwrightError(429, "too_many_requests", message);
}

/** The work may succeed later. `cause` is for the log, never for the caller. */
export function unavailable(message: string, cause?: unknown): HookwrightError {
  return new HookwrightError(503, "unavailable", message, [], { cause });
}

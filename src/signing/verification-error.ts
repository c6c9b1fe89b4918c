/** Each reason, with the status to answer. A 500 is the receiver's own fault, so the provider should retry. */
const STATUS = {
  missing_header: 401,
  malformed_header: 401,
  no_matching_signature: 401,
  stale_timestamp: 401,
  future_timestamp: 401,
  malformed_body: 400,
  wrong_verify_token: 403,
  wrong_method: 405,
  parsed_body: 500,
  missing_url: 500,
  malformed_secret: 500,
  invalid_configuration: 500,
} as const;

export type VerificationReason = keyof typeof STATUS;

/** The message never holds a secret, an expected signature or text from the request, so it can be logged and shown. */
export class VerificationError extends Error {
  override readonly name = "VerificationError";
  readonly reason: VerificationReason;
  /** The HTTP status to answer with. */
  readonly status: number;
  /** For a stale or future timestamp: its age in seconds, negative when it lies ahead. */
  readonly skew: number | undefined;

  constructor(reason: VerificationReason, message: string, skew?: number) {
    super(message);
    this.reason = reason;
    this.status = STATUS[reason];
    this.skew = skew;
  }
}

export function misconfigured(message: string): VerificationError {
  return new VerificationError("invalid_configuration", message);
}

export function malformedSecret(message: string): VerificationError {
  return new VerificationError("malformed_secret", message);
}

export function malformedHeader(name: string, expected: string): VerificationError {
  return new VerificationError("malformed_header", `The ${name} header is malformed: expected ${expected}`);
}

export function noMatchingSignature(alsoCheck = "the body is the request's exact bytes"): VerificationError {
  return new VerificationError(
    "no_matching_signature",
    `No signature matches. Check that the secret is this endpoint's own and that ${alsoCheck}`,
  );
}

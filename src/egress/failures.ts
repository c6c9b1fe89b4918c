import type { FailureCause } from "../model/failure.ts";

/** A failure whose message is safe to show to a customer. */
export class EgressError extends Error {
  override readonly name = "EgressError";

  constructor(
    readonly failure: FailureCause,
    message: string,
  ) {
    super(message);
  }
}

const CLOSED = "The receiver closed the connection without an answer";
const UNTRUSTED = "The receiver's certificate is not from a trusted authority, or its chain is incomplete";

const EXPLANATIONS: Record<string, string> = {
  ECONNREFUSED: "The connection was refused",
  ECONNRESET: "The connection was reset",
  EPIPE: CLOSED,
  UND_ERR_SOCKET: CLOSED,
  EHOSTUNREACH: "The host is unreachable",
  ENETUNREACH: "The host's network is unreachable",
  ETIMEDOUT: "The connection timed out",
  UND_ERR_HEADERS_OVERFLOW: "The answer's headers are too large",
  UND_ERR_INVALID_ARG: "The request has a header that cannot be sent",
  ENOTFOUND: "The host name does not exist",
  ENODATA: "The host name has no address",
  ETIMEOUT: "The name server did not answer",
  CERT_HAS_EXPIRED: "The receiver's certificate has expired",
  CERT_NOT_YET_VALID: "The receiver's certificate is not valid yet",
  ERR_TLS_CERT_ALTNAME_INVALID: "The receiver's certificate is for another host name",
  DEPTH_ZERO_SELF_SIGNED_CERT: "The receiver's certificate is self-signed",
  SELF_SIGNED_CERT_IN_CHAIN: UNTRUSTED,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNTRUSTED,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNTRUSTED,
  ERR_SSL_WRONG_VERSION_NUMBER: "The receiver does not speak TLS on this port",
};

const GENERAL = {
  dns: "The host name could not be resolved",
  connection: "The connection failed",
  tls: "The TLS handshake failed",
};

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Only the error's code is used: the messages of Node and OpenSSL name addresses and certificate subjects. */
export function explain(error: unknown, stage: keyof typeof GENERAL): EgressError {
  if (error instanceof EgressError) return error;
  if (error instanceof Error && error.name === "HTTPParserError") {
    return new EgressError(stage, "The answer is not valid HTTP/1.1");
  }
  const code = codeOf(error);
  if (code === undefined) return new EgressError(stage, GENERAL[stage]);
  const known = stage === "dns" && code === "ECONNREFUSED" ? undefined : EXPLANATIONS[code];
  return new EgressError(stage, `${known ?? GENERAL[stage]} (${code})`);
}

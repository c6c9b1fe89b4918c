/** Header names are lower case, as `node:http` gives them. */
export type RequestHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** A request as it arrived, free of any framework. */
export interface ReceivedRequest {
  method: string;
  /** The path and query exactly as sent, or an absolute URL where the framework gives one. */
  url: string;
  headers: RequestHeaders;
  body: Buffer;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** A refusal, such as a `HookwrightError`, in the API's JSON. */
export function errorReply({ status, code, message }: { status: number; code: string; message: string }): Reply {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (status === 503) headers["retry-after"] = "1";
  return { status, headers, body: JSON.stringify({ code, detail: message }) };
}

/** By its spelling alone: no name is resolved. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i.test(host);
}

import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { VERSION } from "../../model/version.ts";
import { usageError } from "./errors.ts";

interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: Uint8Array | string;
  /** For the whole exchange, in milliseconds. */
  timeout: number;
  /** The answer is cut off after this many bytes. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface HttpAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  ms: number;
}

/** A URL as people type it: `localhost:3000/hook` is taken for plain HTTP, since it stays on this machine. */
export function parseUrl(what: string, typed: string): URL {
  const text = typed.trim().replace(/^(?=(localhost|127\.[\d.]+|\[::1])(:\d+)?(\/|$))/i, "http://");
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw usageError(`${what} must be a URL that begins with http:// or https://`);
}

/** Without the credentials and the query, which may be secrets. */
export function shownUrl({ origin, pathname }: URL): string {
  return origin + pathname.replace(/^\/$/, "");
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

const NO_CONNECTION = new Set<unknown>(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH", "ENETUNREACH"]);

/** Whether `exchange` failed before anything was sent. */
export function neverConnected(error: unknown): boolean {
  return NO_CONNECTION.has((error as NodeJS.ErrnoException | undefined)?.code);
}

/** One request to an address that the user named. Unlike `fetch`, it follows no redirect and refuses no port. */
export async function exchange(url: URL, { body, timeout, maxBytes, ...options }: HttpRequest): Promise<HttpAnswer> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const started = performance.now();
  const outgoing = request(url, {
    ...options,
    headers: { "user-agent": `hookwright-cli/${VERSION}`, ...options.headers },
  });
  let late: Error | undefined;
  const timer = setTimeout(() => {
    late = new Error(`no answer within ${timeout / 1000}s`);
    outgoing.destroy(late);
  }, timeout);
  try {
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on("response", resolve).on("error", reject).end(body);
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of incoming) {
      chunks.push(chunk);
      size += chunk.length;
      if (maxBytes !== undefined && size >= maxBytes) break;
    }
    const content = Buffer.concat(chunks).subarray(0, maxBytes);
    return {
      status: incoming.statusCode ?? 0,
      headers: incoming.headers,
      body: content,
      ms: performance.now() - started,
    };
  } catch (error) {
    throw late ?? error;
  } finally {
    clearTimeout(timer);
  }
}

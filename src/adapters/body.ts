import type { IncomingMessage } from "node:http";
import { HookwrightError, tooLarge } from "../model/errors.ts";

function consumedBody(cure: string): HookwrightError {
  return new HookwrightError(
    500,
    "parsed_body",
    `The raw body is gone: a body parser read it before the webhook receiver, so no signature can be checked. ${cure}`,
  );
}

function aborted(): HookwrightError {
  return new HookwrightError(400, "aborted", "The request ended before its body did");
}

function overLimit(maxBytes: number): HookwrightError {
  return tooLarge(`The body is larger than the limit of ${maxBytes} bytes`);
}

function checkSize(size: number, maxBytes: number): void {
  if (size > maxBytes) throw overLimit(maxBytes);
}

/** Stops at the limit without destroying the request, whose socket still has to carry the 413. */
function readStream(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const abort = (): void => reject(aborted());
    checkSize(Number(request.headers["content-length"]), maxBytes);
    if (request.destroyed) return abort();
    request.on("data", (chunk: Buffer) => {
      if (size > maxBytes) return;
      size += chunk.length;
      chunks.push(chunk);
      if (size <= maxBytes) return;
      chunks.length = 0;
      reject(overLimit(maxBytes));
    });
    request.on("end", () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    request.on("error", abort);
    request.on("close", () => request.readableEnded || abort());
    request.resume();
  });
}

/** A request on which middleware may have left the body. */
export type NodeRequest = IncomingMessage & { body?: unknown; rawBody?: unknown; originalUrl?: string };

export async function readNodeBody(request: NodeRequest, maxBytes: number): Promise<Buffer> {
  if (!request.readableDidRead && !request.readableEnded && !request.readableEncoding) {
    return readStream(request, maxBytes);
  }
  // express.raw leaves the bytes in `body`; NestJS, Firebase and the usual `verify` hook leave them in `rawBody`.
  const kept = [request.rawBody, request.body].find(Buffer.isBuffer);
  if (kept) {
    checkSize(kept.length, maxBytes);
    return kept;
  }
  if (request.readableEnded && !request.readableDidRead) return Buffer.alloc(0);
  throw consumedBody(
    'Mount the receiver before express.json(), or put express.raw({ type: "*/*" }) on its path before that parser.',
  );
}

export async function readFetchBody(request: Request, maxBytes: number): Promise<Buffer> {
  if (request.bodyUsed || request.body?.locked) {
    throw consumedBody("Call the receiver before anything calls json() or text(), or give that code request.clone().");
  }
  checkSize(Number(request.headers.get("content-length")), maxBytes);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of request.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw aborted();
  }
  checkSize(size, maxBytes);
  return Buffer.concat(chunks);
}

const LINGER_MS = 2000;

/** Closing at once could reset the connection before the sender has read the 413; never closing would read without end. */
export function dropIfStillSending(request: IncomingMessage): void {
  setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
}

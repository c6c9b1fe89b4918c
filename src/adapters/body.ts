import type { IncomingMessage } from "node:http";
import { HookwrightError, tooLarge, unavailable } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";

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

/** Whose share of the room a body takes: one value for each application or source. */
type Owner = string | number | undefined;

/** The bytes of all large bodies that this process is still reading. */
let uploading = 0;
const uploadingByOwner = new Map<Owner, number>();
const MOST_PIECES = 1024;

/** A body as it arrives. It counts by what has come, so that a client that only announces much holds nothing. */
class Upload {
  #chunks: Uint8Array[] = [];
  #joined = 0;
  #size = 0;
  #counted = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly owner: Owner,
  ) {}

  /** Returns the refusal, if this chunk is one too many. */
  add(chunk: Uint8Array): HookwrightError | undefined {
    this.#size += chunk.length;
    if (this.#size > this.maxBytes) return overLimit(this.maxBytes);
    if (this.#size > LIMITS.smallBytes) {
      if (!this.#hasRoom()) return unavailable("Too many large bodies are arriving");
      this.#countAs(this.#size);
    }
    // A chunk of one byte takes hundreds in memory.
    if (this.#chunks.push(chunk) - this.#joined > MOST_PIECES)
      this.#chunks.push(Buffer.concat(this.#chunks.splice(this.#joined++)));
    return undefined;
  }

  get bytes(): Buffer {
    const first = this.#chunks[0];
    return this.#chunks.length === 1 && Buffer.isBuffer(first) ? first : Buffer.concat(this.#chunks);
  }

  release(): void {
    if (this.#counted > 0) this.#countAs(0);
    this.#chunks.length = 0;
  }

  /** An owner may hold only as much as is still free. This body is left out, so that none is too large ever to pass. */
  #hasRoom(): boolean {
    const held = (uploadingByOwner.get(this.owner) ?? 0) - this.#counted;
    return held < LIMITS.uploadBytes - (uploading - this.#counted);
  }

  #countAs(bytes: number): void {
    const change = bytes - this.#counted;
    const held = (uploadingByOwner.get(this.owner) ?? 0) + change;
    if (held > 0) uploadingByOwner.set(this.owner, held);
    else uploadingByOwner.delete(this.owner);
    uploading += change;
    this.#counted = bytes;
  }
}

/** Stops at a limit without destroying the request, whose socket still has to carry the refusal. Calls `done` once. */
export function readStream(
  request: IncomingMessage,
  maxBytes: number,
  owner: Owner,
  done: (refusal: HookwrightError | null, body?: Buffer) => void,
): void {
  let upload: Upload | undefined = new Upload(maxBytes, owner);
  const end = (refusal: HookwrightError | null): void => {
    if (!upload) return;
    const body = refusal ? undefined : upload.bytes;
    upload.release();
    upload = undefined;
    done(refusal, body);
  };
  const abort = (): void => upload && end(aborted());
  if (Number(request.headers["content-length"]) > maxBytes) end(overLimit(maxBytes));
  else if (request.destroyed) abort();
  request.on("data", (chunk: Buffer) => {
    const refusal = upload?.add(chunk);
    if (refusal) end(refusal);
  });
  request.on("end", () => end(null));
  request.on("error", abort);
  request.on("close", abort);
  request.resume();
}

/** A request on which middleware may have left the body. */
export type NodeRequest = IncomingMessage & { body?: unknown; rawBody?: unknown; originalUrl?: string };

export async function readNodeBody(request: NodeRequest, maxBytes: number, owner: Owner): Promise<Buffer> {
  if (!request.readableDidRead && !request.readableEnded && !request.readableEncoding) {
    return new Promise((resolve, reject) =>
      readStream(request, maxBytes, owner, (refusal, body) => (body ? resolve(body) : reject(refusal))),
    );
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

export async function readFetchBody(request: Request, maxBytes: number, owner: Owner): Promise<Buffer> {
  if (request.bodyUsed || request.body?.locked) {
    throw consumedBody("Call the receiver before anything calls json() or text(), or give that code request.clone().");
  }
  checkSize(Number(request.headers.get("content-length")), maxBytes);
  const upload = new Upload(maxBytes, owner);
  try {
    for await (const chunk of request.body ?? []) {
      const refusal = upload.add(chunk);
      if (refusal) throw refusal;
    }
    return upload.bytes;
  } catch (error) {
    throw error instanceof HookwrightError ? error : aborted();
  } finally {
    upload.release();
  }
}

const LINGER_MS = 2000;

/** Closing at once could reset the connection before the sender has read the 413; never closing would read without end. */
export function dropIfStillSending(request: IncomingMessage): void {
  setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
}

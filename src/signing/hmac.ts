import { createHmac, hash, timingSafeEqual } from "node:crypto";

export type HashName = "sha1" | "sha256" | "sha512";
export type SignatureEncoding = "hex" | "base64" | "base64url";
/** Signed content in pieces, so that a body need not be copied to be joined. Text is UTF-8. */
export type Content = ReadonlyArray<string | Uint8Array>;

const SIZES = {
  sha1: { block: 64, digest: 20 },
  sha256: { block: 64, digest: 32 },
  sha512: { block: 128, digest: 64 },
};

/** Above this size, copying the content costs more than an `Hmac` object does. */
const scratch = Buffer.allocUnsafeSlow(32 * 1024);

/**
 * HMAC (RFC 2104) with the key's pads computed once. For small content, two one-shot hashes take
 * a third less time than `createHmac`, which sets up a context and pads the key on every call.
 */
export class HmacKey {
  readonly #key: Uint8Array;
  readonly #hashName: HashName;
  readonly #innerPad: Uint8Array;
  /** The outer pad, followed by room for the inner digest. */
  readonly #outer: Buffer;

  constructor(key: Uint8Array, hashName: HashName = "sha256") {
    const { block, digest } = SIZES[hashName];
    const padded = new Uint8Array(block);
    padded.set(key.length > block ? hash(hashName, key, "buffer") : key);
    this.#key = key;
    this.#hashName = hashName;
    this.#innerPad = padded.map((byte) => byte ^ 0x36);
    this.#outer = Buffer.alloc(block + digest);
    this.#outer.set(padded.map((byte) => byte ^ 0x5c));
  }

  sign(content: Content, encoding: SignatureEncoding): string {
    const block = this.#innerPad.length;
    let length = block;
    for (const part of content) {
      const isText = typeof part === "string";
      // One UTF-16 unit takes at most three bytes.
      if (length + (isText ? part.length * 3 : part.length) > scratch.length) return this.#stream(content, encoding);
      if (isText) length += scratch.write(part, length);
      else {
        scratch.set(part, length);
        length += part.length;
      }
    }
    scratch.set(this.#innerPad);
    const inner = hash(this.#hashName, new Uint8Array(scratch.buffer, 0, length), "binary");
    this.#outer.write(inner, block, "binary");
    return hash(this.#hashName, this.#outer, encoding);
  }

  #stream(content: Content, encoding: SignatureEncoding): string {
    const hmac = createHmac(this.#hashName, this.#key);
    for (const part of content) hmac.update(part);
    return hmac.digest(encoding);
  }
}

/** Compares in constant time. Only the length may leak, and a signature's is public. */
export function sameSignature(received: string, expected: string): boolean {
  if (received.length !== expected.length) return false;
  const left = Buffer.from(received);
  const right = Buffer.from(expected);
  return left.length === right.length && timingSafeEqual(left, right);
}

/** Compares in constant time without telling the token's length either. */
export function sameToken(received: string, expected: string): boolean {
  return sameSignature(hash("sha256", received), hash("sha256", expected));
}

import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

const NONCE = 12;
const TAG = 16;

export function generateEncryptionKey(): string {
  return randomBytes(32).toString("base64");
}

/** AES-256-GCM for what is kept secret at rest. A sealed value is the base64 of nonce, tag and cipher text. */
export class Cipher {
  readonly #key: Uint8Array;

  constructor(key: Uint8Array) {
    this.#key = key;
  }

  sealBytes(plain: Uint8Array): string {
    const nonce = randomBytes(NONCE);
    const cipher = createCipheriv("aes-256-gcm", this.#key, nonce);
    const text = Buffer.concat([cipher.update(plain), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), text]).toString("base64");
  }

  /** Throws when the value was sealed under another key, or changed. */
  openBytes(sealed: string): Buffer {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv("aes-256-gcm", this.#key, bytes.subarray(0, NONCE), { authTagLength: TAG });
    decipher.setAuthTag(bytes.subarray(NONCE, NONCE + TAG));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE + TAG)), decipher.final()]);
  }

  seal(value: unknown): string {
    return this.sealBytes(Buffer.from(JSON.stringify(value)));
  }

  open<T>(sealed: string): T {
    return JSON.parse(this.openBytes(sealed).toString());
  }
}

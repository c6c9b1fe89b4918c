import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";

export const ED25519_KEY_BYTES = 32;

// The DER framing around a raw key (RFC 8410).
const PUBLIC_KEY_FRAME = Buffer.from("302a300506032b6570032100", "hex");
const PRIVATE_KEY_FRAME = Buffer.from("302e020100300506032b657004220420", "hex");

const FIELD_PRIME = 2n ** 255n - 19n;
const ORDER_8_Y = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
const SMALL_ORDER_YS = [0n, 1n, FIELD_PRIME - 1n, ORDER_8_Y, FIELD_PRIME - ORDER_8_Y];

/** Anyone can make signatures that hold under such a key. A placeholder of all zeros is one. */
export function hasSmallOrder(publicKey: Uint8Array): boolean {
  const y = BigInt(`0x${Buffer.from(publicKey).reverse().toString("hex")}`) % 2n ** 255n;
  return SMALL_ORDER_YS.includes(y % FIELD_PRIME);
}

export function importPublicKey(raw: Uint8Array): KeyObject {
  return createPublicKey({ key: Buffer.concat([PUBLIC_KEY_FRAME, raw]), format: "der", type: "spki" });
}

export function importSeed(seed: Uint8Array): KeyObject {
  return createPrivateKey({ key: Buffer.concat([PRIVATE_KEY_FRAME, seed]), format: "der", type: "pkcs8" });
}

export function rawPublicKeyOf(privateKey: KeyObject): Buffer {
  return createPublicKey(privateKey).export({ format: "der", type: "spki" }).subarray(PUBLIC_KEY_FRAME.length);
}

import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { ED25519_KEY_BYTES, hasSmallOrder, importPublicKey } from "../ed25519.ts";
import { type Content, type HashName, HmacKey, type SignatureEncoding, sameSignature } from "../hmac.ts";
import type { HeaderScheme, KeyEncoding } from "../row.ts";
import { malformedSecret } from "../verification-error.ts";
import { decode, decodeKey } from "./family.ts";

/** Whether any of the signatures holds under any of the keys. */
export type Matcher = (content: Content, signatures: readonly string[]) => boolean;

interface Algorithm {
  matcher(secrets: readonly string[]): Matcher;
  sign(secret: string, content: Content): string;
}

export function hmac(hash: HashName, encoding: SignatureEncoding, keyEncoding: KeyEncoding = "text"): Algorithm {
  const keyOf = (secret: string): HmacKey => new HmacKey(decodeKey(secret, keyEncoding), hash);
  return {
    matcher(secrets): Matcher {
      const keys = secrets.map(keyOf);
      return (content, signatures) =>
        keys.some((key) => {
          const expected = key.sign(content, encoding);
          return signatures.some((text) => sameSignature(encoding === "hex" ? text.toLowerCase() : text, expected));
        });
    },
    sign: (secret, content) => keyOf(secret).sign(content, encoding),
  };
}

export function ed25519PublicKey(raw: Buffer | undefined): KeyObject {
  if (raw?.length === ED25519_KEY_BYTES && !hasSmallOrder(raw)) return importPublicKey(raw);
  throw malformedSecret(`The secret must be a valid Ed25519 public key of ${ED25519_KEY_BYTES} bytes`);
}

export function ed25519Seed(raw: Buffer | undefined): Buffer {
  if (raw?.length === ED25519_KEY_BYTES) return raw;
  throw malformedSecret("To sign with Ed25519, the secret must be a whsk_ private key");
}

function importing(load: () => KeyObject, expected: string): KeyObject {
  try {
    return load();
  } catch {
    throw malformedSecret(`The secret must be ${expected}`);
  }
}

function publicKeyOf(secret: string, { family, key = "base64" }: HeaderScheme): KeyObject {
  const isPem = secret.includes("-----BEGIN PUBLIC KEY-----");
  if (family === "ed25519" && !isPem) return ed25519PublicKey(decodeKey(secret, key));
  const expected = `an ${family} public key, as PEM or ${key}`;
  const publicKey = importing(
    () => createPublicKey(isPem ? secret : { key: decodeKey(secret, key), format: "der", type: "spki" }),
    expected,
  );
  if (family === "ed25519") return ed25519PublicKey(decode(publicKey.export({ format: "jwk" }).x ?? "", "base64url"));
  if (publicKey.asymmetricKeyDetails?.namedCurve === "prime256v1") return publicKey;
  throw malformedSecret(`The secret must be ${expected}`);
}

/** Each public-key check reads the whole body again, so few are tried. */
const MAX_PUBLIC_KEY_SIGNATURES = 3;

function asymmetric(scheme: HeaderScheme, encoding: SignatureEncoding): Algorithm {
  const hash = scheme.family === "ed25519" ? null : (scheme.hash ?? "sha256");
  const join = (content: Content): Buffer =>
    Buffer.concat(content.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
  return {
    matcher(secrets): Matcher {
      const keys = secrets.map((secret) => publicKeyOf(secret, scheme));
      return (content, signatures) => {
        const message = join(content);
        return signatures.slice(0, MAX_PUBLIC_KEY_SIGNATURES).some((text) => {
          const signature = decode(text, encoding);
          return signature !== undefined && keys.some((key) => verify(hash, message, key, signature));
        });
      };
    },
    sign(secret, content): string {
      const expected = "a private key in PEM: only the provider can sign for its own public key";
      const privateKey = importing(() => createPrivateKey(secret), expected);
      return sign(hash, join(content), privateKey).toString(encoding);
    },
  };
}

export function algorithmOf(scheme: HeaderScheme): Algorithm {
  const { family, hash = "sha256", encoding = "hex", key } = scheme;
  return family === "hmac" ? hmac(hash, encoding, key) : asymmetric(scheme, encoding);
}

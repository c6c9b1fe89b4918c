import { createHmac } from "node:crypto";
import { PROVIDERS } from "../../signing/providers/index.ts";
import type { Trial } from "./mistakes.ts";

const HASHES = ["sha256", "sha1", "sha512"];
const ENCODINGS = ["hex", "base64", "base64url"] as const;
/** What providers sign, where that is only the body, a timestamp and an id. */
const CONTENTS = new Set(["{body}", "{id}.{ts}.{body}"]);
for (const { scheme } of Object.values(PROVIDERS)) {
  if ("content" in scheme && scheme.content?.endsWith("{body}") && !/\{(?!ts|body)/.test(scheme.content)) {
    CONTENTS.add(scheme.content);
  }
}

/** Finds out by trial how a header was really made, when no provider's scheme fits as it stands. */
export function findRecipe({ headers, body, secret }: Trial): string | undefined {
  const bare = secret.trim().replace(/^whsec_/, "");
  const keys = {
    "the secret's text": Buffer.from(secret.trim()),
    "the secret's text after whsec_": Buffer.from(bare),
    "the secret decoded from base64": Buffer.from(bare, "base64"),
    "the secret decoded from hex": Buffer.from(bare, "hex"),
  };
  const fields = Object.entries(headers);
  const timestamp = fields.map(([, value]) => /(?<=^|\bts?=)\d{10}(\d{3})?\b/.exec(value)?.[0]).find(Boolean) ?? "";
  const id = headers["webhook-id"] ?? headers["svix-id"] ?? "";
  for (const content of CONTENTS) {
    const before = content
      .replace("{body}", "")
      .replace("{ts}", timestamp)
      .replace("{id}", () => id);
    for (const [keyName, key] of Object.entries(keys).filter(([, key]) => key.length > 0)) {
      for (const hash of HASHES) {
        const mac = createHmac(hash, key).update(before).update(body).digest();
        for (const encoding of ENCODINGS) {
          const header = fields.find(([, value]) => value.includes(mac.toString(encoding)))?.[0];
          if (header)
            return `${header} holds the ${encoding} HMAC-${hash.toUpperCase()} of ${content}, keyed by ${keyName}`;
        }
      }
    }
  }
  return undefined;
}

import { isSensitiveHeader } from "../egress/headers.ts";
import { MASK } from "../model/masking.ts";
import { asBuffer, type EndpointSecrets } from "../model/records.ts";

/** A shorter secret would mask ordinary words, and show itself by the gaps. */
const SHORTEST = 6;

function secretsOf({ keys, headers, credentials }: EndpointSecrets): string[] {
  const signing = keys
    .flatMap(({ secret, signingKey }) => [secret, signingKey])
    .map((key) => key.replace(/^wh[a-z]+_/, ""));
  const values = Object.entries(headers).flatMap(([name, value]) =>
    isSensitiveHeader(name) ? [value, value.replace(/^\w+ +/, "")] : [],
  );
  if (credentials === undefined) return [...signing, ...values];
  const password = credentials.slice(credentials.indexOf(":") + 1);
  return [...signing, ...values, credentials, password, Buffer.from(credentials).toString("base64")];
}

/** As it is, and as JSON and URL encoders write it. Each is bytes, held as Latin-1. */
function spellingsOf(secret: string): string[] {
  const quoted = JSON.stringify(secret).slice(1, -1);
  const bytes = Buffer.from(secret);
  return [secret, quoted, quoted.replaceAll("/", "\\/"), encodeURIComponent(bytes.toString())].map((spelling) =>
    Buffer.from(spelling).toString("latin1"),
  );
}

/** Where a secret begins that the end of the stored answer cuts short. */
function cutAt(text: string, secret: string): number {
  const opening = secret.slice(0, SHORTEST);
  let at = text.indexOf(opening, text.length - secret.length);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(opening, at + 1);
  return at;
}

/** Returns a function that masks an endpoint's secrets in its receiver's answer, before that is stored. */
export function echoMasker(secrets: EndpointSecrets): (answer: Uint8Array) => Uint8Array {
  let spellings: string[] | undefined;
  return (answer) => {
    if (answer.length < SHORTEST) return answer;
    spellings ??= [...new Set(secretsOf(secrets).flatMap(spellingsOf))]
      .filter(({ length }) => length >= SHORTEST)
      .sort((a, b) => b.length - a.length);
    const original = asBuffer(answer).toString("latin1");
    let text = original;
    for (const secret of spellings) text = text.replaceAll(secret, MASK);
    for (const secret of spellings) {
      const at = cutAt(text, secret);
      if (at >= 0) text = text.slice(0, at) + MASK;
    }
    return text === original ? answer : Buffer.from(text, "latin1");
  };
}

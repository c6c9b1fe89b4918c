import type { Endpoint } from "../api/types.ts";

/** One word for a POSIX shell, whatever the text holds. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A terminal acts on pasted control characters, even inside quotes, so a text with any goes as octal escapes. */
function assignment(name: string, text: string): string {
  if (!/[^\P{Cc}\n]/u.test(text)) return `${name}=${quote(text)}`;
  const octal = (character: string): string =>
    [...new TextEncoder().encode(character)].map((byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");
  // The dot keeps the shell from dropping new lines at the end.
  return `${name}=$(printf %b. ${quote(text.replace(/[\p{Cc}\\]/gu, octal))}); ${name}=\${${name}%.}`;
}

const CONTINUED = " \\\n  ";

/** A call to the API, with the token from the shell's environment. */
export function apiCurl(method: string, url: string, body?: string): string {
  const lines = [
    `curl ${method === "GET" ? "" : `-X ${method} `}${quote(url)}`,
    '-H "Authorization: Bearer $HOOKWRIGHT_TOKEN"',
  ];
  if (body !== undefined) lines.push("-H 'Content-Type: application/json'", `-d ${quote(body)}`);
  return lines.join(CONTINUED);
}

export interface Delivery {
  url: string;
  schemes: Endpoint["signatureSchemes"];
  id: string;
  contentType: string;
  body: string;
}

const STANDARD_SIGNATURE = `key=$(printf %s "\${WEBHOOK_SECRET#whsec_}" | base64 -d | od -An -vtx1 | tr -d ' \\n')
signature=$(printf %s "$id.$now.$body" | openssl dgst -sha256 -mac HMAC -macopt "hexkey:$key" -binary | base64)`;
const HEX_SIGNATURE = `hex=$(printf %s "$now.$body" | openssl dgst -sha256 -hmac "$WEBHOOK_SECRET" -r | cut -d' ' -f1)`;

const SIGNING = {
  "standard-webhooks": { prefix: "webhook", script: STANDARD_SIGNATURE, value: "v1,$signature" },
  svix: { prefix: "svix", script: STANDARD_SIGNATURE, value: "v1,$signature" },
  "x-webhook": { prefix: "x-webhook", script: HEX_SIGNATURE, value: "$hex" },
};

/** Repeats a delivery from a terminal, freshly signed with `$WEBHOOK_SECRET`, since an old timestamp is refused. */
export function deliveryCurl({ url, schemes, id, contentType, body }: Delivery): string {
  const signing = schemes.flatMap((scheme) => (scheme === "ed25519" ? [] : [SIGNING[scheme]]));
  const request = [
    `printf %s "$body" | curl -ig ${quote(url)}`,
    `-H ${quote(`content-type: ${contentType}`)}`,
    ...signing.flatMap(({ prefix, value }) => [
      `-H "${prefix}-id: $id"`,
      `-H "${prefix}-timestamp: $now"`,
      `-H "${prefix}-signature: ${value}"`,
    ]),
    "--data-binary @-",
  ];
  const scripts = new Set(signing.map(({ script }) => script));
  return [`id=${quote(id)}`, "now=$(date +%s)", assignment("body", body), ...scripts, request.join(CONTINUED)].join(
    "\n",
  );
}

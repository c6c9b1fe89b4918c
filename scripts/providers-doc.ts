// Renders docs/providers.md from the rows. To write it: npx vitest run test/signing/providers-doc --update
import { listProviders } from "../src/signing/provider-info.ts";
import { PROVIDERS } from "../src/signing/providers/index.ts";
import type { Provider, Scheme } from "../src/signing/row.ts";
import { isRule, type Rule, type Selector } from "../src/signing/selector.ts";
import { eventIdOf, toleranceOf } from "../src/signing/source.ts";

const code = (text: string): string => `\`${text}\``;

function describeSelector(selector: Selector | Rule | undefined): string {
  if (selector === undefined) return "none";
  return isRule(selector) ? selector.description : [selector].flat().map(code).join(", else ");
}

function describeScheme(scheme: Scheme): string {
  switch (scheme.family) {
    case "standard-webhooks":
      return `Standard Webhooks${scheme.tokenHeader ? `, or the token in ${code(scheme.tokenHeader)}` : ""}`;
    case "token":
      return `none; the secret is sent in ${code(scheme.header)}`;
    case "twilio":
      return "HMAC of the URL and the form's fields or the body's hash, in `x-twilio-signature`";
    case "mailgun":
    case "adyen":
      return "HMAC-SHA256 of a few fields, inside the body";
    case "unsigned":
      return "none";
    default: {
      const { family, hash = "sha256", content = "{body}", header } = scheme;
      const algorithm = { hmac: `HMAC-${hash.toUpperCase()}`, ed25519: "Ed25519", "ecdsa-p256": "ECDSA P-256" }[family];
      return `${algorithm} of ${code(content)}, in ${[header].flat().map(code).join(" or ")}`;
    }
  }
}

function describeWindow(provider: Provider): string {
  const { scheme } = provider;
  const tolerance = toleranceOf(provider);
  const isTimed =
    ["standard-webhooks", "mailgun"].includes(scheme.family) ||
    "timestamp" in scheme ||
    ("format" in scheme && scheme.format?.includes("{ts}"));
  if (!isTimed) return "no timestamp is signed";
  return Number.isFinite(tolerance) ? `${tolerance} s either way` : "no limit, unless `tolerance` sets one";
}

export function renderProvidersDoc(): string {
  const providers = listProviders();
  const sections = providers.map(({ name, displayName, secretHint, handshake, caveats }) => {
    const provider = PROVIDERS[name];
    const facts = [
      `Name: ${code(name)}`,
      `Secret: ${secretHint}`,
      `Signature: ${describeScheme(provider.scheme)}`,
      `Age: ${describeWindow(provider)}`,
      provider.batch && `Batch: each of ${code(provider.batch)} is one event`,
      `Event id: ${describeSelector(eventIdOf(provider))}`,
      `Event type: ${describeSelector(provider.eventType)}`,
      handshake && `Handshake: ${handshake}`,
    ].filter(Boolean);
    const list = facts.map((fact) => `- ${fact}`).join("\n");
    return [`## ${displayName}`, list, caveats.join(" ")].filter(Boolean).join("\n\n");
  });
  const introduction = `<!-- Generated from src/signing/providers/: npx vitest run test/signing/providers-doc --update -->

# Providers

Give one of these names as \`provider\`, to a source or to \`verifier\`. For any other sender,
[write a row of your own](verifying.md#your-own-provider).

${providers.map(({ name }) => code(name)).join(", ")}

Event ids and types are paths in the body, or in a batch's element; \`header:\` marks a header. The settings \`eventId\`
and \`eventType\` replace them. Every Standard Webhooks provider also answers the ownership challenge.`;
  return `${[introduction, ...sections].join("\n\n")}\n`;
}

// The `type` of a source in Svix's ingest API is a closed list, which its SDKs refuse to see extended.
import type { ProviderName } from "./providers/index.ts";

const SIGNED_BY_SVIX = [
  "beehiiv",
  "brex",
  "guesty",
  "incident-io",
  "lithic",
  "nash",
  "pleo",
  "psi-fi",
  "render",
  "safebase",
  "sardine",
  "stych",
];

/** The Svix types whose signatures can be checked, and `generic-webhook`, which has none. Refuse any other. */
export const PROVIDER_BY_SVIX_TYPE: ReadonlyMap<string, ProviderName> = new Map<string, ProviderName>([
  ["generic-webhook", "unsigned"],
  ["svix", "svix"],
  ["clerk", "clerk"],
  ["github", "github"],
  ["hubspot", "hubspot"],
  ["meta", "meta"],
  ["open-ai", "openai"],
  ["replicate", "replicate"],
  ["resend", "resend"],
  ["shopify", "shopify"],
  ["slack", "slack"],
  ["stripe", "stripe"],
  ["telnyx", "telnyx"],
  ["zoom", "zoom"],
  ...SIGNED_BY_SVIX.map((type): [string, ProviderName] => [type, "svix"]),
]);

/** The type to show an SDK for a provider: its own, else `svix` for standard-webhooks and bird, else `generic-webhook`. */
export function svixTypeOf(provider: unknown): string {
  const own = [...PROVIDER_BY_SVIX_TYPE].find(([, name]) => name === provider)?.[0];
  return own ?? (provider === "standard-webhooks" || provider === "bird" ? "svix" : "generic-webhook");
}

import { providerInfo } from "../../signing/provider-info.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../signing/providers/index.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { secretOption } from "../frame/input.ts";

export function providerNamed(typed: string): ProviderName {
  const spelling = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
  const name = PROVIDER_NAMES.find((known) => known === spelling);
  if (name) return name;
  const near = PROVIDER_NAMES.filter((known) => known.startsWith(spelling.slice(0, 3)));
  const guess = near.length > 0 && near.length < 4 ? `Did you mean ${near.join(" or ")}? ` : "";
  throw usageError(`"${typed}" is not a known provider`, `${guess}\`hookwright providers\` lists them.`);
}

/** From `--secret` or HOOKWRIGHT_SECRET. Undefined only for a provider that signs nothing. */
export async function secretFor(cli: Cli, provider: ProviderName, given?: string): Promise<string | undefined> {
  const { secret: need, secretHint, canSign } = providerInfo(provider);
  if (need === "none") return undefined;
  const secret = await secretOption(cli, given ?? cli.env.HOOKWRIGHT_SECRET);
  if (secret?.trim()) return secret;
  const hint = canSign
    ? `It is ${secretHint}.`
    : `Signing as this provider takes a private key: \`hookwright providers ${provider} --keys\` makes a pair.`;
  throw usageError("give the secret with --secret or HOOKWRIGHT_SECRET", hint);
}

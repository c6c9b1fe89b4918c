import { listProviders, testKeys } from "../../signing/index.ts";
import { providerInfo } from "../../signing/provider-info.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../signing/providers.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { secretOption } from "../frame/input.ts";
import { bold } from "../frame/text.ts";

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

export async function providers({ out }: Cli, { name, keys }: { name?: string; keys?: boolean }): Promise<void> {
  if (name === undefined) {
    if (keys) throw usageError("--keys needs a provider's name");
    const all = listProviders();
    out.table(
      ["name", "provider", "example type"],
      all.map((info) => [bold(info.name), info.displayName, info.exampleType]),
    );
    for (const info of all) out.json(info);
    return;
  }
  const info = providerInfo(providerNamed(name));
  const made = keys ? testKeys(info.name) : undefined;
  out.json({ ...info, keys: made });
  out.line(bold(info.displayName));
  out.fields({ secret: info.secretHint, handshake: info.handshake, "example type": info.exampleType });
  for (const caveat of info.caveats) out.line("  - ", caveat);
  if (!made?.secret) return;
  out.line();
  out.line("A test secret for your receiver: ", bold(made.secret));
  if (info.canSign) return;
  out.line("Its private key, to save in a file for --secret @file:");
  for (const line of made.signingSecret?.trim().split("\n") ?? []) out.line(line);
}

import { listProviders, testKeys } from "../../signing/index.ts";
import { providerInfo } from "../../signing/provider-info.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { bold } from "../frame/text.ts";
import { providerNamed } from "./provider.ts";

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

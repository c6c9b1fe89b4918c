import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { PROVIDERS } from "../../signing/providers/index.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { usageError } from "../frame/errors.ts";
import { asUtf8, bytesOption, nameOf, readBytes } from "../frame/input.ts";
import { bold, dim } from "../frame/text.ts";
import { optional, pairs, time } from "../frame/values.ts";
import { FAILED, PASSED } from "../outcome.ts";
import { type Capture, parseCapture } from "./capture.ts";
import { diagnose } from "./diagnose.ts";
import { providerNamed, secretFor } from "./provider.ts";

interface VerifyInput {
  request?: string;
  body?: string;
  header?: string[];
  secret?: string;
  provider?: string;
  url?: string;
  endpointId?: string;
  at?: string;
}

async function captureOf(cli: Cli, { request, body, header, url }: VerifyInput): Promise<Capture> {
  if (request === undefined && body === undefined) {
    throw usageError("give a captured request, or --body and --header", "See `hookwright verify --help`.");
  }
  const saved =
    request === undefined
      ? undefined
      : parseCapture(nameOf(request), await buffer(asUtf8(Readable.from([await readBytes(cli, request)]))));
  const typed = Object.entries(pairs("--header", ":", header) ?? {}).map(([name, value]) => [
    name.toLowerCase(),
    value,
  ]);
  return {
    method: saved?.method ?? "POST",
    url: url ?? saved?.url,
    headers: { ...saved?.headers, ...Object.fromEntries(typed) },
    body: saved && body === undefined ? saved.body : await bytesOption(cli, body ?? ""),
  };
}

export async function verify(cli: Cli, input: VerifyInput): Promise<number> {
  const { out } = cli;
  const expected = input.provider === undefined ? undefined : providerNamed(input.provider);
  const secret = await secretFor(cli, expected ?? "standard-webhooks", input.secret);
  if (secret === undefined) throw usageError(`${expected} signs nothing, so there is nothing to verify`);
  const now = optional(time, "--at", input.at) ?? Date.now();
  const trial = { ...(await captureOf(cli, input)), secret };
  const { provider, genuine, findings } = diagnose(trial, { provider: expected, endpointId: input.endpointId, now });

  const valid = findings.length === 0;
  const verdict = valid
    ? "The signature is valid"
    : genuine
      ? "The signature matches, but its time does not"
      : "The signature does not match";
  out.line(valid ? PASSED : FAILED, " ", bold(verdict), provider && dim(` (${provider})`));
  for (const { explanation } of findings) out.line("  ", explanation);
  if (valid && provider) {
    const isStandard = PROVIDERS[provider].scheme.family === "standard-webhooks";
    const key = isStandard && ", and that its key is the base64 after whsec_, decoded";
    out.line("  If your code refuses it, check that it verifies the raw bytes with this very secret", key, ".");
  }
  out.json({ valid, provider, findings });
  return valid ? EXIT.ok : EXIT.failed;
}

// What a source stores, and how a request to create or change one becomes that.
import { randomBytes } from "node:crypto";
import type { Cipher } from "../../model/cipher.ts";
import { invalid } from "../../model/errors.ts";
import type { ApplicationRecord } from "../../model/records.ts";
import { type SourcePatch, SourceSettings } from "../../model/schemas/sources.ts";
import { type PreparedSource, prepareSource, type SourceOptions } from "../../signing/inbound.ts";
import { PROVIDER_BY_SVIX_TYPE, svixTypeOf } from "../../signing/svix-types.ts";
import { VerificationError } from "../../signing/verification-error.ts";
import { compileChecks } from "./event-checks.ts";

export type SourceConfig = { [Name in keyof SourceSettings]?: NonNullable<SourceSettings[Name]> } & {
  provider: SourceOptions["provider"];
  /** Svix's type, where the source was made with one. */
  type?: string;
};

export interface SourceSecrets {
  secret?: string | string[];
  verifyToken?: string;
  /** Newest first. All but the first have an end. */
  tokens: Array<{ token: string; expiresAt?: number }>;
  verificationToken?: string;
}

export interface StoredSource {
  config: SourceConfig;
  secrets: SourceSecrets;
}

const SETTINGS = Object.keys(SourceSettings.properties) as Array<keyof SourceSettings>;

export function newIngestToken(): string {
  return randomBytes(24).toString("hex");
}

export function openSource(cipher: Cipher, { config, secrets }: ApplicationRecord): StoredSource {
  return { config: JSON.parse(config as string), secrets: cipher.open(secrets as string) };
}

export function prepare({ config, secrets: { secret, verifyToken } }: StoredSource): PreparedSource {
  return prepareSource({ ...config, secret, verifyToken });
}

export function typeOf({ type, provider }: SourceConfig): string {
  return type ?? svixTypeOf(provider);
}

function providerFor(
  { provider, type }: SourcePatch,
  before: SourceConfig | undefined,
): Pick<SourceConfig, "provider" | "type"> {
  if (typeof provider === "string") return { provider: provider.trim().toLowerCase() };
  if (provider) return { provider: provider as SourceConfig["provider"] };
  const spelling = type?.trim().toLowerCase();
  // An SDK that sends back what it read must not turn a provider that Svix lacks into "generic-webhook".
  if (before && (spelling === undefined || spelling === typeOf(before))) {
    return { provider: before.provider, type: before.type };
  }
  if (spelling === undefined) throw invalid(["body", "provider"], "is required, or else `type`");
  const known = PROVIDER_BY_SVIX_TYPE.get(spelling);
  if (known) return { provider: known, type: spelling };
  throw invalid(
    ["body", "type"],
    `must be one of ${[...PROVIDER_BY_SVIX_TYPE.keys()].join(", ")}. For any other sender, give \`provider\``,
  );
}

function check(source: StoredSource, secretAt: string[]): void {
  try {
    prepare(source);
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    throw invalid(error.reason === "malformed_secret" ? secretAt : ["body", "provider"], error.message);
  }
  compileChecks(source.config);
}

/**
 * Null clears a field. A setting that is left out stays, unless `whole`. A secret that is left out stays as long as
 * the provider does, since no answer ever shows it. `unsigned` too ends with its provider.
 */
export function editedSource(before: StoredSource | undefined, input: SourcePatch, whole: boolean): StoredSource {
  const given = { ...input.config, ...input };
  const config: SourceConfig = providerFor(input, before?.config);
  const kept = JSON.stringify(config.provider) === JSON.stringify(before?.config.provider) ? before : undefined;
  for (const name of SETTINGS) {
    const earlier = name === "unsigned" ? kept : before;
    const value = given[name] === undefined && !whole ? earlier?.config[name] : given[name];
    if (value !== undefined && value !== null) Object.assign(config, { [name]: value });
  }
  // JSON has no Infinity.
  if (config.tolerance) config.tolerance = Math.min(config.tolerance, Number.MAX_SAFE_INTEGER);
  const offered = given.secret ?? input.config?.secret ?? given.publicKey ?? undefined;
  // `secret: process.env.UNSET` is a mistake to report, not a wish to keep the old one.
  const keepsSecret = !("secret" in input) && !config.unsigned;
  const secret = offered ?? (keepsSecret ? kept?.secrets.secret : undefined);
  const secrets: SourceSecrets = {
    secret,
    verifyToken: given.verifyToken === undefined ? kept?.secrets.verifyToken : (given.verifyToken ?? undefined),
    tokens: before?.secrets.tokens ?? [{ token: newIngestToken() }],
    verificationToken: secret === undefined ? kept?.secrets.verificationToken : undefined,
  };
  check({ config, secrets }, input.config ? ["body", "config", "secret"] : ["body", "secret"]);
  return { config, secrets };
}

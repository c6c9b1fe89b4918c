import { formatDate } from "../../model/dates.ts";
import type { ApplicationRecord } from "../../model/records.ts";
import type { ProviderOut, RotateTokenOut, SourceOut } from "../../model/schemas/sources.ts";
import { publicUrlOf, type Settings } from "../../model/settings.ts";
import type { ProviderInfo } from "../../signing/provider-info.ts";
import { providerOf } from "../../signing/source.ts";
import type { Core } from "../core.ts";
import { openSource, type SourceSecrets, typeOf } from "./source-config.ts";

export function addressOf(settings: Settings, { id }: ApplicationRecord, { tokens }: SourceSecrets): RotateTokenOut {
  const ingestToken = tokens[0]?.token as string;
  return { ingestUrl: `${publicUrlOf(settings)}/ingest/api/v1/source/${id}/in/${ingestToken}`, ingestToken };
}

export function sourceView({ cipher, settings }: Core, record: ApplicationRecord, withSecrets: boolean): SourceOut {
  const { config, secrets } = openSource(cipher, record);
  const type = typeOf(config);
  return {
    id: record.id,
    name: record.name,
    uid: record.uid,
    ...config,
    type,
    // The SDKs require Telnyx's public key back. Every other type's answer is empty.
    config: type === "telnyx" ? { publicKey: [secrets.secret].flat()[0] ?? "" } : {},
    unsigned: config.unsigned === true || providerOf(config.provider).scheme.family === "unsigned",
    hasSecret: secrets.secret !== undefined,
    ...(withSecrets ? addressOf(settings, record, secrets) : { ingestUrl: null, ingestToken: null }),
    verificationToken: (withSecrets && secrets.verificationToken) || null,
    metadata: JSON.parse(record.metadata),
    createdAt: formatDate(record.createdAt),
    updatedAt: formatDate(record.updatedAt),
  };
}

export function providerView({ handshake, exampleType, ...info }: ProviderInfo): ProviderOut {
  const secret = `Set the source's secret to ${info.secretHint}.`;
  const steps = [
    info.secret === "required" && secret,
    info.name === "meta" && "Choose a verify token, and set it as the source's `verifyToken` and at the provider.",
    "Enter the source's ingest URL as the webhook URL at the provider.",
    handshake,
    info.secret === "later" && secret,
    "Send a test event. It appears among the source's messages, or among its rejections with the reason.",
    "Add an endpoint to forward the events to, or register a handler.",
  ];
  return { ...info, steps: steps.filter((step) => typeof step === "string"), exampleType: exampleType ?? null };
}

import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from "./providers/index.ts";
import { eventIdOf } from "./source.ts";

/** What a set-up screen shows. The texts use Markdown's backticks for names. */
export interface ProviderInfo {
  name: ProviderName;
  displayName: string;
  /** Which secret to paste. */
  secretHint: string;
  secret: "required" | "later" | "none";
  /** False where only the provider holds the private key, so that `sign` can't make a request its source accepts. */
  canSign: boolean;
  handshake?: string;
  caveats: string[];
  exampleType?: string;
}

const NO_ID = "Events have no id, so a retry is a new event unless `eventId` names one.";
const NO_TYPE = "Events have no type, so it is `unknown` unless `eventType` names one.";

export function providerInfo(name: ProviderName): ProviderInfo {
  const provider = PROVIDERS[name];
  const { displayName, secretHint, scheme, handshake, caveats = [], exampleType } = provider;
  const needed = provider.secretComesLater ? "later" : "required";
  return {
    name,
    displayName,
    secretHint,
    secret: scheme.family === "unsigned" ? "none" : needed,
    canSign: scheme.family !== "ed25519" && scheme.family !== "ecdsa-p256",
    handshake: handshake?.description,
    caveats: [...caveats, ...(eventIdOf(provider) ? [] : [NO_ID]), ...(provider.eventType ? [] : [NO_TYPE])],
    exampleType,
  };
}

export function listProviders(): ProviderInfo[] {
  return PROVIDER_NAMES.map(providerInfo);
}

// `hookwright/verify`. Nothing here may load more than node:crypto.
export type { Verified } from "./families/family.ts";
export type { HeadersLike, RawBody, RequestContext } from "./incoming.ts";
export type { WebhookEvent } from "./payload.ts";
export { listProviders, type ProviderInfo } from "./provider-info.ts";
export { PROVIDER_NAMES, type ProviderName } from "./providers/index.ts";
export type { CustomProvider, HandshakeResult } from "./row.ts";
export type { Selector } from "./selector.ts";
export { type SignedRequest, type SignOptions, sign, type TestKeys, testKeys } from "./sign.ts";
export { VerificationError, type VerificationReason } from "./verification-error.ts";
export { type Verifier, type VerifierOptions, verifier } from "./verifier.ts";

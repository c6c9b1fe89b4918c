import { isSensitiveHeader } from "../egress/headers.ts";
import { forbidden, invalid } from "../model/errors.ts";
import {
  configOf,
  type EndpointConfig,
  type EndpointKind,
  type EndpointRecord,
  type EndpointSecrets,
} from "../model/records.ts";
import type { EndpointPatch } from "../model/schemas/endpoints.ts";
import type { EndpointFields } from "../store/operations/endpoints.ts";
import { Catalog } from "./catalog.ts";
import type { Core } from "./core.ts";
import { patchedConfig } from "./endpoint-config.ts";
import { isSigningKey, newKeys, patchedHeaders } from "./endpoint-secrets.ts";

export interface EndpointEdit {
  kind: EndpointKind;
  before: EndpointRecord | undefined;
  patch: EndpointPatch;
  byCustomer: boolean;
}

type Address = Pick<EndpointFields, "url" | "unverified">;

/** Vets the URL whenever it, or the trust that it is given, changes. Updates `config` and `secrets` to match. */
async function addressOf(
  core: Core,
  edit: EndpointEdit,
  config: EndpointConfig,
  secrets: EndpointSecrets,
): Promise<Address> {
  const { kind, before, patch, byCustomer } = edit;
  if (kind !== "http") return { url: before?.url ?? "", unverified: 0 };
  const typed = patch.url ?? before?.url;
  if (typed === undefined) throw invalid(["body", "url"], "is required");
  const wasCustomers = before !== undefined && configOf(before).customerOwned === true;
  const retyped = typed.trim() !== before?.url;
  if (byCustomer) config.customerOwned = retyped || wasCustomers || undefined;
  const customers = config.customerOwned === true;
  const { url, credentials } =
    retyped || customers !== wasCustomers
      ? await core.guard.vet(typed, customers ? "customer" : "operator")
      : { url: typed.trim(), credentials: undefined };
  const moved = url !== before?.url;
  // Answers leave credentials out of the URL, so sending the same URL back must not remove them.
  if (moved || credentials !== undefined || patch.removeCredentials) secrets.credentials = credentials;
  // Or a customer could point the operator's endpoint at itself, at once or in two steps, and read the withheld headers.
  if (byCustomer && before && !wasCustomers && !patch.headers && retyped) {
    secrets.headers = Object.fromEntries(Object.entries(secrets.headers).filter(([name]) => !isSensitiveHeader(name)));
  }
  const { verifyEndpoints } = core.settings;
  const needsProof = verifyEndpoints === "all" || (verifyEndpoints === "customers" && customers);
  if (patch.verified !== undefined) return { url, unverified: patch.verified ? 0 : 1 };
  const unproved = moved || before?.unverified === 1 || (customers && !wasCustomers && verifyEndpoints !== "all");
  return { url, unverified: needsProof && unproved ? 1 : 0 };
}

async function refuseArchived(core: Core, before: EndpointConfig, { eventTypes }: EndpointPatch): Promise<void> {
  const added = eventTypes?.filter((name) => !before.eventTypes?.includes(name)) ?? [];
  if (added.length === 0) return;
  const types = await core.one(Catalog).load();
  const archived = added.find((name) => types.get(name)?.record.archived);
  if (archived) throw invalid(["body", "eventTypes"], `the event type "${archived}" is archived`);
}

/** The columns of an endpoint after a create, a replace or a patch. */
export async function endpointFields(core: Core, edit: EndpointEdit): Promise<EndpointFields> {
  const { before, patch } = edit;
  if (edit.byCustomer && patch.verified) throw forbidden("Only the operator can vouch for a URL");
  const previous: EndpointConfig = before ? configOf(before) : {};
  await refuseArchived(core, previous, patch);
  const config = patchedConfig(previous, patch);
  const sealedText = before && core.cipher.openBytes(before.secrets).toString();
  const secrets: EndpointSecrets = sealedText ? JSON.parse(sealedText) : { keys: [], headers: {} };
  const [current] = secrets.keys;
  const given = patch.secret?.trim();
  if (!current || (given !== undefined && given !== current.secret && given !== current.signingKey)) {
    secrets.keys = [newKeys(given, "secret")];
    if (isSigningKey(given)) config.signatureSchemes ??= ["ed25519"];
  }
  if (patch.headers) secrets.headers = patchedHeaders({}, patch.headers);
  const address = await addressOf(core, edit, config, secrets);
  const disabled = patch.disabled === undefined ? Boolean(before?.disabledReason) : patch.disabled;
  return {
    ...address,
    uid: patch.uid === undefined ? (before?.uid ?? null) : patch.uid,
    config: JSON.stringify(config),
    secrets: before && sealedText === JSON.stringify(secrets) ? before.secrets : core.cipher.seal(secrets),
    ordered: patch.ordered === undefined ? (before?.ordered ?? 0) : patch.ordered ? 1 : 0,
    paused: before?.paused ?? 0,
    disabledReason: disabled ? (before?.disabledReason ?? "manual") : null,
  };
}

import type { EndpointHeadersOut, EndpointSecretOut } from "../../../model/schemas/endpoints.ts";
import { type Api, path } from "../../frame/api.ts";
import { ALERTS_ROUTE, SOURCES } from "../../frame/routes.ts";
import type { Endpoint } from "./document.ts";

/** Something that has endpoints: its route, and what reports call it. */
export interface Holder {
  route: string;
  label: string;
}

export const ALERTS: Holder = { route: ALERTS_ROUTE, label: "alerts" };

/** Never a URL, which may hold a secret. */
export function labelOf(item: { id?: string; uid?: string | null }, index = 0): string {
  return item.uid ?? item.id ?? `#${index + 1}`;
}

export function holderOf(collection: string, item: { id: string; uid?: string | null }): Holder {
  const noun = collection === SOURCES ? "source" : "application";
  return { route: collection + path`/${item.id}`, label: `${noun} ${labelOf(item)}` };
}

export function endpointOf(holder: Holder, endpoint: { id: string; uid?: string | null }): Holder {
  return {
    route: holder.route + path`/endpoint/${endpoint.id}`,
    label: `${holder.label}, endpoint ${labelOf(endpoint)}`,
  };
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}

export function listEventTypes<Item>(api: Api): Promise<Item[]> {
  return all(api.list<Item>("event-type", { include_archived: true, with_content: true }));
}

export function listEndpoints<Item>(api: Api, holder: Holder): Promise<Item[]> {
  return all(api.list<Item>(`${holder.route}/endpoint`, { order: "ascending" }));
}

/** An Ed25519 endpoint answers with its public key, which cannot sign. */
export async function readSecret(api: Api, endpoint: Holder): Promise<{ secret?: string; hasPrivateKey: boolean }> {
  const { key, publicKey } = await api.get<EndpointSecretOut>(`${endpoint.route}/secret`);
  return key.startsWith("whpk") ? { hasPrivateKey: true } : { secret: key, hasPrivateKey: Boolean(publicKey) };
}

export async function readHeaders(api: Api, endpoint: Holder): Promise<Pick<Endpoint, "headers" | "withheldHeaders">> {
  const { headers, sensitive } = await api.get<EndpointHeadersOut>(`${endpoint.route}/headers`);
  return { headers, withheldHeaders: sensitive.length > 0 ? sensitive : undefined };
}

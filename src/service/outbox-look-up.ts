import type { ApplicationRecord } from "../model/records.ts";
import type { PostgresTransaction } from "../store/postgres/transactions.ts";
import { Catalog, type EventTypeMap } from "./catalog.ts";
import type { Core } from "./core.ts";

/**
 * What a send in the caller's transaction must know: from the caches, or else through that transaction. It never waits
 * for a connection of Hookwright's own, because behind a pooler the callers' transactions may hold every one.
 */
export async function lookUpForOutbox(
  core: Core,
  transaction: PostgresTransaction,
  name: string,
  inputs: Array<{ eventType: string }>,
): Promise<{ appKey: number | undefined; app?: ApplicationRecord; types: EventTypeMap }> {
  const { revisions, routes, store } = core;
  const catalog = core.one(Catalog);
  const app = routes.cached("tenant", name)?.record;
  if (revisions.isFresh() && app && catalog.cached) return { appKey: app.key, app, types: catalog.cached };
  const { appKey, eventTypes } = await store.outbox.lookUp(transaction, name, [
    ...new Set(inputs.map(({ eventType }) => eventType)),
  ]);
  // For the next send, which will do as this one did if it fails.
  revisions
    .refresh()
    .then(() => Promise.all([routes.byName("tenant", name), catalog.load()]))
    .catch(() => {});
  return { appKey, types: new Map(eventTypes.map((record) => [record.name, catalog.entryOf(record)])) };
}

import type { Claim } from "../model/claims.ts";
import type { EndpointChange } from "../model/events.ts";
import type { ApplicationRecord, EndpointRecord } from "../model/records.ts";
import type { Ended } from "../store/operations/deliveries.ts";
import type { EndpointUpdate } from "../store/operations/endpoints.ts";
import type { DeliveryParts } from "./parts.ts";

function changeBetween(before: EndpointRecord, after: EndpointRecord): EndpointChange {
  if (after.deletedAt !== null) return "deleted";
  if (!before.disabledReason !== !after.disabledReason) return after.disabledReason ? "disabled" : "enabled";
  if (before.paused !== after.paused) return after.paused ? "paused" : "resumed";
  return "updated";
}

export function announceEnded(
  { events }: Pick<DeliveryParts, "events">,
  { appKey, key }: Pick<EndpointRecord, "appKey" | "key">,
  ended: Ended | undefined,
): void {
  if (ended?.count) events.emit("ended", { appKey, endpointKey: key, ...ended });
}

/** The one way an endpoint changes, whether a user or its own failures are the cause. */
export async function changeEndpoint(
  parts: Pick<DeliveryParts, "revisions" | "keys" | "events">,
  app: ApplicationRecord,
  update: Omit<EndpointUpdate, "endingKey">,
  once?: Claim,
): Promise<EndpointRecord> {
  const written = await parts.revisions.write("updateEndpoint", { ...update, endingKey: parts.keys.next() }, once);
  const { before, after, ended } = written.result;
  if (!written.replayed) {
    parts.events.emit("endpoint", { app, endpoint: after, change: changeBetween(before, after) });
    announceEnded(parts, after, ended);
  }
  return after;
}

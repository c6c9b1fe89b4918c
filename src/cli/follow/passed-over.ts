import { compilePatterns } from "../../model/patterns.ts";
import type { EndpointOut } from "../../model/schemas/endpoints.ts";
import type { MessageSummaryOut } from "../../model/schemas/insight.ts";
import type { Api } from "../frame/api.ts";
import { baseOf } from "../manage/owner.ts";

interface PassedOver {
  endpoint: string;
  reason: string;
}

const MOST_NAMED = 10;

/** Only the endpoint as it is now can be known. */
function reasonOf(endpoint: EndpointOut, message: MessageSummaryOut): string {
  const { eventTypes, channels, filter } = endpoint;
  if (endpoint.createdAt > message.timestamp) return "was created later";
  if (endpoint.disabled) return "is disabled";
  if (eventTypes && !compilePatterns(eventTypes)(message.eventType)) return `takes only ${eventTypes.join(", ")}`;
  if (channels?.some((channel) => message.channels?.includes(channel)) === false) {
    return `listens only on ${channels.join(", ")}`;
  }
  return filter ? `has the filter ${JSON.stringify(filter)}` : "was disabled then, or selected other messages";
}

/** The first endpoints of a message's application that have no delivery of it, each with the likely reason. */
export async function passedOver(api: Api, message: MessageSummaryOut, owed: string[]): Promise<PassedOver[]> {
  const found: PassedOver[] = [];
  // A test event is for one endpoint alone.
  if (message.example) return found;
  for await (const endpoint of api.list<EndpointOut>(`${baseOf(message.app)}/endpoint`)) {
    if (owed.includes(endpoint.id)) continue;
    found.push({ endpoint: endpoint.uid ?? endpoint.id, reason: reasonOf(endpoint, message) });
    if (found.length === MOST_NAMED) break;
  }
  return found;
}

import { invalid } from "../model/errors.ts";
import type { Stretch } from "../store/operations/pull.ts";

/**
 * An iterator spells out the answer that it came with: its positions and its filter. Passing it therefore
 * acknowledges exactly the messages that were handed out, and none that a filter or a seek passed over.
 */
export function iteratorOf({ endpointKey, from, to, eventTypes, channel }: Stretch): string {
  const filter = [eventTypes?.[0], channel].map((text = "") => Buffer.from(text).toString("base64url"));
  return [endpointKey, from, to, ...filter].join(".").replace(/\.+$/, "");
}

export function stretchOf(iterator: string, endpointKey: number, head: number): Stretch {
  const match = /^(\d{1,15})\.(\d{1,15})\.(\d{1,15})(?:\.([\w-]*)(?:\.([\w-]+))?)?$/.exec(iterator.trim()) ?? [];
  const [key, from = 0, to = 0] = match.slice(1, 4).map(Number);
  const [eventType, channel] = match.slice(4).map((text = "") => Buffer.from(text, "base64url").toString());
  if (key !== endpointKey || from > to || to > head || `${eventType}${channel}`.includes("\0")) {
    throw invalid(["query", "iterator"], "is not an iterator of this endpoint");
  }
  return { endpointKey, from, to, eventTypes: eventType ? [eventType] : undefined, channel: channel || undefined };
}

import { dateAt } from "../model/dates.ts";
import { type Key, keyOfId } from "../model/ids.ts";
import type { MessageRecord } from "../model/records.ts";
import type { MessageListQuery } from "../model/schemas/messages.ts";
import type { MessageFilter, TimeWindow } from "../store/operations/messages.ts";

/** `since` and `until` bound a list as `after` and `before` do, but `since` includes its instant and moves no page. */
export function selectionOf(query: MessageListQuery): MessageFilter & TimeWindow {
  const time = (name: "since" | "until" | "after" | "before"): number | undefined =>
    dateAt(["query", name], query[name]);
  const after = time("after");
  const before = time("before");
  return {
    eventTypes: query.eventTypes?.length ? query.eventTypes : undefined,
    channel: query.channel ?? undefined,
    tag: query.tag ?? undefined,
    since: after === undefined ? time("since") : Math.max(after + 1, time("since") ?? 0),
    until: before === undefined ? time("until") : Math.min(before, time("until") ?? before),
  };
}

export function startsAtOldest({ after, before }: MessageListQuery): boolean {
  return Boolean(after) && !before;
}

export const messageCursor = {
  descending: true,
  parse: (id: string): Key | undefined => keyOfId("msg_", id),
  cursorOf: ({ id }: MessageRecord): string => id,
};

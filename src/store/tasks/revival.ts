import { detailsOf, type EndpointRecord } from "../../model/records.ts";
import { probeAtOnce, reviveDeliveries } from "../operations/deliveries.ts";
import type { ListedMessage } from "../operations/messages.ts";
import type { Session } from "../session.ts";

/** Rows that one slice looks at. */
export const SLICE_ROWS = 500;

/** Where a task that goes through an endpoint's messages, oldest first, stands, and what it has done. */
export interface Walk {
  /** The key of the last message that it looked at. */
  after: string;
  /** The endpoint that was last told to probe at once. */
  probed: number;
  sent: number;
  skipped: { disabled: number; deleted: number; expunged: number };
}

export const NEW_WALK: Walk = { after: "0", probed: 0, sent: 0, skipped: { disabled: 0, deleted: 0, expunged: 0 } };

export function walkData({ sent, skipped }: Walk): Record<string, unknown> {
  return { messagesSent: sent, skipped };
}

/** While it is held, the endpoint cannot be disabled, and no other replay or resend to it can commit. */
export function holdEndpoint({ db }: Session, key: number): Promise<EndpointRecord | undefined> {
  return db.selectFrom("endpoints").selectAll().where("key", "=", key).forUpdate().executeTakeFirst();
}

export type Revivable = Pick<ListedMessage, "key" | "size" | "details">;

/** A scheduled message keeps its time. */
async function keepSchedules({ db, now }: Session, endpointKey: number, messages: Revivable[]): Promise<void> {
  for (const message of messages) {
    const { deliverAt = 0 } = detailsOf(message);
    if (deliverAt <= now) continue;
    await db
      .updateTable("queue")
      .set({ dueAt: deliverAt })
      .where("endpointKey", "=", endpointKey)
      .where("messageKey", "=", message.key)
      .execute();
  }
}

/** Makes pending those of the messages that still have a payload, and counts both sorts. */
export async function revive(session: Session, walk: Walk, endpointKey: number, messages: Revivable[]): Promise<Walk> {
  const messageKeys = messages.filter(({ size }) => size !== null).map(({ key }) => key);
  const sent = await reviveDeliveries(session, { endpointKey, messageKeys, manual: 1 });
  await keepSchedules(session, endpointKey, messages);
  // Only once: each probe resets the window that the lane has learned.
  if (sent > 0 && walk.probed !== endpointKey) await probeAtOnce(session, endpointKey);
  return {
    after: walk.after,
    probed: sent > 0 ? endpointKey : walk.probed,
    sent: walk.sent + sent,
    skipped: { ...walk.skipped, expunged: walk.skipped.expunged + messages.length - messageKeys.length },
  };
}

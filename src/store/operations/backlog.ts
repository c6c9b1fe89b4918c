import { sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import { OUTCOME, type WholeMessage } from "../../model/records.ts";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";
import { type Candidate, nextDueAt, type Search, selectDue, selectHeads } from "./candidates.ts";
import { endDeliveries, orderUnordered } from "./deliveries.ts";
import { readMessages } from "./messages.ts";
import { endpointLease, holdLease, holdOwner } from "./nodes.ts";

export interface ClaimRequest extends Search {
  /** Of the endpoint, as the lane knows it. */
  version: number;
  owner: number;
  exclusive: boolean;
  /** On an ordered endpoint: first give a place in the order to the deliveries of messages after this one. */
  tidyFrom: Key | null;
  /** Dates the ending of a delivery whose payload is gone. */
  key: Key;
}

export type ClaimedDelivery = Omit<Candidate, "messageKey" | "size"> & { message: WholeMessage };

export type ClaimResult =
  | { kind: "lost" | "stale" | "elsewhere" | "no room" }
  | { kind: "tidying"; to: Key }
  | {
      kind: "claimed";
      deliveries: ClaimedDelivery[];
      nextDueAt: number | null;
      after: string | null;
      failingSince: number | null;
      /** Whether it is an ordered endpoint, and still has backlog. */
      behind: boolean;
    };

const TIDIED_PER_CLAIM = 2000;

const findEndpoint = prepared(({ db }, { endpointKey }: { endpointKey: number }) =>
  db.selectFrom("endpoints").select(["version", "ordered", "failingSince"]).where("key", "=", endpointKey),
);

const own = prepared(
  ({ db, oneOf }, { endpointKey, owner, keys }: { endpointKey: number; owner: number; keys: Key[] }) =>
    db
      .updateTable("queue")
      .set({ owner })
      .where("endpointKey", "=", endpointKey)
      .where(oneOf("messageKey", keys))
      .where(sql`coalesce(owner, 0)`, "=", 0)
      .returning("messageKey"),
);

/** Returns where it stopped, unless that is the end of the queue. */
async function tidySlice(session: Session, endpointKey: number, from: Key): Promise<Key | undefined> {
  const rows = await session.db
    .selectFrom("queue")
    .select(["messageKey", "orderKey"])
    .where("endpointKey", "=", endpointKey)
    .where("messageKey", ">", from)
    .orderBy("messageKey")
    .limit(TIDIED_PER_CLAIM)
    .execute();
  const unplaced = rows.filter(({ orderKey }) => orderKey === null).map(({ messageKey }) => messageKey);
  if (unplaced.length > 0) await orderUnordered(session, endpointKey, unplaced);
  return rows[TIDIED_PER_CLAIM - 1]?.messageKey;
}

async function take(session: Session, request: ClaimRequest, chosen: Candidate[]): Promise<ClaimedDelivery[]> {
  if (chosen.length === 0) return [];
  const { endpointKey, owner, key } = request;
  const keys = chosen.map(({ messageKey }) => messageKey);
  const owned = new Set((await own(session, { endpointKey, owner, keys })).map(({ messageKey }) => messageKey));
  const rows = await readMessages(session, keys);
  const messages = new Map(rows.filter(({ payload }) => payload !== null).map((row) => [row.key, row as WholeMessage]));
  const expunged = [...owned].filter((messageKey) => !messages.has(messageKey));
  await endDeliveries(session, { endpointKey, key, outcome: OUTCOME.cancelled, cause: "expunged" }, expunged);
  return chosen.flatMap(({ messageKey, dueAt, since, failures, manual, orderKey }) => {
    const message = owned.has(messageKey) && messages.get(messageKey);
    return message ? [{ message, dueAt, since, failures, manual, orderKey }] : [];
  });
}

export const backlogWrites = {
  async claimDeliveries(session: Session, request: ClaimRequest): Promise<ClaimResult> {
    const { endpointKey, owner } = request;
    if (!(await holdOwner(session, owner))) return { kind: "lost" };
    const [endpoint] = await findEndpoint(session, { endpointKey });
    if (endpoint?.version !== request.version) return { kind: "stale" };
    if (request.exclusive && !(await holdLease(session, endpointLease(endpointKey), owner)))
      return { kind: "elsewhere" };
    const to = request.tidyFrom === null ? undefined : await tidySlice(session, endpointKey, request.tidyFrom);
    if (to !== undefined) return { kind: "tidying", to };
    const { chosen, ...onward } = await (endpoint.ordered ? selectHeads : selectDue)(session, request);
    if ((chosen[0]?.size ?? 0) > request.largest) return { kind: "no room" };
    const deliveries = await take(session, request, chosen);
    const behind = endpoint.ordered === 1 && (await nextDueAt(session, endpointKey, -1)) !== null;
    return { kind: "claimed", deliveries, ...onward, failingSince: endpoint.failingSince, behind };
  },
};

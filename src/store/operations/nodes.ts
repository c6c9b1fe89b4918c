import { sql } from "kysely";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";

/**
 * Returns an epoch's deliveries, and its leases unless they pass to `heir`. The row goes first: that waits for any
 * commit still running in its name.
 */
async function retire({ db, presence }: Session, owner: number, heir?: number): Promise<void> {
  const node = await db.deleteFrom("nodes").where("owner", "=", owner).returning("presence").executeTakeFirst();
  if (!node) return;
  if (heir === undefined) await db.deleteFrom("leases").where("owner", "=", owner).execute();
  else await db.updateTable("leases").set({ owner: heir }).where("owner", "=", owner).execute();
  await db.updateTable("queue").set({ owner: null }).where("owner", "=", owner).execute();
  presence.drop(node.presence);
}

const listNodes = prepared(({ db, dialect }, { now }: { now: number }) =>
  db.selectFrom("nodes").selectAll().select(dialect.leaseClock(now).as("now")).orderBy("owner"),
);

async function retireDead(session: Session, silence: number): Promise<number> {
  const { db, now, presence } = session;
  const nodes = await listNodes(session, { now });
  const dead = nodes.filter((node) => node.now - node.heartbeatAt > silence || presence.isGone(node.presence));
  let retired = 0;
  for (const { owner, heartbeatAt } of dead) {
    // A heartbeat that has landed since has told its node that it may go on sending. And a node that froze with its row
    // locked is left for later, since waiting for it would silence this one too.
    const unchanged = db.selectFrom("nodes").where("owner", "=", owner).where("heartbeatAt", "=", heartbeatAt);
    if (!(await unchanged.select("owner").forUpdate().skipLocked().executeTakeFirst())) continue;
    await retire(session, owner);
    retired++;
  }
  return retired;
}

const beat = prepared(({ db, dialect }, { owner, now }: { owner: number; now: number }) =>
  db
    .updateTable("nodes")
    .set({ heartbeatAt: dialect.leaseClock(now) })
    .where("owner", "=", owner)
    .returning("owner"),
);

const lockNode = prepared(({ db }, { owner }: { owner: number }) =>
  db.selectFrom("nodes").select("owner").where("owner", "=", owner).forKeyShare(),
);

const findLease = prepared(({ db }, { name }: { name: string }) =>
  db.selectFrom("leases").select("owner").where("name", "=", name),
);

/** True when the owner is alive; it then stays so until this transaction ends. */
export async function holdOwner(session: Session, owner: number): Promise<boolean> {
  return (await lockNode(session, { owner })).length > 0;
}

/** The statement of `pulse` spells it too. */
export function endpointLease(endpointKey: number): string {
  return `endpoint ${endpointKey}`;
}

/** A lease lasts as long as its owner. Call `holdOwner` first. */
export async function holdLease(session: Session, name: string, owner: number): Promise<boolean> {
  const [holder] = await findLease(session, { name });
  if (holder) return holder.owner === owner;
  const taken = await session.db
    .insertInto("leases")
    .values({ name, owner })
    .onConflict((conflict) => conflict.doNothing())
    .returning("owner")
    .executeTakeFirst();
  return taken !== undefined;
}

export async function countLiveNodes({ db, leaseClock, presence }: Session, silence: number): Promise<number> {
  const nodes = await db
    .selectFrom("nodes")
    .select("presence")
    .where("heartbeatAt", ">", sql<number>`${leaseClock} - ${silence}`)
    .execute();
  return nodes.filter((node) => !presence.isGone(node.presence)).length;
}

export const nodeWrites = {
  /** Starts an epoch and returns its owner. `previous` is this node's last one, which ends here. */
  async joinNodes(
    session: Session,
    { presence, previous, silence }: { presence: string; previous: number; silence: number },
  ): Promise<number> {
    session.presence.hold(presence);
    const { owner } = await session.db
      .insertInto("nodes")
      .values({ presence, heartbeatAt: session.leaseClock })
      .returning("owner")
      .executeTakeFirstOrThrow();
    // The node keeps its leases: it alone knows which of its requests are still in flight.
    await retire(session, previous, owner);
    await retireDead(session, silence);
    return owner;
  },

  async heartbeat(
    session: Session,
    { owner, silence }: { owner: number; silence: number },
  ): Promise<{ alive: boolean; retired: number }> {
    const alive = (await beat(session, { owner, now: session.now })).length > 0;
    return { alive, retired: alive ? await retireDead(session, silence) : 0 };
  },

  leaveNodes: retire,

  async takeLease(session: Session, { name, owner }: { name: string; owner: number }): Promise<boolean> {
    return (await holdOwner(session, owner)) && holdLease(session, name, owner);
  },
};

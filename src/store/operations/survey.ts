import { type SqlBool, sql } from "kysely";
import type { Key } from "../../model/ids.ts";
import { OUTCOME } from "../../model/records.ts";
import type { Session } from "../session.ts";
import { endedAs } from "./history.ts";
import { countLiveNodes } from "./nodes.ts";
import { countUpTo } from "./paging.ts";

export interface Survey {
  /** Nodes that deliver. */
  nodes: number;
  /** These counts stop at the limit that was asked for. */
  pending: number;
  held: number;
  deadLetters: number;
  outbox: number;
  rejected: number;
  lastRejection: string | undefined;
  oldestInOutbox: Key | undefined;
  /** The oldest message that should have gone out by now. */
  oldestDue: { messageKey: Key; dueAt: number } | undefined;
}

export const surveyReads = {
  async readDatabaseClock({ db, leaseClock }: Session, _: null): Promise<number> {
    return (await db.selectNoFrom(leaseClock.as("now")).executeTakeFirstOrThrow()).now;
  },

  async survey(session: Session, { silence, limit }: { silence: number; limit: number }): Promise<Survey> {
    const { db, now } = session;
    const live = db.selectFrom("endpoints").where("deletedAt", "is", null);
    const isHeld = sql<SqlBool>`(paused = 1 or unverified = 1 or breaker_open = 1)`;
    const queue = db.selectFrom("queue");
    // An ordered endpoint's deliveries wait behind a retry, and a pull endpoint's for their consumer.
    const flowing = live.select("key").where(sql<SqlBool>`not ${isHeld} and ordered = 0 and kind <> 'pull'`);
    const waiting = db.selectFrom("outbox").where("rejection", "is", null);
    const rejected = db.selectFrom("outbox").where("rejection", "is not", null);
    const lastRejected = await rejected.select("rejection").orderBy("position", "desc").limit(1).executeTakeFirst();
    return {
      nodes: await countLiveNodes(session, silence),
      pending: await countUpTo(session, limit, queue),
      held: await countUpTo(session, limit, queue.where("endpointKey", "in", live.select("key").where(isHeld))),
      deadLetters: await countUpTo(session, limit, db.selectFrom("attempts").where(endedAs(OUTCOME.dead))),
      outbox: await countUpTo(session, limit, waiting),
      rejected: await countUpTo(session, limit, rejected),
      lastRejection: lastRejected?.rejection ?? undefined,
      oldestInOutbox: (await waiting.select("key").orderBy("position").limit(1).executeTakeFirst())?.key,
      oldestDue: await queue
        .select(["messageKey", "dueAt"])
        .where("owner", "is", null)
        .where("dueAt", "<=", now)
        .where("endpointKey", "in", flowing)
        .orderBy("dueAt")
        .orderBy("messageKey")
        .limit(1)
        .executeTakeFirst(),
    };
  },
};

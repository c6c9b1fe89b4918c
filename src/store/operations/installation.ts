import { sql } from "kysely";
import { SLOTS } from "../../model/ids.ts";
import { prepared } from "../prepared.ts";
import type { Session } from "../session.ts";

export interface Changes {
  revision: number;
  /** Undefined when so much changed that everything should be forgotten. */
  scopes: number[] | undefined;
}

const MOST_CHANGES = 1000;

const revisionsAfter = prepared(({ db }, { known }: { known: number }) =>
  db.selectFrom("revisions").selectAll().where("revision", ">", known).orderBy("revision", "desc").limit(MOST_CHANGES),
);

async function count({ db }: Session, name: string): Promise<number> {
  const { value } = await db
    .updateTable("counters")
    .set({ value: sql`value + 1` })
    .where("name", "=", name)
    .returning("value")
    .executeTakeFirstOrThrow();
  return value;
}

/**
 * Tells every node that what it cached of a scope is out of date. The counter stays locked until the commit, so
 * revisions become visible in order: call this last.
 */
export async function revise(session: Session, scope: number): Promise<void> {
  const revision = await count(session, "revision");
  await session.db
    .insertInto("revisions")
    .values({ scope, revision })
    .onConflict((conflict) => conflict.column("scope").doUpdateSet({ revision }))
    .execute();
  session.revised.push(scope);
}

export async function changesSince(session: Session, known: number): Promise<Changes> {
  const rows = await revisionsAfter(session, { known });
  return {
    revision: rows[0]?.revision ?? known,
    scopes: rows.length < MOST_CHANGES ? rows.map(({ scope }) => scope) : undefined,
  };
}

async function readFact({ db }: Session, name: string): Promise<string | undefined> {
  return (await db.selectFrom("facts").select("value").where("name", "=", name).executeTakeFirst())?.value;
}

export const installationReads = { changesSince, readFact };

export const installationWrites = {
  /** The first value stays. Returns the one that is stored. */
  async keepFact(session: Session, fact: { name: string; value: string }): Promise<string> {
    await session.db
      .insertInto("facts")
      .values(fact)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return (await readFact(session, fact.name)) as string;
  },

  async takeSlot(session: Session, _: null): Promise<number> {
    return 1 + ((await count(session, "slot")) % (SLOTS - 1));
  },

  /** Deletes the expired claims among the next `limit` of one kind. Returns where to go on, until the kind ends. */
  async sweepClaims(
    { db, now }: Session,
    { kind, after, limit }: { kind: string; after: string; limit: number },
  ): Promise<string | undefined> {
    const end = String.fromCharCode(kind.charCodeAt(0) + 1);
    const last = await db
      .selectFrom("claims")
      .select("name")
      .where("name", ">", after)
      .where("name", "<", end)
      .orderBy("name")
      .limit(1)
      .offset(limit - 1)
      .executeTakeFirst();
    await db
      .deleteFrom("claims")
      .where("name", ">", after)
      .where("name", "<=", last?.name ?? end)
      .where("expiresAt", "<=", now)
      .execute();
    return last?.name;
  },
};

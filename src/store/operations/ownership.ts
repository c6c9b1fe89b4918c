import { sql } from "kysely";
import type { ProofRecord } from "../schema/ownership.ts";
import type { Session } from "../session.ts";

/** `burst` uses at once, and then one each `interval`. */
export interface Allowance {
  name: string;
  burst: number;
  interval: number;
}

type ProofAddress = Pick<ProofRecord, "endpointKey" | "url">;

export interface DueChallenge extends ProofAddress {
  appKey: number;
  tries: number;
}

/** A proof that is under way for this URL goes on. One for any other URL is forgotten, with its code. */
async function beginProof({ db }: Session, proof: ProofAddress & { dueAt: number | null }): Promise<void> {
  const fresh = {
    ...proof,
    tries: 0,
    challengedAt: null,
    detail: null,
    codeHash: null,
    codeExpiresAt: null,
    guesses: 0,
  };
  const endpoint = db.selectFrom("endpoints").select("url").where("key", "=", proof.endpointKey).forShare();
  if ((await endpoint.executeTakeFirst())?.url !== proof.url) return;
  await db
    .insertInto("proofs")
    .values(fresh)
    .onConflict((conflict) => conflict.column("endpointKey").doUpdateSet(fresh).where("proofs.url", "<>", proof.url))
    .execute();
}

async function updateProof(
  { db }: Session,
  { endpointKey, url, ...fields }: ProofAddress & Partial<ProofRecord>,
): Promise<void> {
  await db.updateTable("proofs").set(fields).where("endpointKey", "=", endpointKey).where("url", "=", url).execute();
}

export const ownershipReads = {
  findProof({ db }: Session, { endpointKey, url }: ProofAddress): Promise<ProofRecord | undefined> {
    const proofs = db.selectFrom("proofs").selectAll();
    return proofs.where("endpointKey", "=", endpointKey).where("url", "=", url).executeTakeFirst();
  },

  async nextChallengeAt({ db }: Session, _: null): Promise<number | undefined> {
    const due = db.selectFrom("proofs").select("dueAt").where("dueAt", "is not", null).orderBy("dueAt");
    return (await due.limit(1).executeTakeFirst())?.dueAt ?? undefined;
  },
};

export const ownershipWrites = {
  beginProof,
  updateProof,

  async endProof({ db }: Session, { endpointKey, url }: ProofAddress): Promise<void> {
    await db.deleteFrom("proofs").where("endpointKey", "=", endpointKey).where("url", "=", url).execute();
  },

  /** Each comes due again at `until`, in case this node dies before it has reported. */
  async takeChallenges({ db, now, oneOf }: Session, args: { limit: number; until: number }): Promise<DueChallenge[]> {
    const appKey = sql<number>`coalesce((select app_key from ${sql.table("endpoints")} where key = endpoint_key), 0)`;
    const due = await db
      .selectFrom("proofs")
      .select(["endpointKey", "url", "tries", appKey.as("appKey")])
      .where("dueAt", "<=", now)
      .orderBy("dueAt")
      .limit(args.limit)
      .forUpdate()
      .skipLocked()
      .execute();
    const keys = due.map(({ endpointKey }) => endpointKey);
    await db.updateTable("proofs").set({ dueAt: args.until }).where(oneOf("endpointKey", keys)).execute();
    return due;
  },

  /** Replaces any earlier code. */
  async saveCode(session: Session, code: ProofAddress & { codeHash: string; codeExpiresAt: number }): Promise<void> {
    await beginProof(session, { endpointKey: code.endpointKey, url: code.url, dueAt: null });
    await updateProof(session, { ...code, guesses: 0 });
  },

  /** Counts a guess before it is judged, so that parallel guesses get no more turns. Undefined without a live code. */
  takeGuess(
    { db, now }: Session,
    { endpointKey, url, most }: ProofAddress & { most: number },
  ): Promise<Pick<ProofRecord, "codeHash" | "guesses"> | undefined> {
    return db
      .updateTable("proofs")
      .set({ guesses: sql`guesses + 1` })
      .where("endpointKey", "=", endpointKey)
      .where("url", "=", url)
      .where("codeExpiresAt", ">", now)
      .where("guesses", "<", most)
      .returning(["codeHash", "guesses"])
      .executeTakeFirst();
  },

  /** Takes one use from each and returns 0, or takes none and returns how long to wait. */
  async spendAllowances({ db, now }: Session, allowances: Allowance[]): Promise<number> {
    const spent: Array<{ name: string; fullAt: number }> = [];
    let wait = 0;
    for (const { name, burst, interval } of allowances) {
      // The update changes nothing: it locks the row.
      const before = await db
        .insertInto("allowances")
        .values({ name, fullAt: now })
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ name }))
        .returning("fullAt")
        .executeTakeFirstOrThrow();
      const fullAt = Math.max(before.fullAt, now) + interval;
      wait = Math.max(wait, fullAt - now - burst * interval);
      spent.push({ name, fullAt });
    }
    if (wait > 0) return wait;
    for (const { name, fullAt } of spent) {
      await db.updateTable("allowances").set({ fullAt }).where("name", "=", name).execute();
    }
    return 0;
  },
};

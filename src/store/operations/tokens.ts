import type { TokenRecord } from "../../model/access.ts";
import type { Session } from "../session.ts";

export const tokenReads = {
  findToken({ db }: Session, hash: string): Promise<TokenRecord | undefined> {
    return db.selectFrom("tokens").selectAll().where("hash", "=", hash).executeTakeFirst();
  },
};

export const tokenWrites = {
  /** Stores the token unless there is an admin token already. Nodes that start together race for one id. */
  async createFirstToken({ db, now }: Session, token: TokenRecord): Promise<boolean> {
    const admin = await db
      .selectFrom("tokens")
      .select("id")
      .where("role", "=", "admin")
      .where("appKey", "is", null)
      .where((where) => where.or([where("expiresAt", "is", null), where("expiresAt", ">", now)]))
      .limit(1)
      .executeTakeFirst();
    if (admin) return false;
    const created = await db
      .insertInto("tokens")
      .values(token)
      .onConflict((conflict) => conflict.doNothing())
      .returning("id")
      .executeTakeFirst();
    return created !== undefined;
  },
};

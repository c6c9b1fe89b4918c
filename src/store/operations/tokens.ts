import type { SelectQueryBuilder } from "kysely";
import type { TokenRecord } from "../../model/access.ts";
import { SCOPES } from "../../model/scopes.ts";
import type { Session } from "../session.ts";
import type { Tables } from "../tables.ts";
import { revise } from "./installation.ts";
import { type Range, ranged } from "./paging.ts";

export interface Issued {
  record: TokenRecord;
  token: string;
}

/** A bound token dies with its application. */
function tokensOfLiveApps({ db }: Session): SelectQueryBuilder<Tables, "tokens", TokenRecord> {
  return db
    .selectFrom("tokens")
    .selectAll()
    .where(({ or, eb, exists, selectFrom }) =>
      or([
        eb("appKey", "is", null),
        exists(
          selectFrom("applications")
            .select("key")
            .whereRef("applications.key", "=", "tokens.appKey")
            .where("deletedAt", "is", null),
        ),
      ]),
    );
}

/** Unexpired, and not portal links. */
function operatorTokens(session: Session, appKey: number | null): SelectQueryBuilder<Tables, "tokens", TokenRecord> {
  const tokens = tokensOfLiveApps(session)
    .where("capabilities", "is", null)
    .where((where) => where.or([where("expiresAt", "is", null), where("expiresAt", ">", session.now)]));
  return appKey === null ? tokens : tokens.where("appKey", "=", appKey);
}

export const tokenReads = {
  findToken(session: Session, hash: string): Promise<TokenRecord | undefined> {
    return tokensOfLiveApps(session).where("hash", "=", hash).executeTakeFirst();
  },

  listTokens(session: Session, query: Range<string> & { appKey: number | null }): Promise<TokenRecord[]> {
    return ranged(operatorTokens(session, query.appKey), "id", query).execute();
  },
};

export const tokenWrites = {
  /** Stores the token unless there is an admin token already. */
  async createFirstToken(session: Session, token: TokenRecord): Promise<boolean> {
    // Takes the revision counter's lock first, so that nodes that start together decide one after the other.
    await revise(session, SCOPES.tokens);
    const admins = operatorTokens(session, null).where("role", "=", "admin").where("appKey", "is", null);
    if (await admins.limit(1).executeTakeFirst()) return false;
    await session.db.insertInto("tokens").values(token).execute();
    return true;
  },

  /** Only the record is stored. The token passes through, so that a repeated request gets the same one. */
  async createToken({ db }: Session, issued: Issued): Promise<Issued> {
    await db.insertInto("tokens").values(issued.record).execute();
    return issued;
  },

  /** With `appKey`, only a token that is bound to that application. */
  async revokeToken(
    session: Session,
    { id, appKey }: { id: string; appKey: number | null },
  ): Promise<TokenRecord | undefined> {
    const token = session.db.deleteFrom("tokens").where("id", "=", id).returningAll();
    const revoked = await (appKey === null ? token : token.where("appKey", "=", appKey)).executeTakeFirst();
    if (revoked) await revise(session, SCOPES.tokens);
    return revoked;
  },

  /** Never lengthens a link's life. Links that end now are deleted, so that no slow clock keeps one alive. */
  async expirePortalTokens(
    session: Session,
    { appKey, after, sessionIds }: { appKey: number; after: number; sessionIds: string[] | undefined },
  ): Promise<void> {
    const { db, now, oneOf } = session;
    let links = db.selectFrom("tokens").select("id").where("appKey", "=", appKey).where("role", "=", "portal");
    if (sessionIds) links = links.where(oneOf("sessionId", sessionIds));
    const expiresAt = now + after;
    if (after === 0) await db.deleteFrom("tokens").where("id", "in", links).execute();
    else
      await db
        .updateTable("tokens")
        .set({ expiresAt })
        .where("id", "in", links)
        .where("expiresAt", ">", expiresAt)
        .execute();
    await revise(session, SCOPES.tokens);
  },
};

import { deserialize, serialize } from "node:v8";
import type { Cipher } from "../model/cipher.ts";
import type { Claim } from "../model/claims.ts";
import { requireCurrentKey } from "./key-check.ts";
import { reads, writes } from "./operations/index.ts";
import type { Session } from "./session.ts";
import type { ReadName, WriteName, Written } from "./store.ts";

type Operation = (session: Session, args: unknown) => Promise<unknown>;

export function performRead(session: Session, name: ReadName, args: unknown): Promise<unknown> {
  return (reads[name] as Operation)(session, args);
}

/** Runs inside the store's transaction, so the claim and the write commit together or not at all. */
export async function performWrite(
  session: Session,
  cipher: Cipher,
  name: WriteName,
  args: unknown,
  once: Claim | undefined,
): Promise<Written<unknown>> {
  const { db, revised } = session;
  if (once) {
    // The update changes nothing; it makes a racing twin wait for the first write and then see its answer.
    const { value } = await db
      .insertInto("claims")
      .values({ ...once, value: "" })
      .onConflict((conflict) => conflict.column("name").doUpdateSet({ name: once.name }))
      .returning("value")
      .executeTakeFirstOrThrow();
    if (value !== "") return { result: deserialize(cipher.openBytes(value)), revised, replayed: true };
  }
  const result = await (writes[name] as Operation)(session, args);
  // Whatever stores a secret keeps an answer, revises a scope or creates a source, and a node that joins is about to sign.
  if (once || revised.length > 0 || name === "createApplication" || name === "joinNodes")
    await requireCurrentKey(session, cipher);
  if (once) {
    const value = cipher.sealBytes(serialize(result));
    await db.updateTable("claims").set({ value }).where("name", "=", once.name).execute();
  }
  return { result, revised, replayed: false };
}

import { deserialize, serialize } from "node:v8";
import { sql } from "kysely";
import { Cipher } from "../../model/cipher.ts";
import { conflict } from "../../model/errors.ts";
import { KEY_CHECK, opens } from "../key-check.ts";
import type { Session } from "../session.ts";
import { countLiveNodes } from "./nodes.ts";

/** Every column that holds sealed values. `where` leaves out the rows whose value is something else. */
const SEALED = [
  { table: "applications", id: "key", column: "secrets", where: "secrets <> ''" },
  { table: "endpoints", id: "key", column: "secrets", where: "secrets <> ''" },
  // The other claims hold the keys of messages.
  {
    table: "claims",
    id: "name",
    column: "value",
    where: "expires_at is not null and ltrim(value, '0123456789,') <> ''",
  },
] as const;

export type Resealed = Record<(typeof SEALED)[number]["table"], number>;

const SLICE = 200;

/** A stored answer is a write's result, whose records have sealed `secrets` of their own. */
function resealWithin(value: unknown, reseal: (sealed: string) => string): void {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  for (const [name, item] of Object.entries(value)) {
    if (name === "secrets" && typeof item === "string" && item !== "") Object.assign(value, { secrets: reseal(item) });
    else resealWithin(item, reseal);
  }
}

async function resealColumn(
  { db, oneOf }: Session,
  { table, id, column, where }: (typeof SEALED)[number],
  reseal: (sealed: string) => string,
): Promise<number> {
  let after: string | number = id === "key" ? 0 : "";
  for (let count = 0; ; ) {
    const { rows } = await sql<{ id: string | number; sealed: string }>`
      select ${sql.ref(id)} as id, ${sql.ref(column)} as sealed from ${sql.table(table)}
      where ${sql.ref(id)} > ${after as string} and ${sql.raw(where)} order by 1 limit ${SLICE}`.execute(db);
    if (rows.length === 0) return count;
    const cases = rows.map((row) => {
      try {
        return sql`when ${row.id} then ${reseal(row.sealed)}`;
      } catch {
        throw conflict(`The key stays as it was, because the row of ${table} with ${id} ${row.id} cannot be decrypted`);
      }
    });
    const ids: Array<string | number> = rows.map((row) => row.id);
    await sql`update ${sql.table(table)} set ${sql.ref(column)} = case ${sql.ref(id)} ${sql.join(cases, sql` `)} end
      where ${oneOf(id, ids)}`.execute(db);
    count += rows.length;
    after = ids.at(-1) as string | number;
  }
}

export const resealWrites = {
  /** Seals everything again under another key, in one transaction. */
  async changeKey(session: Session, keys: { from: Uint8Array; to: Uint8Array; silence: number }): Promise<Resealed> {
    const { db } = session;
    const [from, to] = [new Cipher(keys.from), new Cipher(keys.to)];
    const reseal = (sealed: string): string => to.sealBytes(from.openBytes(sealed));
    const resealAnswer = (sealed: string): string => {
      const answer: unknown = deserialize(from.openBytes(sealed));
      resealWithin(answer, reseal);
      return to.sealBytes(serialize(answer));
    };

    const check = db.selectFrom("facts").select("value").where("name", "=", KEY_CHECK).forUpdate();
    if (!opens(from, (await check.executeTakeFirstOrThrow()).value)) throw conflict("The key was changed meanwhile");
    if ((await countLiveNodes(session, keys.silence)) > 0) {
      throw conflict("A process is delivering from this database, and could not sign after the change. Stop it first");
    }
    // A frozen node has to join again when it wakes, which its key no longer lets it do.
    await db.deleteFrom("nodes").execute();
    await db.deleteFrom("leases").execute();
    await db.updateTable("queue").set({ owner: null }).where("owner", "is not", null).execute();
    // Whoever has the old key may have forged one.
    await db.deleteFrom("sessions").execute();

    const counts = {} as Resealed;
    for (const sealed of SEALED) {
      counts[sealed.table] = await resealColumn(session, sealed, sealed.table === "claims" ? resealAnswer : reseal);
    }
    for (const { name, value } of await db.selectFrom("facts").selectAll().execute()) {
      if (opens(from, value))
        await db
          .updateTable("facts")
          .set({ value: reseal(value) })
          .where("name", "=", name)
          .execute();
    }
    return counts;
  },
};

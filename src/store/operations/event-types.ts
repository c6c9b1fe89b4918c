import { editConflict } from "../../model/errors.ts";
import type { EventTypeRecord } from "../../model/records.ts";
import { SCOPES } from "../../model/scopes.ts";
import type { Session } from "../session.ts";
import { revise } from "./installation.ts";
import { type Range, ranged } from "./paging.ts";

/** `version` is the one that the change was worked out from: 0 for a name that did not exist. */
export type EventTypeChange = Pick<EventTypeRecord, "name" | "archived" | "definition" | "version">;

export const eventTypeReads = {
  loadCatalog({ db }: Session, _: null): Promise<EventTypeRecord[]> {
    return db.selectFrom("eventTypes").selectAll().orderBy("name").execute();
  },

  findEventType({ db }: Session, name: string): Promise<EventTypeRecord | undefined> {
    return db.selectFrom("eventTypes").selectAll().where("name", "=", name).executeTakeFirst();
  },

  listEventTypes({ db }: Session, query: Range<string> & { archived: boolean }): Promise<EventTypeRecord[]> {
    const all = db.selectFrom("eventTypes").selectAll();
    return ranged(query.archived ? all : all.where("archived", "=", 0), "name", query).execute();
  },
};

export const eventTypeWrites = {
  /** All or none. */
  async saveEventTypes(session: Session, changes: EventTypeChange[]): Promise<EventTypeRecord[]> {
    const { db, now } = session;
    const saved: EventTypeRecord[] = [];
    for (const { name, version, ...rest } of changes) {
      const fields = { ...rest, version: version + 1, updatedAt: now };
      const record = await db
        .insertInto("eventTypes")
        .values({ name, ...fields, createdAt: now })
        .onConflict((taken) => taken.column("name").doUpdateSet(fields).where("eventTypes.version", "=", version))
        .returningAll()
        .executeTakeFirst();
      if (!record) throw editConflict(`The event type "${name}"`);
      saved.push(record);
    }
    await revise(session, SCOPES.catalog);
    return saved;
  },

  async expungeEventType(session: Session, name: string): Promise<void> {
    await session.db.deleteFrom("eventTypes").where("name", "=", name).execute();
    await revise(session, SCOPES.catalog);
  },
};

import { type Expression, type ExpressionBuilder, type SqlBool, sql } from "kysely";
import { conflict, notFound } from "../../model/errors.ts";
import {
  type ApplicationKind,
  type ApplicationRecord,
  configOf,
  type EndpointRecord,
  isExclusive,
} from "../../model/records.ts";
import type { Session } from "../session.ts";
import type { Tables } from "../tables.ts";
import { revise } from "./installation.ts";
import { endpointLease } from "./nodes.ts";
import { type Range, ranged } from "./paging.ts";

export type ApplicationFields = Pick<ApplicationRecord, "uid" | "name" | "throttleRate" | "metadata"> &
  Partial<Pick<ApplicationRecord, "config" | "secrets">>;

export const APP_FACTS = ["key", "id", "uid", "name", "kind"] as const;
export type AppFacts = Pick<ApplicationRecord, (typeof APP_FACTS)[number]>;

export interface ApplicationQuery extends Range<string> {
  kind: ApplicationKind;
  withEndpoints?: boolean;
  withEnabledEndpoints?: boolean;
  /** Part of a name, uid or id, in any letter case. */
  text?: string;
}

/** Each is looked up by its key, or by its kind and either its id or its uid. */
export interface RouteQuery {
  keys: number[];
  named: Array<{ kind: ApplicationKind; column: "id" | "uid"; names: string[] }>;
}

function hasEndpoint(builder: ExpressionBuilder<Tables, "applications">, enabled: boolean): Expression<SqlBool> {
  const endpoints = builder
    .selectFrom("endpoints")
    .select("endpoints.key")
    .whereRef("endpoints.appKey", "=", "applications.key")
    .where("endpoints.deletedAt", "is", null);
  return builder.exists(enabled ? endpoints.where("disabledReason", "is", null) : endpoints);
}

/** Here `lower` knows only ASCII, on either database, so the other capitals of the text are replaced one by one. */
function mentions(text: string): Expression<SqlBool> {
  let words = sql`lower(name || ' ' || coalesce(uid, '') || ' ' || id)`;
  for (const capital of new Set((text + text.toUpperCase()).match(/(?![A-Z])\p{Changes_When_Lowercased}/gu))) {
    words = sql`replace(${words}, ${capital}, ${capital.toLowerCase()})`;
  }
  // Letter by letter, as above: a word's last sigma would get another form.
  const lowered = [...text].map((letter) => letter.toLowerCase()).join("");
  return sql`replace(${words}, ${lowered}, '') <> ${words}`;
}

async function findByUid(
  { db }: Session,
  kind: ApplicationKind,
  uid: string | null | undefined,
): Promise<ApplicationRecord | undefined> {
  if (!uid) return undefined;
  return db
    .selectFrom("applications")
    .selectAll()
    .where("kind", "=", kind)
    .where("uid", "=", uid)
    .where("deletedAt", "is", null)
    .executeTakeFirst();
}

/** Frees the endpoints that needed a lease only for their application's rate. A new version tells the holders. */
async function releaseEndpoints({ db, oneOf }: Session, app: ApplicationRecord): Promise<void> {
  const endpoints = await db
    .selectFrom("endpoints")
    .select(["key", "ordered", "config"])
    .where("appKey", "=", app.key)
    .where("deletedAt", "is", null)
    .execute();
  const keys = endpoints.filter((row) => !isExclusive(row, configOf(row), app)).map(({ key }) => key);
  const leases = keys.map(endpointLease);
  await db.updateTable("endpoints").set({ version: sql`version + 1` }).where(oneOf("key", keys)).execute();
  await db.deleteFrom("leases").where(oneOf("name", leases)).execute();
}

async function updateApplication(
  session: Session,
  { key, kind, fields }: { key: number; kind: ApplicationKind; fields: Partial<ApplicationFields> },
): Promise<ApplicationRecord> {
  const namesake = await findByUid(session, kind, fields.uid);
  if (namesake && namesake.key !== key) throw conflict(`The uid "${fields.uid}" is taken`);
  const stored = session.db.selectFrom("applications").select("throttleRate").where("key", "=", key);
  const before = await stored.forUpdate().executeTakeFirst();
  const app = await session.db
    .updateTable("applications")
    .set({ ...fields, updatedAt: session.now })
    .where("key", "=", key)
    .where("deletedAt", "is", null)
    .returningAll()
    .executeTakeFirst();
  if (!app) throw notFound("Application");
  if (before?.throttleRate && !app.throttleRate) await releaseEndpoints(session, app);
  await revise(session, key);
  return app;
}

export const applicationReads = {
  async loadRoutes(
    { db, oneOf }: Session,
    { keys, named }: RouteQuery,
  ): Promise<{ apps: ApplicationRecord[]; endpoints: EndpointRecord[] }> {
    const live = db.selectFrom("applications").selectAll().where("deletedAt", "is", null);
    const apps = keys.length > 0 ? await live.where(oneOf("key", keys)).execute() : [];
    for (const { kind, column, names } of named) {
      apps.push(...(await live.where("kind", "=", kind).where(oneOf(column, names)).execute()));
    }
    if (apps.length === 0) return { apps, endpoints: [] };
    const appKeys = apps.map(({ key }) => key);
    const endpoints = await db
      .selectFrom("endpoints")
      .selectAll()
      .where(oneOf("appKey", appKeys))
      .where("deletedAt", "is", null)
      .execute();
    return { apps, endpoints };
  },

  listApplications({ db }: Session, query: ApplicationQuery): Promise<ApplicationRecord[]> {
    let apps = db.selectFrom("applications").selectAll().where("kind", "=", query.kind).where("deletedAt", "is", null);
    if (query.withEndpoints) apps = apps.where((builder) => hasEndpoint(builder, false));
    if (query.withEnabledEndpoints) {
      apps = apps.where((builder) =>
        builder.or([hasEndpoint(builder, true), builder.not(hasEndpoint(builder, false))]),
      );
    }
    if (query.text) apps = apps.where(mentions(query.text));
    return ranged(apps, "id", query).execute();
  },
};

export const applicationWrites = {
  /** `ifTaken` says what to do when the uid exists. */
  async createApplication(
    session: Session,
    args: { id: string; kind: ApplicationKind; fields: ApplicationFields; ifTaken: "refuse" | "get" | "update" },
  ): Promise<{ app: ApplicationRecord; created: boolean }> {
    const { id, kind, fields, ifTaken } = args;
    const app = await session.db
      .insertInto("applications")
      .values({ id, kind, ...fields, createdAt: session.now, updatedAt: session.now })
      .onConflict((taken) => taken.doNothing())
      .returningAll()
      .executeTakeFirst();
    if (app) return { app, created: true };
    const existing = await findByUid(session, kind, fields.uid);
    if (!existing) throw conflict(`The id "${id}" is taken`);
    if (ifTaken === "refuse") throw conflict(`The uid "${fields.uid}" is taken`);
    if (ifTaken === "get") return { app: existing, created: false };
    return { app: await updateApplication(session, { key: existing.key, kind, fields }), created: false };
  },

  updateApplication,

  /** Gone for every caller at once. What it holds is removed in the background. */
  async deleteApplication(session: Session, key: number): Promise<void> {
    const { db, now } = session;
    await db.updateTable("applications").set({ deletedAt: now }).where("key", "=", key).execute();
    await db
      .updateTable("endpoints")
      .set({ deletedAt: now, secrets: "", version: sql`version + 1` })
      .where("appKey", "=", key)
      .where("deletedAt", "is", null)
      .execute();
    await revise(session, key);
  },
};

import { sql } from "kysely";
import { type Key, keyAt } from "../../model/ids.ts";
import { type ApplicationRecord, configOf } from "../../model/records.ts";
import { endpointsOf } from "../operations/subjects.ts";
import type { Session } from "../session.ts";
import { endOf, type TaskKind } from "./kind.ts";

const APPS_PER_SLICE = 20;
const MESSAGES_PER_SLICE = 2000;

type Tenant = Pick<ApplicationRecord, "key" | "id" | "uid">;

function tenantsFrom({ db, oneOf }: Session, from: number, among?: number[]): Promise<Tenant[]> {
  const tenants = db
    .selectFrom("applications")
    .select(["key", "id", "uid"])
    .where("key", ">=", from)
    .where(sql`kind || ''`, "=", "tenant")
    .where("deletedAt", "is", null);
  return (among ? tenants.where(oneOf("key", among)) : tenants).orderBy("key").limit(APPS_PER_SLICE).execute();
}

/** One statement, so that a delivery which leaves the queue meanwhile counts once. */
async function countDeliveries(session: Session, appKey: number, messageKeys: Key[]): Promise<number> {
  if (messageKeys.length === 0) return 0;
  const { db, oneOf } = session;
  const count = db.fn.countAll<number>().as("count");
  const pending = db
    .selectFrom("queue")
    .select(count)
    .where("endpointKey", "in", endpointsOf(session, appKey))
    .where("messageKey", ">=", messageKeys[0] as Key)
    .where("messageKey", "<=", messageKeys.at(-1) as Key);
  const ended = db
    .selectFrom("attempts")
    .select(count)
    .where(oneOf("messageKey", messageKeys))
    .where("outcome", "is not", null);
  const { total } = await db.selectNoFrom(sql<number>`${pending} + ${ended}`.as("total")).executeTakeFirstOrThrow();
  return total;
}

/** The application that is being counted, the key of its next message, and its deliveries so far. */
export interface Tally {
  appKey: number;
  from: string | null;
  deliveries: number;
}

export const applicationStats: TaskKind<{ since: number; until: number; appKeys?: number[] }, Tally> = {
  type: "application.stats",
  initial: { appKey: 0, from: null, deliveries: 0 },
  data: (_, rows) => ({ appStats: rows }),
  async slice(session, { key: created, params, state }) {
    const apps = await tenantsFrom(session, state.appKey, params.appKeys);
    const rows: unknown[] = [];
    let room = MESSAGES_PER_SLICE;
    for (const app of apps) {
      const resumed = app.key === state.appKey && state.from !== null;
      const messages = await session.db
        .selectFrom("messages")
        .select("key")
        .where("appKey", "=", app.key)
        .where("key", ">=", resumed ? BigInt(state.from as string) : keyAt(params.since))
        .where("key", "<", endOf(params, created))
        .orderBy("key")
        .limit(room + 1)
        .execute();
      const keys = messages.slice(0, room).map(({ key }) => key);
      const deliveries = (resumed ? state.deliveries : 0) + (await countDeliveries(session, app.key, keys));
      const next = messages[room];
      if (next) {
        return {
          state: { appKey: app.key, from: `${next.key}`, deliveries },
          rows,
          done: rows.length,
          finished: false,
        };
      }
      room -= keys.length;
      rows.push({ appId: app.id, appUid: app.uid, messageDestinations: deliveries });
    }
    const appKey = (apps.at(-1)?.key ?? 0) + 1;
    return {
      state: { appKey, from: null, deliveries: 0 },
      rows,
      done: rows.length,
      finished: apps.length < APPS_PER_SLICE,
    };
  },
};

/** The state is the key of the next application. */
export const subscribedEventTypes: TaskKind<null, number> = {
  type: "event-type.aggregate",
  initial: 0,
  data: (_, rows) => ({ event_types: rows }),
  async slice(session, { state }) {
    const apps = await tenantsFrom(session, state);
    const endpoints = await session.db
      .selectFrom("endpoints")
      .select(["appKey", "config"])
      .where(
        session.oneOf(
          "appKey",
          apps.map(({ key }) => key),
        ),
      )
      .where("deletedAt", "is", null)
      .execute();
    const rows = apps.map((app) => {
      const lists = endpoints
        .filter(({ appKey }) => appKey === app.key)
        .map((endpoint) => configOf(endpoint).eventTypes ?? ["*"]);
      const types = new Set(lists.flat());
      const hasCatchAllEndpoint = types.delete("*");
      return { appId: app.id, explicitlySubscribedEventTypes: [...types].sort(), hasCatchAllEndpoint };
    });
    return { state: (apps.at(-1)?.key ?? 0) + 1, rows, done: rows.length, finished: apps.length < APPS_PER_SLICE };
  },
};

import { formatDate } from "../model/dates.ts";
import { invalid } from "../model/errors.ts";
import {
  AppUsageStatsIn,
  type AppUsageStatsOut,
  EnvironmentIn,
  type EnvironmentOut,
  type TaskOut,
} from "../model/schemas/tasks.ts";
import { EventTypes, eventTypeView } from "./event-types.ts";
import { TaskStarter } from "./tasks.ts";
import { windowOf } from "./time-window.ts";
import { validate } from "./validate.ts";

/** The installation as a whole: copying its event catalog to another, and statistics across its applications. */
export class Environment extends TaskStarter {
  async export(): Promise<EnvironmentOut> {
    const { store, clock } = this.core;
    const eventTypes = (await store.read("loadCatalog", null)).map((record) => eventTypeView(record));
    return { version: 1, createdAt: formatDate(clock.now()), eventTypes, settings: {}, connectors: [] };
  }

  /** Adds and updates event types, all or none. It deletes nothing. */
  async import(input: EnvironmentIn): Promise<void> {
    const { eventTypes, connectors } = validate(EnvironmentIn, input);
    if (connectors?.length) throw invalid(["body", "connectors"], "must be empty: Hookwright has no connectors");
    if (eventTypes?.length) await new EventTypes(this.core, this.caller).upsertAll(eventTypes);
  }

  /** Starts a task that counts, for each application, the deliveries of its messages in a window. */
  async aggregateAppStats(input: AppUsageStatsIn): Promise<AppUsageStatsOut> {
    const { routes, revisions } = this.core;
    const { appIds } = validate(AppUsageStatsIn, input);
    const { since = 0, until = 0 } = windowOf(input);
    await revisions.refresh();
    const found = await Promise.all(appIds?.map((name) => routes.byName("tenant", name)) ?? []);
    const appKeys = appIds ? [...new Set(found.flatMap((app) => app?.record.key ?? []))] : undefined;
    if (appKeys?.length === 0) throw invalid(["body", "appIds"], "names no application");
    const task = await this.startTask("application.stats", { since, until, appKeys }, { total: appKeys?.length });
    return { ...task, unresolvedAppIds: appIds?.filter((_, index) => !found[index]) ?? [] };
  }

  /** Starts a task that lists, for each application, the event types that its endpoints subscribe to. */
  aggregateEventTypes(): Promise<TaskOut> {
    return this.startTask("event-type.aggregate", null);
  }
}

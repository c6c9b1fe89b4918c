import { LRUCache } from "lru-cache";
import { isName } from "../model/names.ts";
import type { ApplicationKind } from "../model/records.ts";
import type { RouteQuery } from "../store/operations/applications.ts";
import type { Store } from "../store/store.ts";
import { type AppRoute, EndpointRoute, type RouteParts } from "./endpoint-route.ts";
import type { Revisions } from "./revisions.ts";

/** Applications and endpoints together. */
const CACHED_ROWS = 200_000;

interface Load {
  keys: Set<number>;
  named: Map<string, RouteQuery["named"][number]>;
  done: Promise<AppRoute[]>;
}

function idPrefixOf(kind: ApplicationKind): "src_" | "app_" {
  return kind === "source" ? "src_" : "app_";
}

/** The cache of applications and their endpoints. Misses that happen together share one read. */
export class Routes {
  readonly #byName: Record<ApplicationKind, Map<string, AppRoute>> = {
    tenant: new Map(),
    source: new Map(),
    alerts: new Map(),
  };
  readonly #byKey = new LRUCache<number, AppRoute>({
    maxSize: CACHED_ROWS,
    sizeCalculation: ({ endpoints }) => 1 + endpoints.length,
    dispose: (route) => {
      const { kind, id, uid } = route.record;
      route.stale = true;
      for (const name of [id, uid ?? id]) if (this.#byName[kind].get(name) === route) this.#byName[kind].delete(name);
    },
  });
  #gathering: Load | undefined;
  #previous: Promise<unknown> = Promise.resolve();
  /** Scopes that changed while a read was under way, whose rows may therefore be old already. */
  #changed: Set<number | undefined> | undefined;

  constructor(
    private readonly store: Store,
    revisions: Revisions,
    private readonly parts: RouteParts,
  ) {
    revisions.onChange((scope) => {
      this.#changed?.add(scope);
      if (scope === undefined) this.#byKey.clear();
      else this.#byKey.delete(scope);
    });
  }

  /** `name` is an id or a uid. */
  cached(kind: ApplicationKind, name: string): AppRoute | undefined {
    const route = this.#byName[kind].get(name);
    return route && this.#byKey.get(route.record.key);
  }

  async byName(kind: ApplicationKind, name: string): Promise<AppRoute | undefined> {
    const cached = this.cached(kind, name);
    if (cached || !isName(name)) return cached;
    const column = name.startsWith(idPrefixOf(kind)) ? "id" : "uid";
    const { named, done } = this.#gather();
    const group = named.get(kind + column) ?? { kind, column, names: [] };
    named.set(kind + column, group);
    group.names.push(name);
    return (await done).find(({ record }) => record.kind === kind && record[column] === name);
  }

  async byKey(key: number): Promise<AppRoute | undefined> {
    const cached = this.#byKey.get(key);
    if (cached) return cached;
    const { keys, done } = this.#gather();
    keys.add(key);
    return (await done).find(({ record }) => record.key === key);
  }

  async endpoint(appKey: number, key: number): Promise<EndpointRoute | undefined> {
    return (await this.byKey(appKey))?.endpoints.find(({ record }) => record.key === key);
  }

  // A miss never joins a read that has begun, since that read may predate a change which the caller has seen.
  #gather(): Load {
    if (this.#gathering) return this.#gathering;
    const load: Load = { keys: new Set(), named: new Map(), done: this.#previous.then(() => this.#read(load)) };
    this.#previous = load.done.catch(() => {});
    this.#gathering = load;
    return load;
  }

  async #read({ keys, named }: Load): Promise<AppRoute[]> {
    const changed = new Set<number | undefined>();
    this.#gathering = undefined;
    this.#changed = changed;
    const query = { keys: [...keys], named: [...named.values()] };
    const { apps, endpoints } = await this.store.read("loadRoutes", query).finally(() => {
      this.#changed = undefined;
    });
    const routes = new Map<number, AppRoute>();
    for (const record of apps) {
      routes.set(record.key, { record, endpoints: [], stale: changed.has(record.key) || changed.has(undefined) });
    }
    for (const record of endpoints) {
      const app = routes.get(record.appKey) as AppRoute;
      app.endpoints.push(new EndpointRoute(record, app, this.parts));
    }
    return [...routes.values()].map((route) => this.#keep(route));
  }

  #keep(route: AppRoute): AppRoute {
    const { key, kind, id, uid } = route.record;
    if (route.stale) return route;
    // An entry that this read contradicts is waiting for a revision that has not been heard of yet.
    const known = this.#byKey.get(key);
    if (known?.record.updatedAt === route.record.updatedAt && known.record.uid === uid) return known;
    this.#byKey.set(key, route);
    this.#byName[kind].set(id, route).set(uid ?? id, route);
    return route;
  }
}

import { EventEmitter } from "node:events";
import { Dispatcher } from "../delivery/dispatcher.ts";
import type { DeliveryParts } from "../delivery/parts.ts";
import { Revisions } from "../delivery/revisions.ts";
import { Routes } from "../delivery/routes.ts";
import { HttpClient } from "../egress/client.ts";
import { Guard, type Resolver } from "../egress/guard.ts";
import { networkProblem } from "../egress/networks.ts";
import type { Cipher } from "../model/cipher.ts";
import { type Clock, systemClock } from "../model/clock.ts";
import { KeySource } from "../model/ids.ts";
import { type Random, systemRandom } from "../model/random.ts";
import { SettingError, type Settings } from "../model/settings.ts";
import { openStore } from "../store/open.ts";
import { readPem } from "../store/pem.ts";
import type { Store } from "../store/store.ts";
import { createLog, type Log } from "../telemetry/log.ts";
import { Branding } from "./branding.ts";

/** What a test or a simulation passes in place of the real world. */
export interface Dependencies {
  clock?: Clock;
  random?: Random;
  resolve?: Resolver;
  log?: Log;
  /** Runs SQLite on the calling thread. */
  inThread?: boolean;
  wrapStore?(store: Store): Store;
  wrapClient?(client: HttpClient): HttpClient;
}

/** The parts that one open Hookwright has exactly one of. */
export interface Core extends DeliveryParts {
  cipher: Cipher;
  guard: Guard;
  dispatcher: Dispatcher;
  /** This core's one instance of a class, made on first use. */
  one<T>(Part: new (core: Core) => T): T;
}

/** Work that goes on by itself: from `open` on for a watcher, and from `start` on for a worker. */
export interface Background {
  start(): void | Promise<void>;
  stop(): void | Promise<void>;
}

function guardOf(settings: Settings, resolve: Resolver | undefined): Guard {
  const networks = (name: "allowNetworks" | "allowCustomerNetworks" | "trustProxy"): string[] => {
    const problem = settings[name]?.map(networkProblem).find(Boolean);
    if (problem) throw new SettingError(name, `is invalid: ${problem}`);
    return settings[name] ?? [];
  };
  networks("trustProxy");
  return new Guard({
    allowNetworks: networks("allowNetworks"),
    allowCustomerNetworks: networks("allowCustomerNetworks"),
    allowPublicHttp: settings.allowHttp,
    resolve,
  });
}

export async function openCore(settings: Settings, dependencies: Dependencies): Promise<Core> {
  const { clock = systemClock, random = systemRandom, inThread, wrapStore, wrapClient } = dependencies;
  const log = dependencies.log ?? createLog(settings.logLevel ?? "warn");
  const guard = guardOf(settings, dependencies.resolve);
  // A bad logo stops the start, as any bad setting does.
  const branding = new Branding({ settings });
  const extraCa = readPem("extraCa", settings.extraCa);
  const { store: opened, cipher } = await openStore(settings, { clock, inThread });
  try {
    const store = wrapStore?.(opened) ?? opened;
    const keys = new KeySource(clock, random, (await store.write("takeSlot", null)).result);
    const direct = new HttpClient({ guard, clock, proxy: settings.proxy, extraCa });
    const client = wrapClient?.(direct) ?? direct;
    const revisions = new Revisions(store, clock);
    await revisions.refresh();
    const routes = new Routes(store, revisions, { settings, cipher, client });
    const events: Core["events"] = new EventEmitter();
    events.setMaxListeners(0);
    const parts = { settings, store, clock, random, keys, events, log, client, revisions, routes };
    const instances = new Map<unknown, unknown>([[Branding, branding]]);
    const core: Core = {
      ...parts,
      cipher,
      guard,
      dispatcher: new Dispatcher(parts),
      one<T>(Part: new (core: Core) => T): T {
        if (!instances.has(Part)) instances.set(Part, new Part(core));
        return instances.get(Part) as T;
      },
    };
    return core;
  } catch (error) {
    await opened.close();
    throw error;
  }
}

import type { HttpClient } from "../egress/client.ts";
import type { Clock } from "../model/clock.ts";
import type { Events } from "../model/events.ts";
import type { KeySource } from "../model/ids.ts";
import type { Random } from "../model/random.ts";
import type { Settings } from "../model/settings.ts";
import type { Store } from "../store/store.ts";
import type { Log } from "../telemetry/log.ts";
import type { Revisions } from "./revisions.ts";
import type { Routes } from "./routes.ts";

/** What delivering is built on. */
export interface DeliveryParts {
  settings: Settings;
  store: Store;
  clock: Clock;
  random: Random;
  keys: KeySource;
  events: Events;
  log: Log;
  client: HttpClient;
  revisions: Revisions;
  routes: Routes;
}

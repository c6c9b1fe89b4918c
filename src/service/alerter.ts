import { LRUCache } from "lru-cache";
import type { AppRoute, EndpointRoute } from "../delivery/endpoint-route.ts";
import { claimPrefix } from "../model/claims.ts";
import { ALERTS_APP } from "../model/records.ts";
import { DAY } from "../model/units.ts";
import type { Alert } from "./alert-shapes.ts";
import type { Core } from "./core.ts";
import { type Draft, Intake } from "./intake.ts";

const CLAIM_LIFE = 2 * DAY;
const ALERTS_PER_COMMIT = 200;

function recipientsOf({ endpoints }: AppRoute, { type, data, audience, at }: Alert): EndpointRoute[] {
  return endpoints.filter(
    (endpoint) =>
      (at === undefined || endpoint.record.createdAt <= at) &&
      (!audience || (audience === "named") === (endpoint.config.eventTypes?.includes(type) === true)) &&
      endpoint.wants({ eventType: type, channels: null }, () => ({ type, data })),
  );
}

/** Turns alerts into messages of the built-in application. One that nobody subscribes to is not stored. */
export class Alerter {
  #app: AppRoute | undefined;
  /** Claims that are known to be taken, so that a lasting outage does not try them again and again. */
  readonly #raised = new LRUCache<string, number>({ max: 50_000 });

  constructor(private readonly core: Core) {}

  /** False only when it is known, without a read, that there is no subscriber. */
  get maybeHeard(): boolean {
    return this.#app?.endpoints.length !== 0 || this.#app.stale || !this.core.revisions.isFresh();
  }

  /** Whether a subscriber may list this type by name. */
  maybeNamed(type: string): boolean {
    const app = this.#app;
    return !app || app.stale || app.endpoints.some(({ config }) => config.eventTypes?.includes(type));
  }

  async isHeard(): Promise<boolean> {
    if (!this.core.revisions.isFresh()) await this.core.revisions.refresh();
    return (await this.#load()).endpoints.length > 0;
  }

  /** Resolves once they are on disk. Raising one again does nothing. */
  async raise(alerts: Alert[]): Promise<void> {
    if (alerts.length === 0 || !(await this.isHeard())) return;
    const app = await this.#load();
    const now = this.core.clock.now();
    const wanted = new Map<string, Alert>();
    for (const alert of alerts) {
      if (recipientsOf(app, alert).length === 0) continue;
      const claim = claimPrefix("oneTimeToken", `alert ${alert.type} ${alert.once}`);
      if (!wanted.has(claim) && (this.#raised.get(claim) ?? 0) <= now) wanted.set(claim, alert);
    }
    const all = [...wanted];
    while (all.length > 0) await this.#store(all.splice(0, ALERTS_PER_COMMIT), now + CLAIM_LIFE);
  }

  async #store(batch: Array<[claim: string, alert: Alert]>, expiresAt: number): Promise<void> {
    const draftOf = ([name, alert]: [string, Alert]): Draft => ({
      eventType: alert.type,
      body: Buffer.from(JSON.stringify({ type: alert.type, data: alert.data })),
      claims: [{ name, expiresAt }],
      recipients: (app) => recipientsOf(app, alert),
    });
    for (let rest = batch; rest.length > 0; ) {
      const drafts = rest.map(draftOf);
      const intaken = await this.core.one(Intake).accept({ app: () => this.#load(), drafts: () => drafts });
      rest = intaken.kind === "taken" ? rest.filter(([claim]) => !intaken.claims.has(claim)) : [];
    }
    for (const [claim, { audience }] of batch) if (audience !== "named") this.#raised.set(claim, expiresAt);
  }

  async #load(): Promise<AppRoute> {
    this.#app = (await this.core.routes.byKey(ALERTS_APP.key)) as AppRoute;
    return this.#app;
  }
}

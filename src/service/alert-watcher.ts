import { LRUCache } from "lru-cache";
import type { Timer } from "../model/clock.ts";
import type { AttemptEvent, EndedAt, EndpointChange, EngineEvents } from "../model/events.ts";
import { type Key, keyAt, timeOfKey } from "../model/ids.ts";
import { ALERTS_APP, type ApplicationRecord, OUTCOME } from "../model/records.ts";
import { DAY, MINUTE, SECOND } from "../model/units.ts";
import {
  type Alert,
  attemptAlert,
  changeAlert,
  type Sighting,
  type Stage,
  subjectAlert,
  typeFor,
} from "./alert-shapes.ts";
import { Alerter } from "./alerter.ts";
import type { Background, Core } from "./core.ts";
import { reportOutages } from "./outages.ts";

/** A message is failing from its fourth failed attempt on. */
const FAILING = 4;
const GATHER_FOR = 100;
/** Time for a new URL to answer its challenge before anybody is told that deliveries wait for it. */
const PROOF_GRACE = 2 * SECOND;
/** A source's handlers are saved at every start, so of its endpoints' changes only those that stop deliveries count. */
const SOURCE_CHANGES: EndpointChange[] = ["disabled", "paused"];

/** What has happened since the last report. */
class News {
  readonly alerts: Alert[] = [];
  /** The first of each stage for each endpoint. */
  readonly troubles = new Map<string, Sighting>();
  /** By endpoint, the first success since its last trouble. */
  readonly successes = new Map<number, Sighting>();
  /** Replays and resends that succeeded. History says whether they had failed before. */
  readonly replayed: Sighting[] = [];
  /** By endpoint, when deliveries first expired behind its open breaker. */
  readonly expired = new Map<number, number>();
}

function sightingOf({ app, endpoint, message, attempt }: AttemptEvent, stage: Stage, ofMessage: boolean): Sighting {
  const { key, messageKey, endpointKey, statusCode, cause, durationMs } = attempt;
  return {
    app,
    endpoint,
    stage,
    ofMessage,
    message: { id: message.id, eventId: message.eventId, providerId: message.providerId },
    attempt: { key, messageKey, endpointKey, statusCode, cause },
    at: timeOfKey(key) + durationMs,
  };
}

function messageAlert(sighting: Sighting): Alert {
  return { ...attemptAlert(sighting, `${sighting.attempt.key} ${sighting.message.id}`), audience: "named" };
}

/** Gathers what the engine announces, and reports it as alerts a moment later. The alerts' own fate makes none. */
export class AlertWatcher implements Background {
  readonly #alerter: Alerter;
  #news: News | undefined;
  /** Oldest first. One that could not be stored is tried again. */
  readonly #unreported: News[] = [];
  /** By application, when to look whether its deliveries wait for proof of ownership. */
  readonly #unproved = new Map<number, number>();
  /** By endpoint, the key of the last expiry that was reported. */
  readonly #expiredTo = new LRUCache<number, Key>({ max: 10_000 });
  #timer: Timer | undefined;
  #reporting: Promise<void> | undefined;
  #stopped = false;

  constructor(private readonly core: Core) {
    this.#alerter = core.one(Alerter);
  }

  start(): void {
    const { events } = this.core;
    events.on("accepted", (app) => this.#hears(app.key) && this.#onAccepted(app));
    events.on("attempted", (event) => this.#hears(event.app.key) && this.#onAttempt(event));
    events.on("ended", (event) => this.#hears(event.appKey) && this.#onEnded(event));
    events.on("endpoint", (event) => this.#hears(event.app.key) && this.#onChange(event));
  }

  /** What is under way is stored now, and delivered by another node or after the next start. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#timer?.cancel();
    await this.#reporting;
    await this.#report();
  }

  #hears(appKey: number): boolean {
    return !this.#stopped && appKey !== ALERTS_APP.key && this.#alerter.maybeHeard;
  }

  #onAccepted({ key, kind, id }: ApplicationRecord): void {
    if (this.#unproved.has(key)) return;
    if (this.core.routes.cached(kind, id)?.endpoints.some(({ record }) => record.unverified) === false) return;
    this.#unproved.set(key, this.core.clock.elapsed() + PROOF_GRACE);
    this.#reportSoon();
  }

  #onChange({ app, endpoint, change }: EngineEvents["endpoint"][0]): void {
    if (app.kind === "tenant" || SOURCE_CHANGES.includes(change))
      this.#gather().alerts.push(changeAlert(app, endpoint, change));
    if (endpoint.unverified) this.#onAccepted(app);
  }

  #onEnded({ endpointKey, outcome, cause }: EndedAt): void {
    if (outcome !== OUTCOME.dead || cause !== "expired") return;
    const { expired } = this.#gather();
    if (!expired.has(endpointKey)) expired.set(endpointKey, this.core.clock.now());
  }

  #onAttempt(event: AttemptEvent): void {
    const { attempt, endpoint, failures } = event;
    if (attempt.cause === null) return this.#onSuccess(event);
    const dead = attempt.outcome === OUTCOME.dead;
    const ofMessage = dead || failures + 1 === FAILING;
    if (!ofMessage && !endpoint.breakerOpen) return;
    const news = this.#gather();
    news.successes.delete(endpoint.key);
    this.#noteTrouble(news, sightingOf(event, dead ? "exhausted" : "failing", ofMessage));
  }

  #noteTrouble(news: News, trouble: Sighting): void {
    const name = `${trouble.endpoint.key} ${trouble.stage}`;
    if (!news.troubles.has(name)) news.troubles.set(name, trouble);
    if (trouble.ofMessage && this.#isNamed(trouble.app, trouble.stage)) news.alerts.push(messageAlert(trouble));
  }

  #onSuccess(event: AttemptEvent): void {
    const { app, attempt, endpoint, failures } = event;
    const news = this.#gather();
    const first = !endpoint.breakerOpen && !news.successes.has(endpoint.key);
    const named = (failures >= FAILING || attempt.manual === 1) && this.#isNamed(app, "recovered");
    if (!first && !named) return;
    const success = sightingOf(event, "recovered", failures >= FAILING);
    if (first) news.successes.set(endpoint.key, success);
    if (named && success.ofMessage) news.alerts.push(messageAlert(success));
    else if (named) news.replayed.push(success);
  }

  #isNamed(app: Sighting["app"], stage: Stage): boolean {
    return this.#alerter.maybeNamed(typeFor(app, `message.attempt.${stage}`));
  }

  #gather(): News {
    this.#news ??= new News();
    this.#reportSoon();
    return this.#news;
  }

  #reportSoon(delay = GATHER_FOR): void {
    if (this.#timer || this.#stopped) return;
    this.#timer = this.core.clock.after(delay, () => {
      this.#reporting = this.#report().then(() => {
        this.#timer = undefined;
        if (this.#unreported.length > 0) this.#reportSoon(SECOND);
        else if (this.#news || this.#unproved.size > 0) this.#reportSoon();
      });
    });
  }

  /** Never rejects. */
  async #report(): Promise<void> {
    if (this.#news) this.#unreported.push(this.#news);
    this.#news = undefined;
    if (this.#unreported.length === 0 && this.#unproved.size === 0) return;
    try {
      if (!(await this.#alerter.isHeard())) {
        this.#unreported.length = 0;
        return this.#unproved.clear();
      }
      for (const news of [...this.#unreported]) {
        await this.#reportNews(news);
        this.#unreported.shift();
      }
      await this.#reportUnproved();
    } catch (error) {
      this.core.log.warn({ err: error }, "could not raise alerts");
    }
  }

  async #reportNews(news: News): Promise<void> {
    const { replayed, alerts } = news;
    if (replayed.length > 0) {
      const failedBefore = await this.core.store.read(
        "followFailures",
        replayed.map(({ attempt }) => attempt),
      );
      for (const success of replayed.splice(0).filter((_, index) => failedBefore[index])) {
        success.ofMessage = true;
        alerts.push(messageAlert(success));
      }
    }
    for (const [endpointKey, at] of news.expired) await this.#readExpired(news, endpointKey, at);
    await this.#alerter.raise(alerts);
    await reportOutages(this.core, [...news.troubles.values()], [...news.successes.values()]);
  }

  /** The engine announces only how many expired, so which they were is read from history, as far as anybody asks. */
  async #readExpired(news: News, endpointKey: number, at: number): Promise<void> {
    const reported = this.#expiredTo.get(endpointKey) ?? 0n;
    let after = timeOfKey(reported) > at - MINUTE ? reported : keyAt(at - MINUTE);
    for (;;) {
      const letters = await this.core.store.read("nextExpired", { endpointKey, after });
      for (const { place, message, ...attempt } of letters) {
        const subject = { app: place.app, endpoint: place };
        this.#noteTrouble(news, {
          ...subject,
          message,
          attempt,
          stage: "exhausted",
          at: timeOfKey(attempt.key),
          ofMessage: true,
        });
      }
      const [first] = letters;
      if (!first) return;
      await this.#alerter.raise(news.alerts);
      news.alerts.length = 0;
      after = first.key;
      this.#expiredTo.set(endpointKey, after);
    }
  }

  async #reportUnproved(): Promise<void> {
    const { clock, store } = this.core;
    const due = [...this.#unproved].filter(([, at]) => this.#stopped || at <= clock.elapsed()).map(([key]) => key);
    if (due.length === 0) return;
    const alerts = (await store.read("findHeld", due)).map((endpoint) => {
      const day = Math.floor((clock.now() - endpoint.createdAt) / DAY);
      return subjectAlert({ app: endpoint.app, endpoint }, "endpoint.unverified", `${day} ${endpoint.url}`);
    });
    await this.#alerter.raise(alerts);
    for (const key of due) this.#unproved.delete(key);
  }
}

import { invalid, notFound } from "../model/errors.ts";
import { keyAt, LAST_KEY } from "../model/ids.ts";
import type { ApplicationRecord } from "../model/records.ts";
import {
  type AttentionOut,
  AttentionQuery,
  type MessageFeedOut,
  MessageFeedQuery,
  type MessageSummaryOut,
  type OverviewOut,
  OverviewQuery,
  type SearchHit,
  type SearchOut,
  SearchQuery,
  TROUBLES,
} from "../model/schemas/insight.ts";
import { HOUR, SECOND } from "../model/units.ts";
import type { Summary } from "../store/operations/message-feed.ts";
import type { Subject } from "../store/schema/rollups.ts";
import { chosenApp } from "./binding.ts";
import { Observer } from "./observer.ts";
import { overviewOf } from "./overview.ts";
import { foreignIterator, keyCursor } from "./paging.ts";
import type { Presenter } from "./presenter.ts";
import { Service } from "./service.ts";
import { SPANS } from "./tallies.ts";
import { windowOf } from "./time-window.ts";
import { validateQuery } from "./validate.ts";
import { appRef, attemptView, endpointView, messageView, rejectionView } from "./views.ts";

const LIMIT = 50;
const STATES = ["dead", "pending", "succeeded", "cancelled"] as const;
/** A message gets its key before its commit, so the newest keys may still have gaps. */
const TAIL_LAG = SECOND;

function summaryView(summary: Summary, presenter: Presenter | false): MessageSummaryOut {
  const { app, deliveries } = summary;
  const state = STATES.find((name) => deliveries[name] > 0) ?? "unrouted";
  return { ...messageView(summary, presenter), app: appRef(app), state, deliveries };
}

/** Views across applications and sources. A token that is bound to one application sees only that one. */
export class Insight extends Service {
  /** Traffic, latency and backlog over time: of the installation, one application or source, or one endpoint. */
  async overview(options: OverviewQuery = {}): Promise<OverviewOut> {
    const query = validateQuery(OverviewQuery, options);
    return overviewOf(this.core, await this.#subject(query), query.range ?? "24h");
  }

  /** The endpoints that are not delivering, and the sources that refuse requests. */
  async attention(options: AttentionQuery = {}): Promise<AttentionOut> {
    const { store, clock, settings } = this.core;
    const { appKey } = await this.#subject(validateQuery(AttentionQuery, options));
    const lookup = { appKey, limit: LIMIT + 1 };
    const [endpoints, sources] = await Promise.all([
      store.read("listTroubledEndpoints", lookup),
      store.read("listRejectingSources", { ...lookup, span: SPANS.subject, since: Math.floor(clock.now()) - HOUR }),
    ]);
    const withApp = await this.#appJoiner([...endpoints, ...sources]);
    return {
      endpoints: withApp(endpoints.slice(0, LIMIT), (endpoint, app) => ({
        app: appRef(app),
        endpoint: endpointView(endpoint, app, settings),
        reason: TROUBLES[endpoint.trouble] as (typeof TROUBLES)[number],
      })),
      sources: withApp(sources.slice(0, LIMIT), ({ rejected }, app) => ({ source: appRef(app), rejected })),
      done: endpoints.length <= LIMIT && sources.length <= LIMIT,
    };
  }

  /** Whatever has this id: messages (by id, `eventId` or provider's id), an attempt, an endpoint, an application. */
  async search(id: string): Promise<SearchOut> {
    const query = validateQuery(SearchQuery, { id: typeof id === "string" ? id.trim() : id });
    const { store, settings } = this.core;
    const found = await store.read("search", { ...query, appKey: this.caller.token?.appKey ?? 0, limit: LIMIT });
    const withApp = await this.#appJoiner([...found.rejections, ...found.endpoints]);
    const data: SearchHit[] = [
      ...found.messages.map((summary): SearchHit => {
        const message = summaryView(summary, false);
        if (found.attempt?.message.key !== summary.key) return { kind: "message", app: message.app, message };
        return { kind: "attempt", app: message.app, message, attempt: attemptView(found.attempt, false, false) };
      }),
      ...withApp(found.rejections, (row, app) => ({
        kind: "rejection" as const,
        app: appRef(app),
        rejection: rejectionView(row, false),
      })),
      ...withApp(found.endpoints, (endpoint, app) => ({
        kind: "endpoint" as const,
        app: appRef(app),
        endpoint: endpointView(endpoint, app, settings),
      })),
      ...found.apps.map((app) => ({ kind: "application" as const, app: appRef(app) })),
    ];
    return { data, done: !found.cut };
  }

  /** Messages with their deliveries' states, newest first. Until `done`, a page may be short or even empty. */
  async messages(options: MessageFeedQuery = {}): Promise<MessageFeedOut> {
    const query = validateQuery(MessageFeedQuery, options);
    const { tail = false, withContent = false, limit = LIMIT } = query;
    const subject = await this.#subject(query);
    const settled = this.core.clock.now() - TAIL_LAG;
    const cursor = query.iterator ? keyCursor(query.iterator) : undefined;
    if (query.iterator && cursor === undefined) throw foreignIterator();
    const window = windowOf(query, "query");
    const since = window.since ?? (tail && cursor === undefined ? settled + TAIL_LAG : 0);
    const until = Math.min(window.until ?? Infinity, tail ? settled : Infinity);
    let low = keyAt(since) - 1n;
    let high = until === Infinity ? LAST_KEY : keyAt(until);
    if (cursor !== undefined && tail && cursor > low) low = cursor;
    if (cursor !== undefined && !tail && cursor < high) high = cursor;
    if (low >= high) return { data: [], iterator: tail ? String(low) : null, done: true };
    const { rows, reached } = await this.core.store.read("readFeed", {
      ...subject,
      past: tail ? low : high,
      end: tail ? high : low,
      limit,
      kinds: query.kind ? [query.kind] : subject.appKey === 0 ? ["tenant", "source"] : undefined,
      eventTypes: query.eventTypes?.length ? query.eventTypes : undefined,
      state: query.state ?? undefined,
      withContent,
    });
    return {
      data: rows.map((row) => summaryView(row, withContent && this.caller.presenter)),
      iterator: reached?.toString() ?? (tail ? String(high > 0n ? high - 1n : 0n) : null),
      done: reached === undefined,
    };
  }

  /** This process's metrics, in Prometheus's text format. */
  metrics(): Promise<string> {
    return this.core.one(Observer).metrics();
  }

  async #subject(query: Pick<OverviewQuery, "app" | "source" | "endpoint">): Promise<Subject> {
    const { endpoint } = query;
    const app = await chosenApp(this.core, this.caller.token, query, "query", ["tenant", "source"]);
    const appKey = app?.record.key ?? 0;
    if (!endpoint) return { appKey, endpointKey: 0 };
    if (app) return { appKey, endpointKey: (await this.endpoint(app, endpoint)).key };
    const [found, other] = await this.core.store.read("findEndpointsById", { id: endpoint, appKey, limit: 2 });
    if (!found) throw notFound("Endpoint", endpoint);
    if (other) throw invalid(["query", "app"], "is required, since several applications have this endpoint's id");
    return { appKey: found.appKey, endpointKey: found.key };
  }

  /** Gives rows their applications, and leaves out those of deleted ones. */
  async #appJoiner(
    all: Array<{ appKey: number }>,
  ): Promise<
    <Row extends { appKey: number }, View>(rows: Row[], view: (row: Row, app: ApplicationRecord) => View) => View[]
  > {
    const keys = all.map(({ appKey }) => appKey);
    const apps = keys.length > 0 ? await this.core.store.read("readInsightApps", keys) : [];
    return (rows, view) =>
      rows.flatMap((row) => apps.filter(({ key }) => key === row.appKey).map((app) => view(row, app)));
  }
}

import { announceEnded } from "../delivery/endpoint-changes.ts";
import type { EndpointRoute } from "../delivery/endpoint-route.ts";
import { dateAt } from "../model/dates.ts";
import { badRequest, invalid } from "../model/errors.ts";
import { type Key, keyAt, timeOfKey } from "../model/ids.ts";
import { LIMITS } from "../model/limits.ts";
import { detailsOf, OUTCOME, type WholeMessage } from "../model/records.ts";
import { Name } from "../model/schemas/common.ts";
import {
  ConsumerPollQuery,
  DestinationIn,
  type DestinationOut,
  type PolledMessage,
  type PollOut,
  PollQuery,
  SeekIn,
  type SeekOut,
} from "../model/schemas/pull.ts";
import { formatDuration, MINUTE, parseDuration, SECOND } from "../model/units.ts";
import { JSON_TYPE } from "../signing/payload.ts";
import type { PositionedMessage, PullState, Stretch } from "../store/operations/pull.ts";
import { Endpoints } from "./endpoints.ts";
import { LongPoll, LongPolls } from "./long-polls.ts";
import { iteratorOf, stretchOf } from "./pull-cursor.ts";
import { Service } from "./service.ts";
import { validate, validateQuery } from "./validate.ts";
import { messageView } from "./views.ts";

export interface Abortable {
  /** Ends the wait, with an empty answer. */
  signal?: AbortSignal;
}

interface Look {
  stretch: Stretch;
  messages: PositionedMessage[];
  done: boolean;
  state?: PullState;
}

const DEFAULT_LIMIT = 50;
const LONGEST_WAIT = MINUTE;
/** Reads in one look, after which a filter that has found nothing gets an empty answer that is not `done`. */
const MOST_READS = 20;

function waitOf({ wait }: ConsumerPollQuery): number {
  const ms = typeof wait === "string" ? (parseDuration(wait) ?? 0) : (wait ?? 0) * SECOND;
  if (ms <= LONGEST_WAIT) return ms;
  throw invalid(["query", "wait"], `must be at most ${formatDuration(LONGEST_WAIT)}; a bare number is seconds`);
}

/** Endpoints whose consumers fetch their messages. Passing an answer's `iterator` to the next poll acknowledges it. */
export class Pull extends Service {
  /** For a caller that keeps its own iterator. Without one it starts at `after`, or at the oldest message. */
  async poll(app: string, endpoint: string, { signal, ...query }: PollQuery & Abortable = {}): Promise<PollOut> {
    return this.#poll(app, endpoint, undefined, validateQuery(PollQuery, query), signal);
  }

  /** For a named consumer. Without an iterator it starts after what that consumer last acknowledged. */
  async consume(
    app: string,
    endpoint: string,
    consumer: string,
    { signal, ...query }: ConsumerPollQuery & Abortable = {},
  ): Promise<PollOut> {
    const { limit, iterator, wait, withBody } = validateQuery(ConsumerPollQuery, query);
    const name = validate(Name, consumer, ["path", "consumer"]);
    return this.#poll(app, endpoint, name, { limit, iterator, wait, withBody }, signal);
  }

  /** Moves a consumer to a time, back or ahead. What it passes over is not acknowledged. */
  async seek(app: string, endpoint: string, consumer: string, input: SeekIn): Promise<SeekOut> {
    const after = dateAt(["body", "after"], validate(SeekIn, input).after);
    const name = validate(Name, consumer, ["path", "consumer"]);
    const route = await this.#pullRoute(app, endpoint);
    const endpointKey = route.record.key;
    const found = await this.#positionAt(route, after);
    const position = await this.write("moveConsumer", { endpointKey, name, position: found });
    return { iterator: iteratorOf({ endpointKey, from: position, to: position }) };
  }

  /** Svix's way to create a pull endpoint. */
  async createDestination(app: string, input: DestinationIn): Promise<DestinationOut> {
    const { type, status, uid, eventTypes, channels, metadata } = validate(DestinationIn, input);
    const endpoint = await new Endpoints(this.core, this.caller, this.kind).create(app, {
      kind: "pull",
      uid,
      metadata,
      disabled: status === "disabled",
      // Here, unlike on an endpoint, an empty list selects everything.
      eventTypes: eventTypes?.length ? eventTypes : null,
      channels: channels?.length ? channels : null,
    });
    const { key: endpointKey } = await this.endpoint(await this.app(app), endpoint.id);
    return {
      id: endpoint.id,
      type,
      config: {},
      uid: endpoint.uid,
      status: endpoint.disabled ? "disabled" : "enabled",
      currentIterator: iteratorOf({ endpointKey, from: 0, to: 0 }),
      batchSize: DEFAULT_LIMIT,
      maxWaitSecs: 0,
      eventTypes: endpoint.eventTypes ?? [],
      channels: endpoint.channels ?? [],
      metadata: endpoint.metadata,
      createdAt: endpoint.createdAt,
      updatedAt: endpoint.updatedAt,
    };
  }

  async #pullRoute(app: string, endpoint: string): Promise<EndpointRoute> {
    const route = await this.enabledRoute(app, endpoint);
    if (route.record.kind === "pull") return route;
    throw badRequest('Only an endpoint of the kind "pull" can be polled', "not_a_pull_endpoint");
  }

  async #poll(
    app: string,
    endpoint: string,
    consumer: string | undefined,
    query: PollQuery,
    signal: AbortSignal | undefined,
  ): Promise<PollOut> {
    const { limit = DEFAULT_LIMIT, eventType, channel } = query;
    const wait = waitOf(query);
    const route = await this.#pullRoute(app, endpoint);
    const from = await this.#start(route, consumer, query);
    const filter = { eventTypes: eventType ? [eventType] : undefined, channel: channel ?? undefined };
    let look = await this.#look(route, { ...filter, endpointKey: route.record.key, from, to: from }, limit);
    if (wait > 0 && look.done && look.messages.length === 0) {
      const poll = new LongPoll(route, this.caller.token !== undefined);
      look = await this.core.one(LongPolls).during(poll, wait, signal, () => this.#await(app, poll, look, limit));
    }
    const { stretch, messages, done } = look;
    const data = messages.map((message) => this.#view(message, stretch, query));
    return { data, iterator: iteratorOf(stretch), done };
  }

  async #await(app: string, poll: LongPoll, empty: Look, limit: number): Promise<Look> {
    let look = empty;
    while (!poll.over) {
      poll.route = await this.#pullRoute(app, poll.route.record.id);
      if (poll.over) break;
      look = await this.#look(poll.route, look.stretch, limit);
      if (look.messages.length > 0 || !look.done) break;
      poll.seen = look.state;
      await poll.news();
    }
    return look;
  }

  /** Acknowledges what the iterator stands for, and returns the position after which to read. */
  async #start(route: EndpointRoute, consumer: string | undefined, { iterator, after }: PollQuery): Promise<number> {
    const { store, keys, events } = this.core;
    const { app, record: endpoint } = route;
    if (!iterator && after) return this.#positionAt(route, dateAt(["query", "after"], after));
    const { head, position } = await store.read("findConsumer", { endpointKey: endpoint.key, name: consumer });
    if (!iterator) return position;
    const stretch = stretchOf(iterator, endpoint.key, head);
    const { from, to } = stretch;
    if (from === to && (consumer === undefined || position === to)) return to;
    const attemptKeys = Array.from({ length: Math.min(to - from, LIMITS.pageSize) }, () => keys.next());
    const { result } = await store.write("acknowledge", { stretch, consumer, keys: attemptKeys });
    for (const { attempt, message } of result) {
      const delayMs = Math.max(0, timeOfKey(attempt.key) - (detailsOf(message).deliverAt ?? timeOfKey(message.key)));
      const event = { app: app.record, endpoint, message, attempt, failures: 0, retryAt: undefined, delayMs };
      events.emit("attempted", event);
    }
    return to;
  }

  /** Reads on from the end of `previous`. It writes only when the page needs positions that are not given out yet. */
  async #look(route: EndpointRoute, previous: Stretch, limit: number): Promise<Look> {
    let from = previous.to;
    if (!route.active) return { stretch: { ...previous, from }, messages: [], done: true };
    for (let reads = 1; ; reads++) {
      const { messages, to, ...state } = await this.core.store.read("readPositions", { ...previous, from, limit });
      const atHead = to >= state.head;
      const done = atHead && !state.unpositioned;
      // A page that is short is filled up once; after that, only an empty one is worth more reading.
      const enough = messages.length > 0 && (reads > 1 || !atHead || messages.length === limit);
      if (done || enough || reads === MOST_READS) return { stretch: { ...previous, from, to }, messages, done, state };
      if (messages.length === 0) from = to;
      if (atHead) await this.#givePositions(route);
    }
  }

  async #positionAt(route: EndpointRoute, time: number): Promise<number> {
    const key = keyAt(time);
    // Older deliveries need their positions first, to end up behind the cursor.
    let more = true;
    while (more) more = await this.#givePositions(route, key);
    return this.core.store.read("positionBefore", { endpointKey: route.record.key, key });
  }

  /** Whether it found anything to do. */
  async #givePositions({ record }: EndpointRoute, before?: Key): Promise<boolean> {
    const { store, keys } = this.core;
    const { result } = await store.write("givePositions", { endpointKey: record.key, key: keys.next(), before });
    announceEnded(this.core, record, { outcome: OUTCOME.cancelled, cause: "expunged", count: result.cancelled });
    return result.given + result.cancelled > 0;
  }

  #view(message: PositionedMessage, stretch: Stretch, { withBody }: PollQuery): PolledMessage {
    const { presenter } = this.caller;
    return {
      ...messageView(message, presenter),
      headers: { "content-type": detailsOf(message).contentType ?? JSON_TYPE },
      ...(withBody && message.payload && { body: presenter.content(message as WholeMessage).toString("base64") }),
      iterator: iteratorOf({ ...stretch, to: message.position }),
    };
  }
}

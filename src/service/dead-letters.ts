import { formatDate } from "../model/dates.ts";
import { invalid, notFound } from "../model/errors.ts";
import type { FailureCause } from "../model/failure.ts";
import { addressOfAttempt, attemptId, timeOfKey } from "../model/ids.ts";
import { type ApplicationKind, closedAs } from "../model/records.ts";
import type { Page } from "../model/schemas/common.ts";
import {
  type DeadLetterCountOut,
  DeadLetterDiscardIn,
  DeadLetterFilter,
  DeadLetterGroupQuery,
  type DeadLetterGroupsOut,
  DeadLetterListQuery,
  type DeadLetterOut,
  type DeadLetterPlace,
} from "../model/schemas/recovery.ts";
import type { TaskOut } from "../model/schemas/tasks.ts";
import type { DeadLetter, DeadLetterSelection, Place } from "../store/operations/dead-letters.ts";
import { chosenApp } from "./binding.ts";
import { paginate } from "./paging.ts";
import { TaskStarter } from "./tasks.ts";
import { windowOf } from "./time-window.ts";
import { validate, validateQuery } from "./validate.ts";

type Root = "body" | "query";

const DEFAULT_GROUPS = 50;

function placeView(place: Place, cause: FailureCause): DeadLetterPlace {
  const { app } = place;
  return {
    appId: app.id,
    appUid: app.uid,
    appName: app.name,
    appKind: app.kind,
    endpointId: place.id,
    endpointUid: place.uid,
    endpointKind: place.kind,
    url: place.url,
    cause,
    blocked: closedAs(place),
  };
}

function deadLetterView(letter: DeadLetter): DeadLetterOut {
  const { message } = letter;
  const place = placeView(letter.place, letter.cause);
  return {
    id: attemptId(letter),
    ...place,
    blocked: message.size === null ? "expunged" : place.blocked,
    msgId: message.id,
    eventType: message.eventType,
    eventId: message.eventId ?? message.providerId,
    timestamp: formatDate(timeOfKey(message.key)),
    diedAt: formatDate(timeOfKey(letter.key)),
    responseStatusCode: letter.statusCode,
  };
}

/** The deliveries that were given up on: of applications, sources and alerts alike, or of a bound token's own. */
export class DeadLetters extends TaskStarter {
  /** Newest message first. */
  async list(options: DeadLetterListQuery = {}): Promise<Page<DeadLetterOut>> {
    const query = validateQuery(DeadLetterListQuery, options);
    const selection = await this.#select(query, "query");
    return paginate(query, {
      descending: true,
      parse: addressOfAttempt,
      read: (range) => this.core.store.read("listDeadLetters", { ...selection, ...range }),
      cursorOf: attemptId,
      view: deadLetterView,
    });
  }

  async count(filter: DeadLetterFilter = {}): Promise<DeadLetterCountOut> {
    const selection = await this.#select(validateQuery(DeadLetterFilter, filter), "query");
    return { count: await this.core.store.read("countDeadLetters", selection) };
  }

  /** By endpoint and cause, largest first. */
  async groups(options: DeadLetterGroupQuery = {}): Promise<DeadLetterGroupsOut> {
    const query = validateQuery(DeadLetterGroupQuery, options);
    const { limit = DEFAULT_GROUPS } = query;
    const selection = await this.#select(query, "query");
    const { groups, total } = await this.core.store.read("groupDeadLetters", { ...selection, limit: limit + 1 });
    const data = groups.slice(0, limit).map(({ place, cause, count, oldest, newest }) => ({
      ...placeView(place, cause),
      count,
      oldest: formatDate(timeOfKey(oldest)),
      newest: formatDate(timeOfKey(newest)),
    }));
    return { data, total, done: groups.length <= limit };
  }

  /** Makes them pending again, with a whole retry schedule ahead. Without a filter, all of them. */
  async replay(filter: DeadLetterFilter = {}): Promise<TaskOut> {
    return this.#start("dead-letter.replay", validate(DeadLetterFilter, filter));
  }

  /** Makes them cancelled. Their messages stay, and can still be resent. */
  async discard(input: DeadLetterDiscardIn): Promise<TaskOut> {
    const { all, ...filter } = validate(DeadLetterDiscardIn, input);
    if (!all && !Object.values(filter).some(Boolean))
      throw invalid(["body", "all"], "must be true when there is no filter");
    return this.#start("dead-letter.discard", filter);
  }

  async #start(kind: "dead-letter.replay" | "dead-letter.discard", filter: DeadLetterFilter): Promise<TaskOut> {
    const selection = await this.#select(filter, "body");
    const total = await this.core.store.read("countDeadLetters", selection);
    return this.startTask(kind, selection, { appKey: selection.appKey, total });
  }

  async #select(filter: DeadLetterFilter, root: Root): Promise<DeadLetterSelection> {
    const window = windowOf(filter, root);
    const kinds: ApplicationKind[] = this.kind === "source" ? ["source"] : ["tenant", "source", "alerts"];
    const named = (await chosenApp(this.core, this.caller.token, filter, root, kinds))?.record.key;
    const endpoint = await this.#endpoint(filter, named, root);
    const appKey = endpoint?.appKey ?? named;
    return {
      ...window,
      appKey,
      endpointKey: endpoint?.key,
      eventType: filter.eventType ?? undefined,
      cause: filter.cause ?? undefined,
      messageKeys: filter.messages ? await this.#messageKeys(filter.messages, appKey) : undefined,
      deliveries: filter.ids?.map((id, index) => {
        const address = addressOfAttempt(id);
        if (!address) throw invalid([root, "ids", `[${index}]`], "is not the id of a dead letter");
        return [`${address.messageKey}`, address.endpointKey];
      }),
    };
  }

  async #endpoint(
    { endpoint: name, endpointDeleted }: DeadLetterFilter,
    appKey: number | undefined,
    root: Root,
  ): Promise<{ key: number; appKey: number } | undefined> {
    if (endpointDeleted && !name) throw invalid([root, "endpointDeleted"], "needs endpoint");
    if (!name) return undefined;
    const { store } = this.core;
    const live =
      appKey === undefined || endpointDeleted ? undefined : await store.read("findEndpoint", { appKey, name });
    if (live) return live;
    const [first, ...others] = (await store.read("endpointsById", { id: name, appKey })).filter(
      ({ deletedAt }) => !endpointDeleted || deletedAt !== null,
    );
    if ((appKey === undefined && !name.startsWith("ep_")) || others.some((other) => other.appKey !== first?.appKey)) {
      throw invalid([root, "endpoint"], "names an endpoint only together with app or source");
    }
    if (!first) throw notFound("Endpoint", name);
    return first;
  }

  async #messageKeys(names: string[], appKey: number | undefined): Promise<string[]> {
    const keys = await this.core.store.read("messageKeysOf", { names, appKey });
    const unknown = names.find((name) => !keys.has(name));
    if (unknown !== undefined) throw notFound("Message", unknown);
    return names.map((name) => `${keys.get(name)}`);
  }
}

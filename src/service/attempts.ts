import { payloadExpunged } from "../model/errors.ts";
import { addressOfAttempt, attemptId } from "../model/ids.ts";
import { OUTCOME } from "../model/records.ts";
import { type Page, PageQuery } from "../model/schemas/common.ts";
import {
  AttemptListQuery,
  type AttemptOut,
  DeliveryListQuery,
  type EndpointMessageOut,
  type MessageEndpointOut,
} from "../model/schemas/messages.ts";
import type { AttemptQuery, ListedAttempt, StandingFilter } from "../store/operations/history.ts";
import { messageCursor, selectionOf, startsAtOldest } from "./message-query.ts";
import { idCursor, paginate } from "./paging.ts";
import { Service } from "./service.ts";
import { validateQuery } from "./validate.ts";
import { attemptView, endpointView, messageView, STATUS, standingView } from "./views.ts";

/** By Svix's status number. */
export const STANDINGS: StandingFilter[] = [OUTCOME.succeeded, "untried", OUTCOME.dead, "underway", OUTCOME.cancelled];

/** What happened to deliveries, and sending one again. */
export class Attempts extends Service {
  async listByEndpoint(app: string, endpoint: string, options: AttemptListQuery = {}): Promise<Page<AttemptOut>> {
    const query = validateQuery(AttemptListQuery, options);
    return this.#list(query, { endpointKey: (await this.endpoint(await this.app(app), endpoint)).key });
  }

  async listByMessage(app: string, message: string, options: AttemptListQuery = {}): Promise<Page<AttemptOut>> {
    const query = validateQuery(AttemptListQuery, options);
    const route = await this.app(app);
    const messageKey = (await this.message(route, message)).key;
    const name = query.endpointId;
    if (!name) return this.#list(query, { messageKey });
    // An id finds a deleted endpoint's attempts too.
    const withId = await this.core.store.read("endpointsById", { id: name, appKey: route.record.key });
    return this.#list(query, {
      messageKey,
      endpointId: withId.length > 0 ? name : (await this.endpoint(route, name)).id,
    });
  }

  async get(app: string, message: string, attempt: string): Promise<AttemptOut> {
    return attemptView(await this.attempt(await this.app(app), message, attempt), this.caller.presenter, false);
  }

  /** The messages that an endpoint is or was owed, newest first, each with where its delivery stands. */
  async listMessages(
    app: string,
    endpoint: string,
    options: DeliveryListQuery = {},
  ): Promise<Page<EndpointMessageOut>> {
    const query = validateQuery(DeliveryListQuery, options);
    const { withContent = true, expandedStatuses = false } = query;
    const { key: endpointKey, appKey } = await this.endpoint(await this.app(app), endpoint);
    const selection = {
      ...selectionOf(query),
      appKey,
      endpointKey,
      withContent,
      standing: STANDINGS[query.status ?? -1],
    };
    return paginate(query, {
      ...messageCursor,
      fromEnd: startsAtOldest(query),
      read: (range) => this.core.store.read("listEndpointDeliveries", { ...range, ...selection }),
      view: (row) => ({
        ...messageView(row, withContent && this.caller.presenter),
        ...standingView(row, expandedStatuses, this.core.clock.now()),
      }),
    });
  }

  /** The endpoints that a message is or was owed to, each with where its delivery stands. */
  async listDestinations(app: string, message: string, options: PageQuery = {}): Promise<Page<MessageEndpointOut>> {
    const query = validateQuery(PageQuery, options);
    const { store, settings, clock } = this.core;
    const route = await this.app(app);
    const { key: messageKey, appKey } = await this.message(route, message);
    return paginate(query, {
      descending: false,
      parse: idCursor("ep_"),
      read: (range) => store.read("listMessageDeliveries", { ...range, appKey, messageKey }),
      cursorOf: ({ id }) => id,
      view: (row) => ({
        ...endpointView(row, route.record, settings),
        ...standingView(row, true, clock.now()),
        deleted: row.deletedAt !== null,
      }),
    });
  }

  /** Sends the message to this endpoint now, whatever its filters say, with a whole retry schedule ahead. */
  async resend(app: string, message: string, endpoint: string): Promise<void> {
    const route = await this.enabledRoute(app, endpoint);
    const { key: messageKey, size } = await this.message(route.app, message);
    if (size === null) throw payloadExpunged();
    await this.write("resendDelivery", { endpointKey: route.record.key, messageKey });
    this.core.dispatcher.wake();
  }

  #list(
    query: AttemptListQuery,
    scope: Pick<AttemptQuery, "endpointKey" | "endpointId" | "messageKey">,
  ): Promise<Page<AttemptOut>> {
    const { withContent = true, withMsg = false, statusCodeClass } = query;
    const status = query.status ?? undefined;
    const succeeded = status === undefined ? undefined : status === STATUS.success;
    // An attempt is recorded when it is over, so it has either succeeded or failed.
    const possible = status === undefined || status === STATUS.success || status === STATUS.fail;
    const selection = { ...selectionOf(query), ...scope, succeeded, statusClass: statusCodeClass ?? undefined };
    return paginate(query, {
      descending: true,
      fromEnd: startsAtOldest(query),
      parse: (id) => addressOfAttempt(id)?.key,
      read: async (range): Promise<ListedAttempt[]> =>
        possible ? this.core.store.read("listAttempts", { ...range, ...selection }) : [],
      cursorOf: ({ attempt }) => attemptId(attempt),
      view: (row) => attemptView(row, withContent && this.caller.presenter, withMsg),
    });
  }
}

import type { Acceptance, RoutedMessage } from "../delivery/commit-rows.ts";
import type { AppRoute, EndpointRoute } from "../delivery/endpoint-route.ts";
import { type Claim, idClaim } from "../model/claims.ts";
import { conflict, HookwrightError, tooLarge, unavailable } from "../model/errors.ts";
import { parseForFilter } from "../model/filter.ts";
import { type Key, timeOfKey } from "../model/ids.ts";
import { LIMITS } from "../model/limits.ts";
import type { MessageDetails, MessageRecord, WholeMessage } from "../model/records.ts";
import { type AcceptSpan, traceAccept } from "../telemetry/tracing.ts";
import { Catalog, type EventTypeMap } from "./catalog.ts";
import type { Core } from "./core.ts";

/** A message before it has an id. */
export interface Draft
  extends Partial<
    Pick<MessageRecord, "eventId" | "providerId" | "resourceId" | "channels" | "tags" | "payloadExpiresAt">
  > {
  eventType: string;
  /** An envelope holds the message's id and time, so it is written once they are known. */
  body: Uint8Array | ((id: string, time: number) => Uint8Array);
  details?: MessageDetails;
  /** Beside those of its `eventId` and `providerId`. */
  claims?: Claim[];
  /** In place of the endpoints that subscribe to it. */
  recipients?(app: AppRoute): EndpointRoute[];
  /** Given out earlier, in the caller's transaction. */
  identity?: { key: Key; id: string };
}

/** Its functions are called again whenever the commit finds that what they went by has changed. */
export interface IntakeRequest {
  app(): AppRoute | Promise<AppRoute>;
  drafts(types: EventTypeMap, app: AppRoute): Draft[];
  /** The request's idempotency key. A repeat stores nothing, and gets the first request's messages. */
  claim?(app: AppRoute): Claim | undefined;
  /** For messages that must not reach an ordered endpoint ahead of what their application has in the outbox. */
  outbox?: { readonly inUse: boolean; noteUse(): void; catchUp(appKey: number): Promise<void> };
}

export type Intaken =
  | { kind: "committed"; messages: MessageRecord[] }
  /** Nothing was stored. By claim name, the key of the message that holds it; other requests' claims may be among them. */
  | { kind: "taken"; app: AppRoute; claims: Map<string, string> };

const MOST_TRIES = 5;
const NO_DETAILS: MessageDetails = Object.freeze({});

/** The one way in for every message: sent, received, relayed from the outbox, or raised as an alert. */
export class Intake {
  readonly #catalog: Catalog;

  constructor(private readonly core: Core) {
    this.#catalog = core.one(Catalog);
  }

  /** Resolves once the messages, their deliveries and their claims are on disk, all or none. */
  async accept(request: IntakeRequest): Promise<Intaken> {
    const { revisions, dispatcher, clock, events } = this.core;
    const startedAt = clock.elapsed();
    let span: AcceptSpan | undefined;
    // After one refresh, the caches are newer than the request, and the commit has nothing left to check.
    let refreshed = false;
    try {
      for (let tries = 0; tries < MOST_TRIES; tries++, refreshed = true) {
        const revision = refreshed ? undefined : revisions.current;
        const found = request.app();
        const app = found instanceof Promise ? await found : found;
        const types = this.#catalog.cached ?? (await this.#catalog.load());
        let drafts: Draft[];
        try {
          drafts = request.drafts(types, app);
        } catch (error) {
          // A refusal never reaches the commit, so it is checked here that it does not rest on an old catalog.
          if (!refreshed && error instanceof HookwrightError) await revisions.refresh();
          if (refreshed || this.#catalog.cached === types) throw error;
          continue;
        }
        span ??= traceAccept(drafts[0]?.details?.trace);
        span?.adopt(drafts);
        const acceptance = this.route(app, drafts, revision);
        const messages = acceptance.messages.map(({ message }) => message);
        const claim = request.claim?.(app);
        if (claim) acceptance.claims.push(leadingTo(messages.map(({ key }) => key).join(), claim));
        if (request.outbox && acceptance.messages.some(goesInOrder)) {
          acceptance.needsEmptyOutbox = !request.outbox.inUse;
          if (!acceptance.needsEmptyOutbox) await request.outbox.catchUp(app.record.key);
        }
        const verdict = await dispatcher.committer.accept(acceptance);
        if (verdict.kind === "committed" || verdict.kind === "taken") {
          events.emit("acknowledged", app.record, clock.elapsed() - startedAt);
          span?.end(app.record.id, verdict.kind === "taken" ? [] : messages);
          if (verdict.kind !== "taken") return { kind: "committed", messages };
          // The idempotency key is looked at first, or an SDK's retry would get 409 for its own message.
          const firstKeys = claim && verdict.claims.get(claim.name);
          return firstKeys ? this.#repeat(app, firstKeys) : { ...verdict, app };
        }
        if (verdict.kind === "overtaking") request.outbox?.noteUse();
        await revisions.refresh();
      }
      throw unavailable("The message could not be given an id of its own");
    } catch (error) {
      span?.fail(error);
      throw error;
    }
  }

  route(app: AppRoute, drafts: Draft[], revision: number | undefined): Acceptance {
    const appKey = app.record.key;
    const claims: Acceptance["claims"] = [];
    let deliveries = 0;
    const messages = drafts.map((draft): RoutedMessage => {
      const message = this.messageOf(appKey, draft);
      const { eventId, providerId } = message;
      if (eventId !== null) claims.push(leadingTo(`${message.key}`, idClaim("eventId", eventId, appKey)));
      if (providerId !== null) claims.push(leadingTo(`${message.key}`, idClaim("providerId", providerId, appKey)));
      if (draft.claims) for (const claim of draft.claims) claims.push(leadingTo(`${message.key}`, claim));
      const endpoints = draft.recipients?.(app) ?? subscribers(app, message);
      deliveries += endpoints.length;
      if (deliveries > LIMITS.deliveriesPerRequest) {
        throw tooLarge(`One request may make ${LIMITS.deliveriesPerRequest} deliveries: send smaller batches`);
      }
      return { message, details: draft.details ?? NO_DETAILS, endpoints };
    });
    return { app, revision, claims, messages, needsEmptyOutbox: false };
  }

  messageOf(appKey: number, draft: Draft): WholeMessage {
    const { keys } = this.core;
    const key = draft.identity?.key ?? keys.next();
    const id = draft.identity?.id ?? keys.id("msg_", key);
    return {
      key,
      appKey,
      id,
      eventType: draft.eventType,
      eventId: draft.eventId ?? null,
      providerId: draft.providerId ?? null,
      resourceId: draft.resourceId ?? null,
      channels: draft.channels ?? null,
      tags: draft.tags ?? null,
      details: draft.details ? JSON.stringify(draft.details) : null,
      payloadExpiresAt: draft.payloadExpiresAt ?? null,
      payload: typeof draft.body === "function" ? draft.body(id, timeOfKey(key)) : draft.body,
    };
  }

  async #repeat(app: AppRoute, joinedKeys: string): Promise<Intaken> {
    this.core.events.emit("incident", "duplicate", app.record);
    const keys = joinedKeys.split(",").map(BigInt);
    const messages = await this.core.store.read("readMessages", keys);
    if (messages.length === keys.length) return { kind: "committed", messages };
    throw conflict("This idempotency key made a message that retention has since removed");
  }
}

function leadingTo(value: string, { name, expiresAt }: Claim): Acceptance["claims"][number] {
  return { name, expiresAt, value };
}

function goesInOrder({ endpoints }: RoutedMessage): boolean {
  return endpoints.some(({ record }) => record.ordered === 1);
}

export function subscribers(app: AppRoute, message: WholeMessage): EndpointRoute[] {
  let parsed: { value: unknown } | undefined;
  const payload = (): unknown => {
    parsed ??= { value: parseForFilter(message.payload) };
    return parsed.value;
  };
  return app.endpoints.filter((endpoint) => endpoint.wants(message, payload));
}

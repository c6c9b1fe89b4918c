import type { AppRoute } from "../delivery/endpoint-route.ts";
import { type Claim, idClaim, idempotencyClaim } from "../model/claims.ts";
import { badRequest, conflict, invalid, notFound } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import {
  type ApplicationRecord,
  detailsOf,
  joinLabels,
  type MessageRecord,
  type WholeMessage,
} from "../model/records.ts";
import { type Page, PageQuery } from "../model/schemas/common.ts";
import {
  ContentQuery,
  type MessageIn,
  MessageListQuery,
  type MessageOut,
  MessagePrecheckIn,
  type OutboxRejectionOut,
} from "../model/schemas/messages.ts";
import { payloadLimit } from "../model/settings.ts";
import type { PostgresTransaction } from "../store/postgres/transactions.ts";
import type { SqliteConnection } from "../store/store.ts";
import { traceOfAccept } from "../telemetry/tracing.ts";
import { Applications } from "./applications.ts";
import { Catalog } from "./catalog.ts";
import { checkedMessage, type DraftContext, draftOf, wrongBatchSize } from "./drafts.ts";
import { type Draft, Intake } from "./intake.ts";
import { messageCursor, selectionOf, startsAtOldest } from "./message-query.ts";
import { lookUpForOutbox } from "./outbox-look-up.ts";
import { OutboxRelay } from "./outbox-relay.ts";
import { paginate } from "./paging.ts";
import { Service } from "./service.ts";
import { Unattended } from "./unattended.ts";
import { validate, validateQuery } from "./validate.ts";
import { messageView } from "./views.ts";

/** Maps each event type's name to the type of its `payload` or `data`. */
export type AnyEvents = Record<string, unknown>;

/** `payload` may also be the JSON itself, as text or bytes, which then goes out exactly so. */
export type NewMessage<Events = AnyEvents> = {
  [Name in keyof Events & string]: Omit<MessageIn, "eventType" | "payload" | "data"> & { eventType: Name } & (
      | { data: Events[Name]; payload?: undefined }
      | { payload: Events[Name] | Uint8Array; data?: undefined }
    );
}[keyof Events & string];

export interface SendOptions {
  /** PostgreSQL: the message exists exactly if this transaction commits. */
  transaction?: PostgresTransaction;
  /** For 12 hours, a repeat with this key gets the first message and makes no other. */
  idempotencyKey?: string;
  /** Whether the answer repeats the payload. True unless given. */
  withContent?: boolean;
}

const SINGLE = ["body"];

function locOf(index: number, batch: boolean): string[] {
  return batch ? ["body", "messages", `[${index}]`] : SINGLE;
}

/** An outbox row without details is one from the SQL function, which the relay must still check. */
function forOutbox(message: WholeMessage): WholeMessage {
  return { ...message, details: message.details ?? "{}" };
}

/** Sending and reading messages. `app` is an id or a uid, and `message` an id or an `eventId`. */
export class Messages<Events = AnyEvents> extends Service {
  /** Resolves once the message is on disk or, with `transaction`, once it is part of that transaction. */
  async send(app: string, message: NewMessage<Events>, options: SendOptions = {}): Promise<MessageOut> {
    return (await this.#send(app, [checkedMessage(message, SINGLE)], false, options))[0] as MessageOut;
  }

  /** Up to 1,000 messages, all or none. */
  async sendBatch(app: string, messages: Array<NewMessage<Events>>, options: SendOptions = {}): Promise<MessageOut[]> {
    if (!Array.isArray(messages) || messages.length === 0 || messages.length > LIMITS.batchMessages) {
      throw wrongBatchSize();
    }
    const inputs = messages.map((message, index) => checkedMessage(message, locOf(index, true)));
    const seen = new Set<string>();
    for (const { eventId } of inputs) {
      if (eventId && seen.size === seen.add(eventId).size)
        throw conflict(`The eventId "${eventId}" is in the batch twice`);
    }
    return this.#send(app, inputs, true, options);
  }

  /** SQLite: the message exists exactly if the transaction that is open on this connection commits. */
  sendSync(app: string, message: NewMessage<Events>, options: { transaction: SqliteConnection }): MessageOut {
    const { core } = this;
    this.#refuseSources();
    const input = checkedMessage(message, SINGLE);
    const { appKey, eventType } = core.store.outbox.lookUpSync(app, input.eventType);
    if (appKey === undefined) throw notFound("Application", app);
    const types = { get: () => eventType && core.one(Catalog).entryOf(eventType) };
    const row = core.one(Intake).messageOf(appKey, this.#drafts([input], false, types, undefined)[0] as Draft);
    core.store.outbox.addSync(options?.transaction, forOutbox(row));
    this.#expectRelay();
    return messageView(row, this.caller.presenter);
  }

  async get(app: string, message: string, options: ContentQuery = {}): Promise<MessageOut> {
    const { withContent = true } = validateQuery(ContentQuery, options);
    return messageView(
      await this.message(await this.app(app), message, withContent),
      withContent && this.caller.presenter,
    );
  }

  /** The body exactly as it is signed and sent. */
  async content(app: string, message: string): Promise<{ body: Buffer; contentType: string }> {
    const found = await this.message(await this.app(app), message, true);
    if (!found.payload) throw badRequest("The message's payload has been expunged", "missing_payload");
    const body = this.caller.presenter.content(found as WholeMessage);
    return { body, contentType: detailsOf(found).contentType ?? "application/json" };
  }

  async list(app: string, options: MessageListQuery = {}): Promise<Page<MessageOut>> {
    const query = validateQuery(MessageListQuery, options);
    const { withContent = true } = query;
    const selection = { ...selectionOf(query), appKey: (await this.app(app)).record.key, withContent };
    return paginate(query, {
      ...messageCursor,
      fromEnd: startsAtOldest(query),
      read: (range) => this.core.store.read("listMessages", { ...range, ...selection }),
      view: (message) => messageView(message, withContent && this.caller.presenter),
    });
  }

  /** Whether any enabled endpoint would get such a message, payload filters aside. */
  async precheck(app: string, input: MessagePrecheckIn): Promise<{ active: boolean }> {
    const { eventType, channels } = validate(MessagePrecheckIn, input);
    const { endpoints } = await this.app(app);
    return { active: endpoints.some((endpoint) => endpoint.wants({ eventType, channels: joinLabels(channels) })) };
  }

  /** What transactions committed that could be refused only afterwards, with the reason. */
  async rejections(app: string, options: PageQuery = {}): Promise<Page<OutboxRejectionOut>> {
    const query = validateQuery(PageQuery, options);
    const appKey = (await this.app(app)).record.key;
    return paginate(query, {
      descending: true,
      parse: (cursor) => (/^\d{1,15}$/.test(cursor) ? Number(cursor) : undefined),
      read: (range) => this.core.store.read("listRejections", { ...range, appKey }),
      cursorOf: ({ position }) => String(position),
      view: (row) => ({ ...messageView(row, this.caller.presenter), reason: row.rejection ?? "" }),
    });
  }

  async #send(name: string, inputs: MessageIn[], batch: boolean, options: SendOptions): Promise<MessageOut[]> {
    this.#refuseSources();
    const presenter = options.withContent !== false && this.caller.presenter;
    if ("transaction" in options) {
      return (await this.#addToOutbox(name, inputs, batch, options)).map((message) => messageView(message, presenter));
    }
    const { core } = this;
    const app = await this.#findOrCreate(name, inputs);
    const claim = this.#claimOf(app, batch, options);
    const intaken = await core.one(Intake).accept({
      app: () => (app.stale ? this.cachedApp(name) : app),
      drafts: (types) => this.#drafts(inputs, batch, types, app.record),
      claim,
      beforeOrdered: ({ record }) => core.one(OutboxRelay).catchUp(record.key),
    });
    core.one(Unattended).check();
    const messages =
      intaken.kind === "committed" ? intaken.messages : await this.#repeated(app, inputs, claim, intaken.claims);
    return messages.map((message) => messageView(message, presenter));
  }

  /** The idempotency key is looked at first, or an SDK's retry would get 409 for its own message. */
  async #repeated(
    app: AppRoute,
    inputs: MessageIn[],
    claim: Claim | undefined,
    taken: Map<string, string>,
  ): Promise<MessageRecord[]> {
    this.core.events.emit("incident", "duplicate", app.record);
    const keys = claim && taken.get(claim.name)?.split(",").map(BigInt);
    if (!keys) {
      const repeat = inputs.find(
        ({ eventId }) => eventId && taken.has(idClaim("eventId", eventId, app.record.key).name),
      );
      throw conflict(`A message with the eventId "${repeat?.eventId}" exists`);
    }
    const messages = await this.core.store.read("readMessages", keys);
    if (messages.length < keys.length)
      throw conflict("This idempotency key made a message that retention has since removed");
    return messages;
  }

  async #addToOutbox(name: string, inputs: MessageIn[], batch: boolean, options: SendOptions): Promise<WholeMessage[]> {
    const { core } = this;
    if (options.idempotencyKey !== undefined) {
      throw badRequest(
        "idempotencyKey does not apply inside a transaction, which happens once anyway: give an eventId",
      );
    }
    const transaction = options.transaction as PostgresTransaction;
    const found = await lookUpForOutbox(core, transaction, name, inputs);
    // The transaction's snapshot may be older than the application.
    const appKey = found.appKey ?? (await this.#loadOrCreate(name, inputs)).record.key;
    const drafts = this.#drafts(inputs, batch, found.types, found.app);
    const messages = drafts.map((draft) => core.one(Intake).messageOf(appKey, draft));
    await core.store.outbox.add(transaction, messages.map(forOutbox));
    this.#expectRelay();
    return messages;
  }

  #refuseSources(): void {
    if (this.kind !== "tenant") throw badRequest("A source takes events only through its receiver");
  }

  #expectRelay(): void {
    this.core.one(OutboxRelay).expect();
    this.core.one(Unattended).check();
  }

  #findOrCreate(name: string, inputs: MessageIn[]): AppRoute | Promise<AppRoute> {
    const cached = this.core.routes.cached("tenant", name);
    return cached ? this.reachable(name, cached) : this.#loadOrCreate(name, inputs);
  }

  async #loadOrCreate(name: string, inputs: MessageIn[]): Promise<AppRoute> {
    const application = inputs.find((input) => input.application)?.application;
    const mayCreate = application && !this.caller.token?.appKey;
    if (mayCreate && !(await this.core.routes.byName("tenant", name))) {
      if (application.uid !== name)
        throw invalid(["body", "application", "uid"], "must be the application in the path");
      await new Applications(this.core, this.caller).getOrCreate(application);
    }
    return this.cachedApp(name);
  }

  #claimOf(app: AppRoute, batch: boolean, options: SendOptions): Claim | undefined {
    const key = options.idempotencyKey ?? this.caller.idempotency?.key;
    if (key === undefined) return undefined;
    if (typeof key !== "string" || key === "")
      throw invalid(["options", "idempotencyKey"], "must be a non-empty string");
    return idempotencyClaim(key, `${this.caller.token?.id} ${app.record.key} ${batch}`, this.core.clock.now());
  }

  #drafts(
    inputs: MessageIn[],
    batch: boolean,
    types: DraftContext["types"],
    app: ApplicationRecord | undefined,
  ): Draft[] {
    const { settings, clock, events } = this.core;
    const maxPayload = payloadLimit(settings, "sent");
    const now = clock.now();
    const trace = traceOfAccept(this.caller.traceparent);
    const onBrokenSchema = (): void => void events.emit("incident", "invalid_schema", app);
    return inputs.map((input, index) =>
      draftOf(input, { types, maxPayload, now, trace, loc: locOf(index, batch), onBrokenSchema }),
    );
  }
}

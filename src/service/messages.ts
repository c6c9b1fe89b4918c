import type { AppRoute } from "../delivery/endpoint-route.ts";
import { idClaim, idempotencyClaim } from "../model/claims.ts";
import { badRequest, conflict, invalid, notFound, payloadExpunged } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { type ApplicationRecord, detailsOf, joinLabels, type WholeMessage } from "../model/records.ts";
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
import { JSON_TYPE } from "../signing/payload.ts";
import type { PostgresTransaction } from "../store/postgres/transactions.ts";
import type { SqliteConnection } from "../store/store.ts";
import { traceOfAccept } from "../telemetry/tracing.ts";
import { ensureApplication } from "./applications.ts";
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
import { messageView, rejectionView } from "./views.ts";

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
    if (!found.payload) throw payloadExpunged();
    const body = this.caller.presenter.content(found as WholeMessage);
    return { body, contentType: detailsOf(found).contentType ?? JSON_TYPE };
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
      view: (row) => rejectionView(row, this.caller.presenter),
    });
  }

  async #send(name: string, inputs: MessageIn[], batch: boolean, options: SendOptions): Promise<MessageOut[]> {
    this.#refuseSources();
    const presenter = options.withContent !== false && this.caller.presenter;
    if ("transaction" in options) {
      return (await this.#addToOutbox(name, inputs, batch, options)).map((message) => messageView(message, presenter));
    }
    const { core } = this;
    const key = this.#idempotencyKey(options);
    const intaken = await core.one(Intake).accept({
      app: () => this.#findOrCreate(name, inputs),
      drafts: (types, app) => this.#drafts(inputs, batch, types, app.record),
      claim: ({ record }) =>
        key ? idempotencyClaim(key, `${this.caller.token?.id} ${record.key} ${batch}`, core.clock.now()) : undefined,
      outbox: core.one(OutboxRelay),
    });
    core.one(Unattended).check();
    if (intaken.kind === "committed") return intaken.messages.map((message) => messageView(message, presenter));
    const { app, claims } = intaken;
    core.events.emit("incident", "duplicate", app.record);
    const repeat = inputs.find(
      ({ eventId }) => eventId && claims.has(idClaim("eventId", eventId, app.record.key).name),
    );
    throw conflict(`A message with the eventId "${repeat?.eventId}" exists`);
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
    if (application) await ensureApplication(this.core, this.caller, name, application);
    return this.cachedApp(name);
  }

  #idempotencyKey(options: SendOptions): string | undefined {
    const key = options.idempotencyKey ?? this.caller.idempotency?.key;
    if (key === undefined || (typeof key === "string" && key !== "")) return key;
    throw invalid(["options", "idempotencyKey"], "must be a non-empty string");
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

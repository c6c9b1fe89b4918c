import type { AddressInfo } from "node:net";
import type { FastifyInstance } from "fastify";
import { createReceiver, type Receiver } from "./adapters/index.ts";
import { type MountedApi, type MountOptions, mount } from "./adapters/mount.ts";
import { payloadLimit, publicUrlOf, readSettings, type SettingInputs } from "./model/settings.ts";
import { type Core, type Dependencies, openCore } from "./service/core.ts";
import { Handlers } from "./service/handlers.ts";
import { Lifecycle } from "./service/lifecycle.ts";
import type { AnyEvents } from "./service/messages.ts";
import { parsingPresenter } from "./service/presenter.ts";
import { declare } from "./service/receiving/declaration.ts";
import type { Handler, HandlerOptions } from "./service/receiving/handler-types.ts";
import { arrivalsOf, type ReceiverOptions } from "./service/receiving/library-receiver.ts";
import { Reception } from "./service/receiving/reception.ts";
import type { Reconcile, ReconcileOptions } from "./service/receiving/reconciler.ts";
import { Services } from "./service/services.ts";
import { createFirstToken } from "./service/token-issue.ts";

export type { Receiver } from "./adapters/index.ts";
export type { MountedApi, MountOptions } from "./adapters/mount.ts";
export { HookwrightError, type Problem } from "./model/errors.ts";
export type { Filter } from "./model/filter.ts";
export type * from "./model/schemas/access.ts";
export type * from "./model/schemas/applications.ts";
export type { Page, PageQuery } from "./model/schemas/common.ts";
export type * from "./model/schemas/endpoints.ts";
export type * from "./model/schemas/event-types.ts";
export type * from "./model/schemas/insight.ts";
export type * from "./model/schemas/messages.ts";
export type * from "./model/schemas/ownership.ts";
export type * from "./model/schemas/pull.ts";
export type * from "./model/schemas/recovery.ts";
export type * from "./model/schemas/retention.ts";
export type * from "./model/schemas/sources.ts";
export type * from "./model/schemas/tasks.ts";
export { SettingError } from "./model/settings.ts";
export type { Dependencies } from "./service/core.ts";
export type { AnyEvents, NewMessage, SendOptions } from "./service/messages.ts";
export {
  type ActionOrder,
  type Handler,
  type HandlerContext,
  type HandlerEvent,
  type HandlerOptions,
  type Order,
  PermanentError,
  type SnapshotOrder,
  type StandardSchema,
} from "./service/receiving/handler-types.ts";
export type { ReceiverOptions } from "./service/receiving/library-receiver.ts";
export type { Reconcile, ReconcileContext, ReconciledEvent, ReconcileOptions } from "./service/receiving/reconciler.ts";
export type { HandlerTransaction, PostgresHandlerTransaction, SqliteHandlerTransaction } from "./store/marks.ts";
export type { PostgresTransaction } from "./store/postgres/transactions.ts";
export type { SqliteConnection } from "./store/store.ts";

/** Every setting, by its camelCase name. One that is left out is read from its `HOOKWRIGHT_*` variable. */
export type HookwrightOptions = SettingInputs;

export interface Listening {
  /** Where the server listens. */
  url: string;
  /** The admin token, when this call made the installation's first. It cannot be shown again. */
  token: string | undefined;
}

/** The engine, in your process. `Events` maps each event type's name to its payload's type. */
export class Hookwright<Events = AnyEvents> extends Services<Events> {
  readonly #core: Core;
  #server: Promise<FastifyInstance> | undefined;

  private constructor(core: Core) {
    super(core, { presenter: parsingPresenter });
    this.#core = core;
  }

  /** Connects, and creates or upgrades the tables. Nothing is delivered from this process until `start`. */
  static async open<Events = AnyEvents>(
    options: HookwrightOptions = {},
    dependencies: Dependencies = {},
  ): Promise<Hookwright<Events>> {
    const core = await openCore(readSettings(options, process.env), dependencies);
    await core.one(Lifecycle).open();
    return new Hookwright(core);
  }

  /** @internal The engine's parts, for the command line and the tests. */
  static coreOf(hooks: Hookwright<never> | Hookwright): Core {
    return hooks.#core;
  }

  /** Delivers, and runs handlers, in this process. */
  start(): Promise<void> {
    return this.#core.one(Lifecycle).start();
  }

  /** Takes a source's webhooks in your own server: it verifies each, stores it, and only then answers. */
  receiver(source: string, options: ReceiverOptions = {}): Receiver {
    const { settings, log } = this.#core;
    const reception = this.#core.one(Reception);
    const arrivalOf = arrivalsOf(source, settings, options);
    return createReceiver((head, readBody) => reception.receive(arrivalOf(head, readBody)), {
      source,
      maxBytes: payloadLimit(settings, "received"),
      onError: (error) => log.error({ err: error, source }, "a webhook was not stored"),
    });
  }

  /** Handles a source's events of these types, after they are acknowledged. `*` matches anything. Needs `start`. */
  on<Payload = unknown>(
    source: string,
    pattern: string | readonly string[],
    handler: Handler<NoInfer<Payload>>,
    options: HandlerOptions<Payload> = {},
  ): void {
    this.#core.one(Handlers).add(declare(source, pattern, handler as Handler, options as HandlerOptions));
  }

  /** Looks on a schedule, on one node at a time, for events whose webhook never came. Needs `start`. */
  reconcile<Cursor = string>(source: string, reconcile: Reconcile<Cursor>, options: ReconcileOptions = {}): void {
    this.#core.one(Handlers).addReconciliation(source, reconcile as Reconcile<unknown>, options);
  }

  /** The REST API, the dashboard and the portal, to mount in your own server. */
  api(options: MountOptions = {}): MountedApi {
    return mount(() => this.#loadServer(), options);
  }

  /** Serves the same on the `host` and `port` settings. */
  async listen(): Promise<Listening> {
    const { settings } = this.#core;
    const server = await this.#loadServer();
    await server.listen({ host: settings.host, port: settings.port });
    settings.port = (server.server.address() as AddressInfo).port;
    const token = await createFirstToken(this.#core);
    return { url: publicUrlOf({ ...settings, publicUrl: undefined }), token };
  }

  /** Finishes what is in flight and lets go of everything, so that the process can exit. */
  async close(): Promise<void> {
    const lifecycle = this.#core.one(Lifecycle);
    lifecycle.draining = true;
    if (this.#server) await (await import("./api/server.ts")).closeServer(await this.#server);
    await lifecycle.close();
  }

  #loadServer(): Promise<FastifyInstance> {
    this.#server ??= import("./api/server.ts").then(({ createServer }) => createServer(this.#core));
    return this.#server;
  }
}

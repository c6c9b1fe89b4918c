import type { AppRoute } from "../delivery/endpoint-route.ts";
import type { TokenRecord } from "../model/access.ts";
import { type Claim, idempotencyClaim } from "../model/claims.ts";
import { HookwrightError, notFound } from "../model/errors.ts";
import { ALERTS_APP, type ApplicationKind, type EndpointRecord } from "../model/records.ts";
import type { ListedMessage } from "../store/operations/messages.ts";
import type { Args, Result, WriteName } from "../store/store.ts";
import type { Core } from "./core.ts";
import type { Presenter } from "./presenter.ts";

/** Who asks, and how. */
export interface Caller {
  /** Absent in the library, whose caller is the operator. */
  token?: TokenRecord;
  presenter: Presenter;
  /** Makes each write of this request happen once. `done` counts the writes so far, by name. */
  idempotency?: { key: string; scope: string; done?: Map<string, number> };
  traceparent?: string;
}

/** What an upsert did. The library returns only `value`. */
export interface Saved<T> {
  value: T;
  created: boolean;
}

const EDIT_TRIES = 20;
const KIND_NAMES = { tenant: "Application", source: "Source", alerts: "Application" } as const;

/** A resource's operations, for one caller and one kind of application. It holds no state, so it is made freely. */
export abstract class Service {
  constructor(
    protected readonly core: Core,
    protected readonly caller: Caller,
    protected readonly kind: ApplicationKind = "tenant",
  ) {}

  protected get isCustomer(): boolean {
    return this.caller.token?.role === "portal";
  }

  /** The application as it is now, on any node. To a token that is bound to another, it does not exist. */
  protected async app(name: string): Promise<AppRoute> {
    await this.core.revisions.refresh();
    return this.cachedApp(name);
  }

  /** Up to a second old; for paths whose commit checks the revision. */
  protected async cachedApp(name: string): Promise<AppRoute> {
    const { routes } = this.core;
    return this.reachable(
      name,
      await (this.kind === "alerts" ? routes.byKey(ALERTS_APP.key) : routes.byName(this.kind, name)),
    );
  }

  protected reachable(name: string, app: AppRoute | undefined): AppRoute {
    const bound = this.caller.token?.appKey ?? undefined;
    if (app && (bound === undefined || bound === app.record.key)) return app;
    throw notFound(KIND_NAMES[this.kind], String(name));
  }

  protected async endpoint(app: AppRoute, name: string): Promise<EndpointRecord> {
    const endpoint = await this.core.store.read("findEndpoint", { appKey: app.record.key, name });
    if (!endpoint) throw notFound("Endpoint", name);
    return endpoint;
  }

  protected async message(app: AppRoute, name: string, withContent = false): Promise<ListedMessage> {
    const message = await this.core.store.read("findMessage", { appKey: app.record.key, name, withContent });
    if (!message) throw notFound("Message", name);
    return message;
  }

  /**
   * A write that a repeated request does not repeat: it gets the first one's result. So build the answer from that
   * result alone, and let the write, not a check before it, be what refuses a duplicate.
   */
  protected async write<Name extends WriteName>(name: Name, args: Args<Name>): Promise<Result<Name>> {
    return (await this.once(name, (claim) => this.core.revisions.write(name, args, claim))).result;
  }

  protected async once<T>(name: string, write: (claim: Claim | undefined) => Promise<T>): Promise<T> {
    const { idempotency } = this.caller;
    if (!idempotency) return write(undefined);
    idempotency.done ??= new Map();
    const index = idempotency.done.get(name) ?? 0;
    const result = await write(
      idempotencyClaim(idempotency.key, `${idempotency.scope} ${name} ${index}`, this.core.clock.now()),
    );
    idempotency.done.set(name, index + 1);
    return result;
  }

  /** Reads, changes and writes again from the start when someone else wrote in between. */
  protected async edit<T>(attempt: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        if (tries === EDIT_TRIES || !(error instanceof HookwrightError) || error.code !== "edit_conflict") throw error;
      }
    }
  }
}

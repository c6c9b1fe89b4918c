import type { AppRoute, EndpointRoute } from "../delivery/endpoint-route.ts";
import type { TokenRecord } from "../model/access.ts";
import { type Claim, idempotencyClaim } from "../model/claims.ts";
import { badRequest, notFound } from "../model/errors.ts";
import { addressOfAttempt } from "../model/ids.ts";
import { ALERTS_APP, type ApplicationKind, type EndpointRecord } from "../model/records.ts";
import type { ListedAttempt } from "../store/operations/history.ts";
import type { ListedMessage } from "../store/operations/messages.ts";
import type { Args, Result, WriteName } from "../store/store.ts";
import { reaches, unknownApp } from "./binding.ts";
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

  /** Of any age; for paths whose commit checks the revision. */
  protected async cachedApp(name: string): Promise<AppRoute> {
    const { routes } = this.core;
    return this.reachable(
      name,
      await (this.kind === "alerts" ? routes.byKey(ALERTS_APP.key) : routes.byName(this.kind, name)),
    );
  }

  protected reachable(name: string, app: AppRoute | undefined): AppRoute {
    if (app && reaches(this.caller.token, app)) return app;
    throw unknownApp(this.kind, String(name));
  }

  /** The endpoint as it is now, on any node, with its rules and its signer. */
  protected async route(app: string, endpoint: string): Promise<EndpointRoute> {
    const { endpoints } = await this.app(app);
    const route = endpoints.find(({ record }) => record.id === endpoint || record.uid === endpoint);
    if (!route) throw notFound("Endpoint", String(endpoint));
    return route;
  }

  protected async enabledRoute(app: string, endpoint: string): Promise<EndpointRoute> {
    const route = await this.route(app, endpoint);
    if (route.record.disabledReason === null) return route;
    throw badRequest("The endpoint is disabled: enable it first", "endpoint_disabled");
  }

  /** From the database, since its health changes without a revision. */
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

  protected async attempt(app: AppRoute, message: string, id: string): Promise<ListedAttempt> {
    const { key } = await this.message(app, message);
    const address = addressOfAttempt(id);
    const attempt = address?.messageKey === key && (await this.core.store.read("findAttempt", address));
    if (!attempt) throw notFound("Attempt", id);
    return attempt;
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
}

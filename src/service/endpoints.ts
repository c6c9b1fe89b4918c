import { changeEndpoint } from "../delivery/endpoint-changes.ts";
import type { AppRoute } from "../delivery/endpoint-route.ts";
import { isSensitiveHeader } from "../egress/headers.ts";
import { formatDate } from "../model/dates.ts";
import { forbidden, invalid } from "../model/errors.ts";
import {
  configOf,
  type EndpointConfig,
  type EndpointRecord,
  type EndpointSecrets,
  isExclusive,
} from "../model/records.ts";
import { type Page, PageQuery } from "../model/schemas/common.ts";
import {
  type EndpointAttemptStats,
  EndpointHeadersIn,
  type EndpointHeadersOut,
  EndpointHeadersPatchIn,
  EndpointIn,
  type EndpointOut,
  EndpointPatch,
  type EndpointSecretOut,
  EndpointSecretRotateIn,
  type EndpointStats,
  StatsQuery,
} from "../model/schemas/endpoints.ts";
import { DAY, HOUR, SECOND } from "../model/units.ts";
import { publicKeyOf } from "../signing/secrets.ts";
import type { EndpointUpdate } from "../store/operations/endpoints.ts";
import type { EndpointCounts } from "../store/operations/history.ts";
import { createUnlessFound, edit } from "./edit.ts";
import { SVIX_DEFAULTS, withCurrentNames } from "./endpoint-config.ts";
import { endpointFields } from "./endpoint-fields.ts";
import { keysProblem, newKeys, patchedHeaders } from "./endpoint-secrets.ts";
import { idCursor, paginate } from "./paging.ts";
import { stillValid } from "./rotation.ts";
import { type Saved, Service } from "./service.ts";
import { windowOf } from "./time-window.ts";
import { validate, validateQuery } from "./validate.ts";
import { endpointView } from "./views.ts";

type Change = Omit<EndpointUpdate, "key" | "endingKey">;

const STATS_WINDOW = 28 * DAY;

/** The endpoints of an application, a source or the alerts. `app` and `endpoint` are each an id or a uid. */
export class Endpoints extends Service {
  async list(app: string, options: PageQuery = {}): Promise<Page<EndpointOut>> {
    const query = validateQuery(PageQuery, options);
    const route = await this.app(app);
    return paginate(query, {
      descending: true,
      parse: idCursor("ep_"),
      read: (range) => this.core.store.read("listEndpoints", { ...range, appKey: route.record.key }),
      cursorOf: ({ id }) => id,
      view: (record) => this.#view(route, record),
    });
  }

  async get(app: string, endpoint: string): Promise<EndpointOut> {
    const route = await this.app(app);
    return this.#view(route, await this.endpoint(route, endpoint));
  }

  async create(app: string, input: EndpointIn): Promise<EndpointOut> {
    validate(EndpointIn, input);
    return this.#create(await this.app(app), input);
  }

  /** Creates the endpoint with this uid, or replaces its fields. One that has been disabled stays so. */
  async upsert(app: string, input: EndpointIn & { uid: string }): Promise<EndpointOut> {
    if (!input?.uid) throw invalid(["body", "uid"], "is required");
    return (await this.#save(app, input.uid, input, SVIX_DEFAULTS)).value;
  }

  /** Svix's fields return to their defaults when left out; the secret, the headers and our own fields stay. */
  replace(app: string, endpoint: string, input: EndpointIn): Promise<Saved<EndpointOut>> {
    return this.#save(app, endpoint, input, { ...SVIX_DEFAULTS, disabled: false, uid: null });
  }

  async update(app: string, endpoint: string, patch: EndpointPatch): Promise<EndpointOut> {
    const changes = withCurrentNames(validate(EndpointPatch, patch));
    const route = await this.app(app);
    return edit(async () => this.#patch(route, await this.endpoint(route, endpoint), changes));
  }

  /** What it is still owed is cancelled. */
  async delete(app: string, endpoint: string): Promise<void> {
    await this.#set(app, endpoint, { fields: { deletedAt: this.core.clock.now(), secrets: "" }, release: true });
  }

  /** Holds deliveries without using up attempts. */
  pause(app: string, endpoint: string): Promise<EndpointOut> {
    return this.#set(app, endpoint, { fields: { paused: 1 } });
  }

  /** Sends what waits at once, with a whole schedule ahead of it. */
  resume(app: string, endpoint: string): Promise<EndpointOut> {
    return this.#set(app, endpoint, { fields: { paused: 0 }, restart: true });
  }

  async getSecret(app: string, endpoint: string): Promise<EndpointSecretOut> {
    return this.#secretView(await this.endpoint(await this.app(app), endpoint));
  }

  /** Older secrets sign beside the new one for `gracePeriodSeconds`. Give 0 when one has leaked. */
  async rotateSecret(app: string, endpoint: string, input: EndpointSecretRotateIn = {}): Promise<EndpointSecretOut> {
    const { key, gracePeriodSeconds } = validate(EndpointSecretRotateIn, input);
    const next = newKeys(key, "key");
    const now = this.core.clock.now();
    const end = now + (gracePeriodSeconds ?? DAY / SECOND) * SECOND;
    const rotate = ({ keys }: EndpointSecrets): Partial<EndpointSecrets> => ({
      keys: [next, ...stillValid(keys, now, end)],
    });
    return this.#secretView(await this.#editSecrets(app, endpoint, rotate));
  }

  async getHeaders(app: string, endpoint: string): Promise<EndpointHeadersOut> {
    const headers = Object.entries(this.#secrets(await this.endpoint(await this.app(app), endpoint)).headers);
    return {
      headers: Object.fromEntries(headers.filter(([name]) => !isSensitiveHeader(name))),
      sensitive: headers.map(([name]) => name).filter(isSensitiveHeader),
    };
  }

  async setHeaders(app: string, endpoint: string, input: EndpointHeadersIn): Promise<void> {
    const headers = patchedHeaders({}, validate(EndpointHeadersIn, input).headers);
    await this.#editSecrets(app, endpoint, () => ({ headers }));
  }

  async patchHeaders(app: string, endpoint: string, input: EndpointHeadersPatchIn): Promise<void> {
    const { headers: given, deleteHeaders } = validate(EndpointHeadersPatchIn, input);
    const patch = { ...Object.fromEntries(deleteHeaders?.map((name) => [name, null]) ?? []), ...given };
    await this.#editSecrets(app, endpoint, ({ headers }) => ({ headers: patchedHeaders(headers, patch) }));
  }

  /** Deliveries by state, over the last 28 days unless a window is given. */
  async stats(app: string, endpoint: string, options: StatsQuery = {}): Promise<EndpointStats> {
    const { succeeded, untried, underway, dead, cancelled } = await this.#count(app, endpoint, options, 1);
    return { success: succeeded, pending: untried, sending: underway, fail: dead, canceled: cancelled };
  }

  /** Attempts by result, in a window that is widened to whole hours. */
  async attemptStats(app: string, endpoint: string, options: StatsQuery = {}): Promise<EndpointAttemptStats> {
    const { successfulAttempts, failedAttempts, cancelled } = await this.#count(app, endpoint, options, HOUR);
    return { success: successfulAttempts, fail: failedAttempts, canceled: cancelled };
  }

  async #count(app: string, endpoint: string, options: StatsQuery, grain: number): Promise<EndpointCounts> {
    const query = validateQuery(StatsQuery, options);
    const { key } = await this.endpoint(await this.app(app), endpoint);
    const { until, since = (until ?? this.core.clock.now()) - STATS_WINDOW } = windowOf(query, "query");
    return this.core.store.read("countEndpoint", {
      endpointKey: key,
      since: Math.floor(since / grain) * grain,
      until: until === undefined ? undefined : Math.ceil(until / grain) * grain,
    });
  }

  async #create(app: AppRoute, input: EndpointIn): Promise<EndpointOut> {
    const { core, isCustomer: byCustomer } = this;
    const { kind = "http", id = core.keys.id("ep_") } = input;
    if (byCustomer && input.id) throw forbidden("Only the operator can choose an endpoint's id");
    const fields = await endpointFields(core, { kind, before: undefined, patch: withCurrentNames(input), byCustomer });
    const row = { ...fields, id, kind, appKey: app.record.key };
    const { result, replayed } = await this.once("create", (claim) =>
      core.revisions.write("createEndpoint", row, claim),
    );
    if (!replayed) core.events.emit("endpoint", { app: app.record, endpoint: result, change: "created" });
    return this.#view(app, result);
  }

  async #save(app: string, name: string, input: EndpointIn, defaults: EndpointPatch): Promise<Saved<EndpointOut>> {
    const { uid } = validate(EndpointIn, input);
    const byId = name.startsWith("ep_");
    const named = byId || uid ? input : validate(EndpointIn, { ...input, uid: name });
    const route = await this.app(app);
    const find = (): Promise<unknown> => this.core.store.read("findEndpoint", { appKey: route.record.key, name });
    const made = !byId && (await createUnlessFound(find, () => this.#create(route, named)));
    if (made) return { value: made, created: true };
    return edit(async () => {
      const before = await this.endpoint(route, name);
      if (before.kind === "http" && input.url === undefined) throw invalid(["body", "url"], "is required");
      if (input.kind && input.kind !== before.kind) throw invalid(["body", "kind"], "cannot be changed");
      return { value: await this.#patch(route, before, { ...defaults, ...withCurrentNames(named) }), created: false };
    });
  }

  async #patch(app: AppRoute, before: EndpointRecord, patch: EndpointPatch): Promise<EndpointOut> {
    const fields = await endpointFields(this.core, { kind: before.kind, before, patch, byCustomer: this.isCustomer });
    const same = Object.entries(fields).every(([name, value]) => before[name as keyof EndpointRecord] === value);
    if (same) return this.#view(app, before);
    const after = await this.#change(app, before, {
      version: before.version,
      fields,
      restart: fields.url !== before.url || (before.disabledReason !== null && fields.disabledReason === null),
      release: !isExclusive(fields, configOf(fields), app.record),
    });
    return this.#view(app, after);
  }

  async #set(app: string, endpoint: string, change: Change): Promise<EndpointOut> {
    const route = await this.app(app);
    return this.#view(route, await this.#change(route, await this.endpoint(route, endpoint), change));
  }

  async #editSecrets(
    app: string,
    endpoint: string,
    change: (secrets: EndpointSecrets) => Partial<EndpointSecrets>,
  ): Promise<EndpointRecord> {
    const route = await this.app(app);
    return edit(async () => {
      const before = await this.endpoint(route, endpoint);
      const stored = this.#secrets(before);
      const secrets = { ...stored, ...change(stored) };
      const fields = { secrets: this.core.cipher.seal(secrets) };
      return this.#change(route, before, { version: before.version, fields, refusal: keysProblem(secrets.keys) });
    });
  }

  async #change(app: AppRoute, { key }: EndpointRecord, change: Change): Promise<EndpointRecord> {
    const after = await this.once("change", (claim) =>
      changeEndpoint(this.core, app.record, { key, ...change }, claim),
    );
    this.core.dispatcher.wake();
    return after;
  }

  #secrets({ secrets }: EndpointRecord): EndpointSecrets {
    return this.core.cipher.open(secrets);
  }

  #secretView(endpoint: EndpointRecord): EndpointSecretOut {
    const [newest, previous] = this.#secrets(endpoint).keys as [
      EndpointSecrets["keys"][number],
      ...EndpointSecrets["keys"],
    ];
    const { signatureSchemes: schemes = this.core.settings.signatureSchemes }: EndpointConfig = JSON.parse(
      endpoint.config,
    );
    const publicKey = schemes.includes("ed25519") ? publicKeyOf(newest.signingKey) : null;
    const overlapEnd = previous?.expiresAt ?? 0;
    return {
      key: publicKey && schemes.length === 1 ? publicKey : newest.secret,
      publicKey,
      previousExpiresAt: overlapEnd > this.core.clock.now() ? formatDate(overlapEnd) : null,
    };
  }

  #view(app: AppRoute, endpoint: EndpointRecord): EndpointOut {
    return endpointView(endpoint, app.record, this.core.settings);
  }
}

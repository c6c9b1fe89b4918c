import { permits } from "../model/access.ts";
import { formatDate } from "../model/dates.ts";
import { invalid } from "../model/errors.ts";
import { timeOfKey } from "../model/ids.ts";
import type { ApplicationRecord } from "../model/records.ts";
import type { Page } from "../model/schemas/common.ts";
import type { MessageOut } from "../model/schemas/messages.ts";
import {
  INGEST_TOKEN_OVERLAP,
  type ProviderOut,
  type RejectionsOut,
  RotateTokenIn,
  type RotateTokenOut,
  SourceIn,
  SourceListQuery,
  type SourceOut,
  SourcePatch,
  type SourceStats,
  UnhandledQuery,
} from "../model/schemas/sources.ts";
import { SECOND } from "../model/units.ts";
import { listProviders } from "../signing/provider-info.ts";
import type { ApplicationFields } from "../store/operations/applications.ts";
import { appByName } from "./binding.ts";
import type { Core } from "./core.ts";
import { createUnlessFound, edit } from "./edit.ts";
import { idCursor, keyCursor, paginate } from "./paging.ts";
import { editedSource, newIngestToken, openSource } from "./receiving/source-config.ts";
import { DUPLICATE, GAP, SourceCounts } from "./receiving/source-counts.ts";
import { addressOf, providerView, sourceView } from "./receiving/source-views.ts";
import { stillValid } from "./rotation.ts";
import { type Caller, type Saved, Service } from "./service.ts";
import { windowOf } from "./time-window.ts";
import { checkedMetadata, validate, validateQuery } from "./validate.ts";
import { messageView } from "./views.ts";

const MOST_OLD_TOKENS = 3;

const isRejection = ({ name }: { name: string }): boolean => name !== DUPLICATE && name !== GAP;

/** Where webhooks come in. `source` is always an id or a uid. Its events and endpoints are under `inbox`. */
export class Sources extends Service {
  constructor(core: Core, caller: Caller) {
    super(core, caller, "source");
  }

  /** The built-in providers, each with its set-up steps. */
  providers(): ProviderOut[] {
    return listProviders().map(providerView);
  }

  async list(options: SourceListQuery = {}): Promise<Page<SourceOut>> {
    const query = validateQuery(SourceListQuery, options);
    return paginate(query, {
      descending: false,
      parse: idCursor("src_"),
      read: (range) => this.core.store.read("listApplications", { ...range, kind: "source", text: query.search }),
      cursorOf: ({ id }) => id,
      view: (record) => sourceView(this.core, record, false),
    });
  }

  async get(source: string): Promise<SourceOut> {
    return this.#view((await this.app(source)).record);
  }

  async create(input: SourceIn): Promise<SourceOut> {
    const { id = this.core.keys.id("src_"), name = input.uid, uid = null } = validate(SourceIn, input);
    if (!name) throw invalid(["body", "name"], "is required");
    const fields = { ...this.#fieldsOf(undefined, input, true), name, uid, throttleRate: null };
    return this.#view((await this.write("createApplication", { id, kind: "source", fields, ifTaken: "refuse" })).app);
  }

  /** Creates the source with this uid, or replaces its fields. Its URL stays. For code that runs at every start. */
  async upsert(input: SourceIn & { uid: string }): Promise<SourceOut> {
    if (!input?.uid) throw invalid(["body", "uid"], "is required");
    return (await this.replace(validate(SourceIn, input).uid as string, input)).value;
  }

  /** With `type` in place of `provider`, the settings that Svix's SDKs cannot send stay. An unknown uid is created. */
  async replace(source: string, input: SourceIn): Promise<Saved<SourceOut>> {
    const byId = source.startsWith("src_");
    const whole = { ...input, uid: validate(SourceIn, input).uid ?? (byId ? null : source) };
    const find = (): Promise<unknown> => appByName(this.core, "source", source);
    const made = !byId && (await createUnlessFound(find, () => this.create(whole)));
    if (made) return { value: made, created: true };
    const value = await this.#change(source, { ...whole, metadata: input.metadata ?? {} }, "provider" in input);
    return { value, created: false };
  }

  /** Changes the given fields. To rotate a provider's secret, give the new and the old one, and later the new alone. */
  async update(source: string, patch: SourcePatch): Promise<SourceOut> {
    return this.#change(source, validate(SourcePatch, patch), false);
  }

  /** With its events, endpoints and history. */
  async delete(source: string): Promise<void> {
    await this.write("deleteApplication", (await this.app(source)).record.key);
    this.core.dispatcher.wake();
  }

  /** Gives the source a new URL. The old one works for 48 hours more, unless told otherwise. */
  async rotateToken(source: string, input: RotateTokenIn = {}): Promise<RotateTokenOut> {
    const { cipher, clock, settings } = this.core;
    const { gracePeriodSeconds } = validate(RotateTokenIn, input);
    const after = await edit(async () => {
      const before = (await this.app(source)).record;
      const { secrets } = openSource(cipher, before);
      const now = clock.now();
      const end = now + (gracePeriodSeconds ?? INGEST_TOKEN_OVERLAP / SECOND) * SECOND;
      const old = stillValid(secrets.tokens, now, end);
      const fields = { secrets: cipher.seal({ ...secrets, tokens: [{ token: newIngestToken() }, ...old] }) };
      const refusal =
        old.length > MOST_OLD_TOKENS
          ? `${MOST_OLD_TOKENS} older URLs still work. Wait for one to end, or end them all with gracePeriodSeconds 0`
          : undefined;
      return this.write("updateSource", { before, fields, refusal });
    });
    return addressOf(settings, after, openSource(cipher, after).secrets);
  }

  /** How many requests were refused for each reason, and a recent sample. No body is ever kept. */
  async rejections(source: string): Promise<RejectionsOut> {
    const { sample, counts } = await this.core.store.read("readRejections", await this.#flushedKey(source));
    return {
      data: sample.map(({ appKey, key, ...rest }) => ({ timestamp: formatDate(timeOfKey(key)), ...rest })),
      counts: counts
        .filter(isRejection)
        .map(({ name, count, lastAt }) => ({ reason: name, count, lastAt: formatDate(lastAt) })),
    };
  }

  async stats(source: string): Promise<SourceStats> {
    const stats = await this.core.store.read("readSourceStats", await this.#flushedKey(source));
    const countOf = (wanted: string): number => stats.counts.find(({ name }) => name === wanted)?.count ?? 0;
    return {
      rejected: stats.counts.filter(isRejection).reduce((sum, { count }) => sum + count, 0),
      duplicates: countOf(DUPLICATE),
      superseded: stats.superseded,
      gaps: countOf(GAP),
      reconciliations: stats.reconciliations.map(({ name, ranAt, error }) => ({
        name,
        lastRunAt: formatDate(ranAt),
        lastError: error,
      })),
    };
  }

  /** Events that no handler or endpoint has been given, newest first. A page may be short or empty before `done`. */
  async unhandled(source: string, options: UnhandledQuery = {}): Promise<Page<MessageOut>> {
    const query = validateQuery(UnhandledQuery, options);
    const { withContent = true } = query;
    const selection = {
      appKey: (await this.app(source)).record.key,
      ...windowOf(query, "query"),
      withContent,
    };
    let onward: Partial<Page<MessageOut>> = {};
    const page = await paginate(query, {
      descending: true,
      parse: keyCursor,
      read: async (range) => {
        const { scannedTo, ...listing } = await this.core.store.read("listUnhandled", { ...range, ...selection });
        if (scannedTo) onward = range.descending ? { iterator: `${scannedTo}` } : { prevIterator: `-${scannedTo}` };
        return { ...listing, cut: listing.cut || scannedTo !== undefined };
      },
      cursorOf: ({ key }) => `${key}`,
      view: (message) => messageView(message, withContent && this.caller.presenter),
    });
    return { ...page, ...onward };
  }

  async #flushedKey(source: string): Promise<number> {
    const { record } = await this.app(source);
    await this.core.one(SourceCounts).flush();
    return record.key;
  }

  #change(source: string, input: SourcePatch, whole: boolean): Promise<SourceOut> {
    return edit(async () => {
      const before = (await this.app(source)).record;
      const { name = before.name, uid = before.uid } = input;
      const fields = { ...this.#fieldsOf(before, input, whole), name, uid };
      const same = Object.entries(fields).every(([field, value]) => before[field as keyof typeof before] === value);
      return this.#view(same ? before : await this.write("updateSource", { before, fields }));
    });
  }

  #fieldsOf(
    before: ApplicationRecord | undefined,
    input: SourcePatch,
    whole: boolean,
  ): Pick<ApplicationFields, "config" | "secrets" | "metadata"> {
    const { cipher } = this.core;
    const stored = before && openSource(cipher, before);
    const { config, secrets } = editedSource(stored, input, whole);
    const keepsMetadata = before && input.metadata === undefined;
    return {
      config: JSON.stringify(config),
      secrets: JSON.stringify(secrets) === JSON.stringify(stored?.secrets) ? before?.secrets : cipher.seal(secrets),
      metadata: keepsMetadata ? before.metadata : JSON.stringify(checkedMetadata(input.metadata)),
    };
  }

  #view(record: ApplicationRecord): SourceOut {
    const { token } = this.caller;
    return sourceView(this.core, record, !token || permits(token, "view-secret"));
  }
}

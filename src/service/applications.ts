import { invalid } from "../model/errors.ts";
import {
  ApplicationIn,
  ApplicationListQuery,
  type ApplicationOut,
  ApplicationPatch,
} from "../model/schemas/applications.ts";
import type { Page } from "../model/schemas/common.ts";
import type { ApplicationFields } from "../store/operations/applications.ts";
import { appByName } from "./binding.ts";
import type { Core } from "./core.ts";
import { idCursor, paginate } from "./paging.ts";
import { type Caller, type Saved, Service } from "./service.ts";
import { checkedMetadata, either, validate, validateQuery } from "./validate.ts";
import { applicationView } from "./views.ts";

function fieldsOf(input: ApplicationIn): ApplicationFields {
  return {
    name: input.name,
    uid: input.uid ?? null,
    throttleRate: input.throttleRate || input.rateLimit || null,
    metadata: JSON.stringify(checkedMetadata(input.metadata)),
  };
}

/** Tenants: one for each of the operator's customers. `app` is always an id or a uid. */
export class Applications extends Service {
  async list(options: ApplicationListQuery = {}): Promise<Page<ApplicationOut>> {
    const query = validateQuery(ApplicationListQuery, options);
    return paginate(query, {
      descending: false,
      parse: idCursor("app_"),
      read: (range) =>
        this.core.store.read("listApplications", {
          ...range,
          kind: "tenant",
          withEndpoints: query.excludeAppsWithNoEndpoints,
          withEnabledEndpoints: query.excludeAppsWithDisabledEndpoints,
          text: query.search,
        }),
      cursorOf: ({ id }) => id,
      view: applicationView,
    });
  }

  async get(app: string): Promise<ApplicationOut> {
    return applicationView((await this.app(app)).record);
  }

  async create(input: ApplicationIn): Promise<ApplicationOut> {
    return (await this.#save(input, "refuse")).value;
  }

  /** Leaves an application with this uid as it is. */
  getOrCreate(input: ApplicationIn): Promise<Saved<ApplicationOut>> {
    return this.#save(input, "get");
  }

  /** Creates the application with this uid, or replaces its fields. For code that runs at every start. */
  async upsert(input: ApplicationIn & { uid: string }): Promise<ApplicationOut> {
    if (!input?.uid) throw invalid(["body", "uid"], "is required");
    return (await this.#save(input, "update")).value;
  }

  /** Replaces every field. An unknown uid is created. */
  async replace(app: string, input: ApplicationIn): Promise<Saved<ApplicationOut>> {
    const uid = validate(ApplicationIn, input).uid ?? (app.startsWith("app_") ? null : app);
    if (uid === app) return this.#save({ ...input, uid }, "update");
    if (!app.startsWith("app_") && !(await appByName(this.core, "tenant", app))) return this.#save(input, "refuse");
    return { value: await this.#update(app, fieldsOf(input)), created: false };
  }

  async update(app: string, patch: ApplicationPatch): Promise<ApplicationOut> {
    const { name, uid, metadata } = validate(ApplicationPatch, patch);
    const throttleRate = either(patch.throttleRate, patch.rateLimit);
    return this.#update(app, {
      name,
      uid,
      throttleRate: throttleRate === 0 ? null : throttleRate,
      metadata: metadata === undefined ? undefined : JSON.stringify(checkedMetadata(metadata)),
    });
  }

  /** With its endpoints, messages and history. What it is owed is cancelled. */
  async delete(app: string): Promise<void> {
    await this.write("deleteApplication", (await this.app(app)).record.key);
    this.core.dispatcher.wake();
  }

  async #update(app: string, fields: Partial<ApplicationFields>): Promise<ApplicationOut> {
    const { key, kind } = (await this.app(app)).record;
    return applicationView(await this.write("updateApplication", { key, kind, fields }));
  }

  async #save(input: ApplicationIn, ifTaken: "refuse" | "get" | "update"): Promise<Saved<ApplicationOut>> {
    const fields = fieldsOf(validate(ApplicationIn, input));
    const id = input.id ?? this.core.keys.id("app_");
    const { app, created } = await this.write("createApplication", { id, kind: "tenant", fields, ifTaken });
    return { value: applicationView(app), created };
  }
}

/** Makes the application that a request describes, if the name in its path is unknown. A bound token makes none. */
export async function ensureApplication(core: Core, caller: Caller, name: string, input: ApplicationIn): Promise<void> {
  if (caller.token?.appKey || (await appByName(core, "tenant", name))) return;
  if (input.uid !== name) throw invalid(["body", "application", "uid"], "must be the application in the path");
  await new Applications(core, caller).getOrCreate(input);
}

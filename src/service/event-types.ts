import { formatDate } from "../model/dates.ts";
import { conflict, invalid, isEditConflict, notFound } from "../model/errors.ts";
import type { EventTypeRecord } from "../model/records.ts";
import { Name, type Page } from "../model/schemas/common.ts";
import {
  EventTypeDeleteQuery,
  EventTypeImportIn,
  type EventTypeImportOut,
  EventTypeIn,
  EventTypeListQuery,
  type EventTypeOut,
  EventTypePatch,
  EventTypeUpsertIn,
} from "../model/schemas/event-types.ts";
import type { EventTypeChange } from "../store/operations/event-types.ts";
import { breakingChanges } from "./catalog/compatibility.ts";
import { compileSchema } from "./catalog/schema.ts";
import type { EventTypeDefinition } from "./catalog.ts";
import { edit } from "./edit.ts";
import { paginate } from "./paging.ts";
import { type Saved, Service } from "./service.ts";
import { validate, validateQuery } from "./validate.ts";

const BLANK: EventTypeDefinition = {
  description: "",
  deprecated: false,
  schemas: null,
  groupName: null,
  featureFlags: null,
  payloadKind: "event",
  sensitiveFields: [],
};

export function eventTypeView(record: EventTypeRecord, withSchemas = true): EventTypeOut {
  const definition: EventTypeDefinition = JSON.parse(record.definition);
  return {
    name: record.name,
    ...definition,
    archived: record.archived === 1,
    schemas: withSchemas ? definition.schemas : null,
    featureFlag: definition.featureFlags?.[0] ?? null,
    createdAt: formatDate(record.createdAt),
    updatedAt: formatDate(record.updatedAt),
  };
}

/** A whole definition as a patch. Our own fields stay when left out, because the official SDKs cannot send them. */
function asReplacement(input: EventTypeUpsertIn): EventTypePatch {
  const { archived = null, deprecated = null, schemas = null, groupName = null, featureFlag = null } = input;
  return { ...input, archived, deprecated, schemas, groupName, featureFlag };
}

/** A version may be retired whole, but never changed under the consumers who rely on it. */
function checkSchemas(
  name: string,
  before: EventTypeDefinition["schemas"],
  after: EventTypeDefinition["schemas"],
  typeLoc: string[],
): void {
  for (const [version, schema] of Object.entries(after ?? {})) {
    const loc = [...typeLoc, "schemas", version];
    compileSchema(schema, loc);
    const breaks = before && Object.hasOwn(before, version) ? breakingChanges(before[version], schema) : [];
    if (breaks.length === 0) continue;
    const cure = "Keep this version as it is, and add the change as a new version";
    throw invalid(loc, `would break consumers of "${name}" version ${version}: ${breaks.join(" ")} ${cure}`);
  }
}

function changeOf(
  name: string,
  before: EventTypeRecord | undefined,
  patch: EventTypePatch,
  loc = ["body"],
): EventTypeChange {
  const old: EventTypeDefinition = before ? JSON.parse(before.definition) : BLANK;
  const flags = patch.featureFlags ?? (patch.featureFlag ? [patch.featureFlag] : patch.featureFlag);
  const given = { ...patch, featureFlags: flags === undefined ? patch.featureFlags : flags };
  const fields = (Object.keys(BLANK) as Array<keyof EventTypeDefinition>).map((field) => [
    field,
    given[field] === undefined ? old[field] : (given[field] ?? BLANK[field]),
  ]);
  if (patch.schemas) checkSchemas(name, old.schemas, patch.schemas, loc);
  return {
    name,
    archived: patch.archived === undefined ? (before?.archived ?? 0) : patch.archived ? 1 : 0,
    definition: JSON.stringify(Object.fromEntries(fields)),
    version: before?.version ?? 0,
  };
}

/** The event catalog. It is optional: a type that is not in it can be sent, unchecked. */
export class EventTypes extends Service {
  async list(options: EventTypeListQuery = {}): Promise<Page<EventTypeOut>> {
    const query = validateQuery(EventTypeListQuery, options);
    return paginate(query, {
      descending: false,
      parse: (name) => name,
      read: (range) => this.core.store.read("listEventTypes", { ...range, archived: query.includeArchived === true }),
      cursorOf: ({ name }) => name,
      view: (record) => eventTypeView(record, query.withContent === true),
    });
  }

  async get(name: string): Promise<EventTypeOut> {
    return eventTypeView(await this.#find(name));
  }

  /** An archived name is revived. */
  async create(input: EventTypeIn): Promise<EventTypeOut> {
    const { name } = validate(EventTypeIn, input);
    const existing = await this.core.store.read("findEventType", name);
    return this.#save(changeOf(name, existing?.archived ? existing : undefined, asReplacement(input))).catch(
      (error) => {
        throw isEditConflict(error) ? conflict(`The event type "${name}" exists`, "event_type_exists") : error;
      },
    );
  }

  async upsert(input: EventTypeIn): Promise<EventTypeOut> {
    return (await this.replace(validate(EventTypeIn, input).name, input)).value;
  }

  async replace(name: string, input: EventTypeUpsertIn): Promise<Saved<EventTypeOut>> {
    validate(Name, name, ["path", "name"]);
    const patch = asReplacement(validate(EventTypeUpsertIn, input));
    return edit(async () => {
      const before = await this.core.store.read("findEventType", name);
      return { value: await this.#save(changeOf(name, before, patch)), created: !before };
    });
  }

  async update(name: string, patch: EventTypePatch): Promise<EventTypeOut> {
    validate(EventTypePatch, patch);
    return edit(async () => this.#save(changeOf(name, await this.#find(name), patch)));
  }

  /** Archives the type: new messages and new subscriptions may not use it. `expunge` removes it instead. */
  async delete(name: string, options: EventTypeDeleteQuery = {}): Promise<void> {
    if (validateQuery(EventTypeDeleteQuery, options).expunge)
      await this.write("expungeEventType", (await this.#find(name)).name);
    else await this.update(name, { archived: true });
  }

  /** Adds or replaces all of these, or none. Returns their names. */
  async upsertAll(
    inputs: EventTypeIn[],
    options: { dryRun?: boolean; archiveOthers?: boolean } = {},
  ): Promise<string[]> {
    const given = new Map(inputs.map((input) => [validate(EventTypeIn, input).name, asReplacement(input)]));
    return edit(async () => {
      const stored = new Map((await this.core.store.read("loadCatalog", null)).map((record) => [record.name, record]));
      const others = [...stored.values()].filter(
        ({ name, archived }) => options.archiveOthers && !archived && !given.has(name),
      );
      const changes = [
        ...[...given].map(([name, patch]) => changeOf(name, stored.get(name), patch, ["body", name])),
        ...others.map((record) => changeOf(record.name, record, { archived: true })),
      ];
      const saved = options.dryRun ? changes : await this.write("saveEventTypes", changes);
      return saved.slice(0, given.size).map(({ name }) => name);
    });
  }

  /** Reads the document's `webhooks` or `x-webhooks`. Schema versions that it does not have are kept. */
  async importOpenApi(input: EventTypeImportIn): Promise<EventTypeImportOut> {
    const { spec, specRaw, dryRun, replaceAll } = validate(EventTypeImportIn, input);
    const { eventTypesFromOpenApi } = await import("./catalog/openapi.ts");
    const found = eventTypesFromOpenApi({ spec, specRaw: specRaw || undefined });
    const stored = new Map((await this.core.store.read("loadCatalog", null)).map((record) => [record.name, record]));
    const merged = found.map((type) => {
      const record = stored.get(type.name);
      const kept = record && eventTypeView(record).schemas;
      return kept ? { ...type, schemas: { ...kept, ...type.schemas } } : type;
    });
    const modified = await this.upsertAll(merged, { dryRun: dryRun === true, archiveOthers: replaceAll === true });
    return { data: { modified, to_modify: dryRun ? found : null } };
  }

  async #find(name: string): Promise<EventTypeRecord> {
    const record = await this.core.store.read("findEventType", name);
    if (!record) throw notFound("Event type", name);
    return record;
  }

  async #save(change: EventTypeChange): Promise<EventTypeOut> {
    const [saved] = await this.write("saveEventTypes", [change]);
    return eventTypeView(saved as EventTypeRecord);
  }
}

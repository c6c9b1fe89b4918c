import { invalid } from "../model/errors.ts";
import type { EventTypeRecord } from "../model/records.ts";
import type { EventTypeOut } from "../model/schemas/event-types.ts";
import { SCOPES } from "../model/scopes.ts";
import { compileSchema } from "./catalog/schema.ts";
import type { Core } from "./core.ts";

export type EventTypeDefinition = Pick<
  EventTypeOut,
  "description" | "deprecated" | "schemas" | "groupName" | "featureFlags" | "payloadKind" | "sensitiveFields"
>;

export type EventTypeMap = ReadonlyMap<string, CatalogEntry>;

/** An event type, with each schema compiled on first use. */
export class CatalogEntry {
  readonly definition: EventTypeDefinition;
  /** Oldest first. */
  readonly versions: string[];
  readonly #checks = new Map<string, (value: unknown, loc: string[]) => void>();

  constructor(readonly record: EventTypeRecord) {
    this.definition = JSON.parse(record.definition);
    this.versions = Object.keys(this.definition.schemas ?? {}).sort((a, b) =>
      a.localeCompare(b, "en", { numeric: true }),
    );
  }

  /** Throws a 422 that names the offending field. */
  check(version: string, value: unknown, loc: string[]): void {
    let check = this.#checks.get(version);
    if (!check) {
      check = compileSchema(this.definition.schemas?.[version], loc);
      this.#checks.set(version, check);
    }
    check(value, loc);
  }

  /** The version that a message at `loc` asks for, or else the oldest. Only for a type that has some. */
  versionOf(given: string | number | null | undefined, loc: string[]): string {
    const version = given?.toString() ?? this.versions[0];
    if (version !== undefined && this.versions.includes(version)) return version;
    throw invalid(
      [...loc, "schemaVersion"],
      `"${this.record.name}" has the schema versions ${this.versions.join(", ")}`,
    );
  }
}

/** The cache of the event catalog. */
export class Catalog {
  cached: EventTypeMap | undefined;
  #loading: Promise<EventTypeMap> | undefined;
  /** Outlives a reload, so that only a changed type is compiled again. */
  #entries = new Map<string, CatalogEntry>();

  constructor(private readonly core: Core) {
    core.revisions.onChange((scope) => {
      if (scope !== undefined && scope !== SCOPES.catalog) return;
      this.cached = undefined;
      this.#loading = undefined;
    });
  }

  load(): Promise<EventTypeMap> {
    if (this.#loading) return this.#loading;
    const loading = this.core.store.read("loadCatalog", null).then(
      (records) => {
        const types = new Map(records.map((record) => [record.name, this.entryOf(record)]));
        this.#entries = new Map(types);
        if (this.#loading === loading) this.cached = types;
        return types;
      },
      (error: unknown) => {
        if (this.#loading === loading) this.#loading = undefined;
        throw error;
      },
    );
    this.#loading = loading;
    return loading;
  }

  entryOf(record: EventTypeRecord): CatalogEntry {
    const known = this.#entries.get(record.name);
    if (known?.record.definition === record.definition && known.record.archived === record.archived) return known;
    const entry = new CatalogEntry(record);
    this.#entries.set(record.name, entry);
    return entry;
  }
}

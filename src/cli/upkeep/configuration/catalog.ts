import { validate } from "../../../service/validate.ts";
import { type Api, path } from "../../frame/api.ts";
import { differences } from "./differences.ts";
import { EventType } from "./document.ts";
import { listEventTypes } from "./read.ts";
import type { Report } from "./report.ts";

/** The target's event types during an import. */
export class TargetCatalog {
  readonly #archived = new Set<string>();
  readonly #revived = new Map<string, Promise<unknown>>();

  constructor(
    private readonly api: Api,
    private readonly dryRun: boolean,
  ) {}

  async apply(types: EventType[], report: Report): Promise<void> {
    const stored = new Map((await listEventTypes<EventType>(this.api)).map((type) => [type.name, type]));
    for (const type of types) {
      const subject = `event type ${type.name}`;
      await report.attempt("eventTypes", subject, async () => {
        validate(EventType, type);
        const current = stored.get(type.name);
        const patch = differences(type, current ?? {});
        const fields = Object.keys(patch);
        if (!this.dryRun && fields.length > 0)
          await (current ? this.#patch(type.name, patch) : this.api.post("event-type", type));
        if (type.archived) this.#archived.add(type.name);
        if (!current) report.count("eventTypes", subject, "created");
        else report.count("eventTypes", subject, fields.length > 0 ? "updated" : "unchanged", fields);
      });
    }
  }

  /** An endpoint keeps its subscription to a type that is archived later, but cannot take one up. */
  async revive(names: string[] | null | undefined): Promise<void> {
    for (const name of names?.filter((each) => this.#archived.has(each)) ?? []) {
      if (!this.#revived.has(name)) this.#revived.set(name, this.#patch(name, { archived: false }));
      await this.#revived.get(name);
    }
  }

  /** If this never runs, the next import's `apply` does the same. */
  async archiveRevived(): Promise<void> {
    for (const name of this.#revived.keys()) await this.#patch(name, { archived: true });
  }

  #patch(name: string, body: object): Promise<unknown> {
    return this.api.call("PATCH", path`event-type/${name}`, { body });
  }
}

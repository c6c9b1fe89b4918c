import { validate } from "../../../service/validate.ts";
import { type Api, path, unlessMissing } from "../../frame/api.ts";
import { APPLICATIONS, SOURCES } from "../../frame/routes.ts";
import { TargetCatalog } from "./catalog.ts";
import { differences, update } from "./differences.ts";
import { Application, type Source } from "./document.ts";
import { ALERTS, type Holder, holderOf, listEndpoints } from "./read.ts";
import type { Kind, Report } from "./report.ts";
import { TargetEndpoints, type WantedEndpoint } from "./target-endpoints.ts";

interface Stored {
  id: string;
  updatedAt: string;
}

/** Makes a server hold what is wanted: it creates and updates, and never deletes. */
export class Target {
  readonly catalog: TargetCatalog;
  readonly #endpoints: TargetEndpoints;

  constructor(
    readonly api: Api,
    readonly dryRun: boolean,
  ) {
    this.catalog = new TargetCatalog(api, dryRun);
    this.#endpoints = new TargetEndpoints(api, dryRun, this.catalog);
  }

  application(fields: Omit<Application, "endpoints">, endpoints: WantedEndpoint[], report: Report): Promise<void> {
    return this.#holder("applications", fields, endpoints, report);
  }

  source(fields: Omit<Source, "endpoints">, endpoints: WantedEndpoint[], report: Report): Promise<void> {
    return this.#holder("sources", fields, endpoints, report);
  }

  async alertEndpoints(endpoints: WantedEndpoint[], report: Report): Promise<void> {
    if (endpoints.length > 0)
      await this.#endpoints.apply(ALERTS, await listEndpoints(this.api, ALERTS), endpoints, report);
  }

  async #holder(
    kind: Kind,
    wanted: Omit<Source, "endpoints">,
    endpoints: WantedEndpoint[],
    report: Report,
  ): Promise<void> {
    const { api, dryRun } = this;
    const collection = kind === "sources" ? SOURCES : APPLICATIONS;
    const { id, secret, verifyToken, ...fields } = wanted;
    const holderFor = (stored?: Stored): Holder => holderOf(collection, { ...wanted, id: stored?.id ?? id ?? "new" });
    const { label } = holderFor();
    const find = async (name: string | null | undefined): Promise<Stored | undefined> =>
      name ? api.get<Stored>(collection + path`/${name}`).catch(unlessMissing) : undefined;

    await report.attempt(kind, label, async () => {
      if (kind === "applications") validate(Application, wanted);
      const current = (await find(id)) ?? (await find(wanted.uid));
      if (!current) {
        const created = dryRun ? undefined : await api.post<Stored>(collection, wanted);
        report.count(kind, label, "created");
        if (kind === "sources")
          report.note("action", label, "A new source has a new ingest URL. Give it to the provider");
        return this.#endpoints.apply(holderFor(created), [], endpoints, report);
      }
      const holder = holderFor(current);
      const patch = differences(fields, current);
      const changed = await update(this, holder.route, current, patch, { secret, verifyToken });
      report.count(kind, label, changed.length > 0 ? "updated" : "unchanged", changed);
      if (id && id !== current.id)
        report.note("differs", label, "Its uid was here already, so it keeps the id that it has here");
      if (endpoints.length > 0)
        await this.#endpoints.apply(holder, await listEndpoints(api, holder), endpoints, report);
    });
  }
}

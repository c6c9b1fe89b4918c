import type { EndpointOut } from "../../../model/schemas/endpoints.ts";
import { validate } from "../../../service/validate.ts";
import { type Api, path, unlessMissing } from "../../frame/api.ts";
import { TargetCatalog } from "./catalog.ts";
import { differences } from "./differences.ts";
import { Application, checkEndpoint, type Endpoint, type Source } from "./document.ts";
import {
  ALERTS,
  APPLICATIONS,
  endpointOf,
  type Holder,
  holderOf,
  labelOf,
  listEndpoints,
  readHeaders,
  readSecret,
  SOURCES,
} from "./read.ts";
import type { Kind, Report } from "./report.ts";

/** `hold` is why deliveries would go wrong as things stand. */
export type WantedEndpoint = Endpoint & { hold?: string };

interface Stored {
  id: string;
  uid: string | null;
  updatedAt: string;
}

const MISSING_HEADERS = "Paused, because a header's value is missing. Set the header, then resume the endpoint";
const NEW_SECRET = "No secret was given, so a new one was made. Its receiver needs it";

function lowerCased(headers: Record<string, string> | null | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
}

function findEndpoint(stored: EndpointOut[], { id, uid, url }: Endpoint): EndpointOut | undefined {
  if (id || uid) return stored.find((each) => each.id === id) ?? stored.find((each) => uid && each.uid === uid);
  const bare = (text = ""): string =>
    URL.canParse(text) ? Object.assign(new URL(text), { username: "", password: "" }).href : text;
  return stored.find((each) => each.uid === null && bare(each.url) === bare(url));
}

/** Makes a server hold what is wanted: it creates and updates, and never deletes. */
export class Target {
  readonly catalog: TargetCatalog;

  constructor(
    private readonly api: Api,
    private readonly dryRun: boolean,
  ) {
    this.catalog = new TargetCatalog(api, dryRun);
  }

  application(fields: Omit<Application, "endpoints">, endpoints: WantedEndpoint[], report: Report): Promise<void> {
    return this.#holder("applications", fields, endpoints, report);
  }

  source(fields: Omit<Source, "endpoints">, endpoints: WantedEndpoint[], report: Report): Promise<void> {
    return this.#holder("sources", fields, endpoints, report);
  }

  async alertEndpoints(endpoints: WantedEndpoint[], report: Report): Promise<void> {
    if (endpoints.length > 0) await this.#endpoints(ALERTS, await listEndpoints(this.api, ALERTS), endpoints, report);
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
        return this.#endpoints(holderFor(created), [], endpoints, report);
      }
      const holder = holderFor(current);
      const patch = differences(fields, current);
      const changed = await this.#update(holder, current, patch, { secret, verifyToken });
      report.count(kind, label, changed.length > 0 ? "updated" : "unchanged", changed);
      if (id && id !== current.id)
        report.note("differs", label, "Its uid was here already, so it keeps the id that it has here");
      if (endpoints.length > 0) await this.#endpoints(holder, await listEndpoints(api, holder), endpoints, report);
    });
  }

  /**
   * Returns the fields that changed. `unseen` are values that the API never shows: they are always sent, and the server
   * leaves a record untouched when they are the same.
   */
  async #update({ route }: Holder, current: Stored, patch: object, unseen: object): Promise<string[]> {
    const body = { ...patch, ...differences(unseen, {}) };
    if (this.dryRun || Object.keys(body).length === 0) return Object.keys(patch);
    const { updatedAt } = await this.api.call<Stored>("PATCH", route, { body });
    if (updatedAt === current.updatedAt) return [];
    return Object.keys(Object.keys(patch).length > 0 ? patch : body);
  }

  async #endpoints(holder: Holder, stored: EndpointOut[], wanted: WantedEndpoint[], report: Report): Promise<void> {
    for (const [index, { hold, ...endpoint }] of wanted.entries()) {
      const label = `${holder.label}, endpoint ${labelOf(endpoint, index)}`;
      await report.attempt("endpoints", label, async () => {
        checkEndpoint(endpoint, ["endpoint"]);
        const current = findEndpoint(stored, endpoint);
        const { changed, lacksHeaders, route } = current
          ? await this.#updateEndpoint(endpointOf(holder, current), current, endpoint)
          : await this.#createEndpoint(holder, endpoint);

        // Whoever has changed the endpoint since it was imported has taken it over, and may have resumed it.
        const isUntouched = !current || current.paused || current.updatedAt === current.createdAt;
        const reasons = isUntouched
          ? [hold, lacksHeaders && MISSING_HEADERS].filter((each) => typeof each === "string")
          : [];
        const paused = reasons.length > 0 || endpoint.paused;
        if (paused !== undefined && paused !== (current?.paused ?? false)) {
          if (!this.dryRun) await this.api.post(`${route}/${paused ? "pause" : "resume"}`);
          changed.push("paused");
        }
        for (const reason of reasons) {
          report.note(
            "action",
            reason === MISSING_HEADERS ? `${label}: ${endpoint.withheldHeaders?.join(", ")}` : label,
            reason,
          );
        }
        if (current) return report.count("endpoints", label, changed.length > 0 ? "updated" : "unchanged", changed);
        report.count("endpoints", label, "created");
        if (!endpoint.secret && !hold && endpoint.kind !== "pull") report.note("action", label, NEW_SECRET);
      });
    }
  }

  async #createEndpoint(holder: Holder, { paused: _, withheldHeaders, ...body }: Endpoint): Promise<Applied> {
    const lacksHeaders = withheldHeaders?.some((name) => !(name.toLowerCase() in lowerCased(body.headers))) === true;
    if (this.dryRun) return { changed: [], lacksHeaders, route: "" };
    await this.catalog.revive(body.eventTypes);
    const created = await this.api.post<EndpointOut>(`${holder.route}/endpoint`, body);
    return { changed: [], lacksHeaders, route: endpointOf(holder, created).route };
  }

  async #updateEndpoint(endpoint: Holder, current: EndpointOut, wanted: Endpoint): Promise<Applied> {
    const { api, dryRun } = this;
    const { id: _id, paused: _paused, withheldHeaders, secret, headers, ...fields } = wanted;
    const patch = differences(fields, current);
    if (secret && secret !== (await readSecret(api, endpoint)).secret) patch.secret = secret;
    if (patch.url !== undefined && fields.verified !== undefined) patch.verified = fields.verified;
    if (patch.eventTypes && !dryRun) await this.catalog.revive(fields.eventTypes);
    const { route } = endpoint;
    if (!headers && !withheldHeaders)
      return { changed: await this.#update(endpoint, current, patch, {}), lacksHeaders: false, route };

    const stored = await readHeaders(api, endpoint);
    const [given, visible] = [lowerCased(headers), lowerCased(stored.headers)];
    const hidden = stored.withheldHeaders?.map((name) => name.toLowerCase()) ?? [];
    const kept = withheldHeaders?.map((name) => name.toLowerCase()).filter((name) => !(name in given)) ?? [];
    const present = [...Object.keys(visible), ...hidden];
    const surplus = headers ? present.filter((name) => !(name in given) && !kept.includes(name)) : [];
    const differ =
      surplus.length > 0 || Object.keys(given).some((name) => !hidden.includes(name) && given[name] !== visible[name]);
    const lacksHeaders = kept.some((name) => !present.includes(name));
    if (!kept.some((name) => present.includes(name))) {
      if (differ) patch.headers = headers;
      return {
        changed: await this.#update(endpoint, current, patch, hidden.length > 0 ? { headers } : {}),
        lacksHeaders,
        route,
      };
    }
    // Replacing all headers would drop the ones whose values only the server has.
    const changed = await this.#update(endpoint, current, patch, {});
    if (differ || hidden.some((name) => name in given)) {
      if (!dryRun) await api.call("PATCH", `${route}/headers`, { body: { headers, deleteHeaders: surplus } });
      changed.push("headers");
    }
    return { changed, lacksHeaders, route };
  }
}

interface Applied {
  changed: string[];
  lacksHeaders: boolean;
  route: string;
}

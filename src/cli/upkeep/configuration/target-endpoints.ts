import type { EndpointOut } from "../../../model/schemas/endpoints.ts";
import type { Api } from "../../frame/api.ts";
import type { TargetCatalog } from "./catalog.ts";
import { differences, update } from "./differences.ts";
import { checkEndpoint, type Endpoint } from "./document.ts";
import { endpointOf, type Holder, labelOf, readHeaders, readSecret } from "./read.ts";
import type { Report } from "./report.ts";

/** `hold` is why deliveries would go wrong as things stand. */
export type WantedEndpoint = Endpoint & { hold?: string };

interface Applied {
  changed: string[];
  lacksHeaders: boolean;
  route: string;
}

const MISSING_HEADERS = "Paused, because a header's value is missing. Set the header, then resume the endpoint";
const NEW_SECRET = "No secret was given, so a new one was made. Its receiver needs it";

function lowerCased(headers: Record<string, string> | null | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
}

/** Without the credentials, which answers leave out. */
function bareUrl(text = ""): string {
  return URL.canParse(text) ? Object.assign(new URL(text), { username: "", password: "" }).href : text;
}

/** Finds by id, else by uid, else, with neither, the oldest that has the URL and no uid. */
function finderOf(stored: EndpointOut[]): (wanted: Endpoint) => EndpointOut | undefined {
  const byId = new Map(stored.map((each) => [each.id, each]));
  const byUid = new Map(stored.map((each) => [each.uid, each]));
  const nameless = stored.filter(({ uid }) => uid === null).reverse();
  const byUrl = new Map(nameless.map((each) => [bareUrl(each.url), each]));
  return ({ id, uid, url }) => (id || uid ? (byId.get(id ?? "") ?? byUid.get(uid ?? "")) : byUrl.get(bareUrl(url)));
}

/** Makes an application, a source or the alerts have the endpoints that are wanted. */
export class TargetEndpoints {
  constructor(
    readonly api: Api,
    readonly dryRun: boolean,
    private readonly catalog: TargetCatalog,
  ) {}

  async apply(holder: Holder, stored: EndpointOut[], wanted: WantedEndpoint[], report: Report): Promise<void> {
    const find = finderOf(stored);
    for (const [index, { hold, ...endpoint }] of wanted.entries()) {
      const label = `${holder.label}, endpoint ${labelOf(endpoint, index)}`;
      await report.attempt("endpoints", label, async () => {
        checkEndpoint(endpoint, ["endpoint"]);
        const current = find(endpoint);
        const { changed, lacksHeaders, route } = current
          ? await this.#update(endpointOf(holder, current), current, endpoint)
          : await this.#create(holder, endpoint);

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

  async #create(holder: Holder, { paused: _, withheldHeaders, ...body }: Endpoint): Promise<Applied> {
    const lacksHeaders = withheldHeaders?.some((name) => !(name.toLowerCase() in lowerCased(body.headers))) === true;
    if (this.dryRun) return { changed: [], lacksHeaders, route: "" };
    await this.catalog.revive(body.eventTypes);
    const created = await this.api.post<EndpointOut>(`${holder.route}/endpoint`, body);
    return { changed: [], lacksHeaders, route: endpointOf(holder, created).route };
  }

  async #update(endpoint: Holder, current: EndpointOut, wanted: Endpoint): Promise<Applied> {
    const { api, dryRun } = this;
    const { id: _id, paused: _paused, withheldHeaders, secret, headers, url, ...fields } = wanted;
    const moved = url !== undefined && bareUrl(url) !== bareUrl(current.url);
    const patch = differences({ url: moved ? url : undefined, ...fields }, current);
    const unseen = url === current.url ? {} : { url };
    if (secret && secret !== (await readSecret(api, endpoint)).secret) patch.secret = secret;
    if (moved && fields.verified !== undefined) patch.verified = fields.verified;
    if (patch.eventTypes && !dryRun) await this.catalog.revive(fields.eventTypes);
    const { route } = endpoint;
    if (!headers && !withheldHeaders)
      return { changed: await update(this, route, current, patch, unseen), lacksHeaders: false, route };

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
        changed: await update(this, route, current, patch, hidden.length > 0 ? { ...unseen, headers } : unseen),
        lacksHeaders,
        route,
      };
    }
    // Replacing all headers would drop the ones whose values only the server has.
    const changed = await update(this, route, current, patch, unseen);
    if (differ || hidden.some((name) => name in given)) {
      if (!dryRun) await api.call("PATCH", `${route}/headers`, { body: { headers, deleteHeaders: surplus } });
      changed.push("headers");
    }
    return { changed, lacksHeaders, route };
  }
}

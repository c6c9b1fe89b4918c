import type { ApplicationOut } from "../../../model/schemas/applications.ts";
import type { EndpointOut } from "../../../model/schemas/endpoints.ts";
import type { EventTypeOut } from "../../../model/schemas/event-types.ts";
import { Api, ApiError, type CallOptions } from "../../frame/api.ts";
import type { HttpAnswer } from "../../frame/http.ts";
import { SOURCES } from "../../frame/routes.ts";
import type { Application, EventType } from "./document.ts";
import {
  all,
  endpointOf,
  type Holder,
  labelOf,
  listEndpoints,
  listEventTypes,
  readHeaders,
  readSecret,
} from "./read.ts";
import { isRefusal, type Report } from "./report.ts";
import type { WantedEndpoint } from "./target-endpoints.ts";

/** A rate limit may last a while, and giving up would only move the wait to the next run. */
const PATIENT_WAITS = [100, 400, 1000, 2000, 4000, 8000, 15_000, 30_000, 30_000, 30_000];
/** The open-source server lacks some features of the hosted one. */
const NO_SUCH_ROUTE = new Set([404, 405, 501]);

const HOLDS = {
  privateKey:
    "Paused, because it signs with an Ed25519 key that Svix never shows. Give it a new key, tell its owner, then resume it",
  transformation:
    "Paused, because it has a transformation, which Hookwright does not run. Resume it once its receiver takes the payload as it is",
};

/** Says which of the two servers an error came from. */
export class SvixApi extends Api {
  constructor(url: URL, token: string) {
    super(url, token, PATIENT_WAITS);
  }

  override request(method: string, route: string, options?: CallOptions): Promise<HttpAnswer> {
    return super.request(method, route, options).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      throw new ApiError(`Svix: ${error.message}`, error.status, "Check --from and SVIX_AUTH_TOKEN.");
    });
  }
}

export function applicationOf({ id, uid, name, metadata, throttleRate, rateLimit }: ApplicationOut): Application {
  return { id, uid: uid ?? null, name, metadata, throttleRate: throttleRate || rateLimit || null };
}

/** Reads Svix's configuration as Hookwright is to have it, and notes what cannot come along. */
export class SvixReader {
  constructor(
    private readonly api: Api,
    private readonly timeout: string,
  ) {}

  async eventTypes(report: Report): Promise<EventType[]> {
    return (await listEventTypes<EventTypeOut>(this.api)).map((type) => {
      const { name, description, archived, deprecated, schemas, groupName, featureFlags, featureFlag } = type;
      if (Object.keys(schemas ?? {}).length > 0 && !archived) {
        report.note(
          "differs",
          `event type ${name}`,
          "Hookwright refuses a payload that breaks its event type's schema, with 422",
        );
      }
      return {
        name,
        description,
        archived,
        deprecated,
        schemas,
        groupName,
        featureFlags: featureFlags ?? (featureFlag ? [featureFlag] : null),
      };
    });
  }

  /** An endpoint whose secret or headers cannot be read is left out: it would be sent what its receiver refuses. */
  async endpoints(holder: Holder, ofCustomer: boolean, report: Report): Promise<WantedEndpoint[]> {
    const listing = listEndpoints<EndpointOut>(this.api, holder);
    const stored = ofCustomer ? await listing : await this.#optional(listing, holder.label, "endpoints", report);
    const wanted: WantedEndpoint[] = [];
    for (const each of stored ?? []) {
      const endpoint = endpointOf(holder, each);
      await report.attempt("endpoints", endpoint.label, async () => {
        wanted.push(await this.#endpoint(endpoint, each, ofCustomer, report));
      });
    }
    return wanted;
  }

  async noteExtras({ route, label }: Holder, report: Report): Promise<void> {
    const extras = {
      destination:
        "Destinations are not copied. A polling one can be made again as a pull endpoint; other kinds are not supported",
      integration: "Integrations are not supported, and their keys stop working",
    };
    for (const [noun, message] of Object.entries(extras)) {
      const found = await this.#optional(
        all(this.api.list<{ id: string }>(`${route}/${noun}`)),
        label,
        `${noun}s`,
        report,
      );
      for (const item of found ?? []) report.note("action", `${label}, ${noun} ${labelOf(item)}`, message);
    }
  }

  async noteSources(report: Report): Promise<void> {
    const message =
      "Svix never shows an ingest source's secret. Make the source again, and give its new URL to the provider";
    const sources = await this.#optional(all(this.api.list<{ id: string }>(SOURCES)), "", "ingest sources", report);
    for (const source of sources ?? []) report.note("action", `source ${labelOf(source)}`, message);
  }

  async #endpoint(endpoint: Holder, stored: EndpointOut, ofCustomer: boolean, report: Report): Promise<WantedEndpoint> {
    const { api } = this;
    const { secret } = await readSecret(api, endpoint);
    const headers = await readHeaders(api, endpoint);
    const transformation = ofCustomer
      ? await this.#optional(
          api.get<{ enabled?: boolean; code?: string | null }>(`${endpoint.route}/transformation`),
          endpoint.label,
          "transformation",
          report,
        )
      : undefined;
    const isTransformed = transformation?.enabled && transformation.code;
    if (/^http:/i.test(stored.url)) {
      report.note(
        "differs",
        endpoint.label,
        "A plain http:// URL needs HOOKWRIGHT_ALLOW_HTTP, or a network that is allowed",
      );
    }
    return {
      id: stored.id,
      uid: stored.uid ?? null,
      url: stored.url,
      description: stored.description,
      metadata: stored.metadata,
      disabled: stored.disabled ?? false,
      eventTypes: stored.eventTypes ?? stored.filterTypes ?? null,
      channels: stored.channels ?? null,
      throttleRate: stored.throttleRate || stored.rateLimit || null,
      secret,
      ...headers,
      // A white-labelled account sends the same signature as webhook-*, and the API does not say which it is.
      signatureSchemes: secret ? ["svix", "standard-webhooks"] : undefined,
      timeout: this.timeout,
      customerOwned: ofCustomer,
      verified: true,
      hold: secret === undefined ? HOLDS.privateKey : isTransformed ? HOLDS.transformation : undefined,
    };
  }

  async #optional<T>(reading: Promise<T>, subject: string, what: string, report: Report): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (error instanceof ApiError && NO_SUCH_ROUTE.has(error.status)) return undefined;
      if (!isRefusal(error)) throw error;
      report.note("action", subject, `Could not read the ${what}, so look for yourself (${error.message})`);
      return undefined;
    }
  }
}

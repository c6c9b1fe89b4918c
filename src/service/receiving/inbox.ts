import type { AppRoute } from "../../delivery/endpoint-route.ts";
import { type Claim, claimPrefix, idClaim } from "../../model/claims.ts";
import { notFound, tooLarge } from "../../model/errors.ts";
import { isContentType, type MessageDetails } from "../../model/records.ts";
import type { InboundEvent } from "../../signing/inbound.ts";
import { JSON_TYPE } from "../../signing/payload.ts";
import type { Core } from "../core.ts";
import { type Draft, Intake } from "../intake.ts";
import { Unattended } from "../unattended.ts";
import type { EventFacts } from "./event-checks.ts";

export type CheckedEvent = InboundEvent & EventFacts;

const MOST_EVENTS = 10_000;

/** Undefined for plain JSON, which is what a message without a content type is. */
function contentTypeOf({ contentType, body }: InboundEvent): string | undefined {
  if (contentType === JSON_TYPE) return undefined;
  if (contentType && isContentType(contentType)) return contentType;
  return /^\s*[[{]/.test(body.toString("latin1", 0, 64)) ? undefined : "application/octet-stream";
}

/** Turns a source's events into its messages, each id once. */
export class Inbox {
  readonly #intake: Intake;

  constructor(private readonly core: Core) {
    this.#intake = core.one(Intake);
  }

  /** Resolves, once they are on disk, to the number of events that were no duplicates. */
  async store(source: AppRoute, events: CheckedEvent[], details: MessageDetails | undefined): Promise<number> {
    if (events.length > MOST_EVENTS) throw tooLarge(`A batch may hold ${MOST_EVENTS} events`);
    const appKey = source.record.key;
    const claimsOf = ({ providerId, claims = [] }: Draft): Claim[] =>
      providerId ? [idClaim("providerId", providerId, appKey), ...claims] : claims;
    let drafts = events.map((event) => this.#draftOf(appKey, event, details));
    if (drafts.length > 1) {
      const seen = new Set<string>();
      drafts = drafts.filter((draft) => claimsOf(draft).every(({ name }) => !seen.has(name) && seen.add(name)));
    }
    const request = { app: () => (source.stale ? this.#reload(source) : source), drafts: () => drafts };
    while (drafts.length > 0) {
      const result = await this.#intake.accept(request);
      if (result.kind === "committed") break;
      drafts = drafts.filter((draft) => !claimsOf(draft).some(({ name }) => result.claims.has(name)));
    }
    if (drafts.length > 0) this.core.one(Unattended).check();
    return drafts.length;
  }

  async #reload({ record }: AppRoute): Promise<AppRoute> {
    const source = await this.core.routes.byKey(record.key);
    if (!source) throw notFound("Source", record.uid ?? record.id);
    return source;
  }

  #draftOf(appKey: number, event: CheckedEvent, shared: MessageDetails | undefined): Draft {
    const { clock, settings } = this.core;
    const { id, type, body, resourceId, details, oneTimeToken } = event;
    const contentType = contentTypeOf(event);
    const draft: Draft = { eventType: type, providerId: id, resourceId, body };
    if (shared || details || contentType) draft.details = { ...shared, ...details, contentType };
    if (oneTimeToken) {
      const name = claimPrefix("oneTimeToken", oneTimeToken) + appKey;
      draft.claims = [{ name, expiresAt: Math.floor(clock.now()) + settings.retention }];
    }
    return draft;
  }
}

import type { AppRoute } from "../../delivery/endpoint-route.ts";
import { HookwrightError, notFound } from "../../model/errors.ts";
import type { Reply, RequestHeaders } from "../../model/http.ts";
import { sameSignature } from "../../signing/hmac.ts";
import type { Inbound, InboundEvent, PreparedSource } from "../../signing/inbound.ts";
import { VerificationError } from "../../signing/verification-error.ts";
import { traceOfAccept } from "../../telemetry/tracing.ts";
import type { Core } from "../core.ts";
import { edit } from "../edit.ts";
import { compileChecks, type EventCheck } from "./event-checks.ts";
import { type CheckedEvent, Inbox } from "./inbox.ts";
import { openSource, prepare, type SourceSecrets } from "./source-config.ts";
import { DUPLICATE, SourceCounts } from "./source-counts.ts";

/** A request whose body has not been read yet. */
export interface Arrival {
  /** The source's id or uid. */
  source: string;
  token: string;
  /** False in the library, where a signed provider needs no token. */
  needsToken: boolean;
  method: string;
  /** The whole URL that the provider called. */
  url: string;
  headers: RequestHeaders;
  /** Rejects when the body is too large. Called at most once. */
  readBody(): Promise<Buffer>;
}

/** A source, ready for the hot path. */
interface Door {
  verifier: PreparedSource;
  check: EventCheck | undefined;
  secrets: SourceSecrets;
}

/** Refusals that a change on another node, not yet heard of here, may have made wrong. */
const DEPENDS_ON_SECRETS = new Set(["wrong_token", "no_matching_signature"]);

function refusalOf(error: unknown): unknown {
  return error instanceof VerificationError ? new HookwrightError(error.status, error.reason, error.message) : error;
}

/** Takes providers' requests, for the gateway and the library alike: verify, check, store, and only then answer. */
export class Reception {
  readonly #doors = new WeakMap<AppRoute, Door>();
  readonly #inbox: Inbox;
  readonly #counts: SourceCounts;

  constructor(private readonly core: Core) {
    this.#inbox = core.one(Inbox);
    this.#counts = core.one(SourceCounts);
  }

  /** Throws a `HookwrightError` with the status to answer. */
  async receive(arrival: Arrival): Promise<Reply> {
    const { revisions, routes, clock } = this.core;
    const { method, url, headers } = arrival;
    let body: Buffer | undefined;
    if (!revisions.isFresh()) await revisions.refresh();
    for (let isLastTry = false; ; isLastTry = true) {
      const source = routes.cached("source", arrival.source) ?? (await routes.byName("source", arrival.source));
      if (!source) throw notFound("Source", arrival.source);
      try {
        const door = this.#doorOf(source);
        if (arrival.needsToken || door.verifier.isUnsigned) this.#checkToken(door, arrival.token);
        body ??= await arrival.readBody();
        const inbound = door.verifier.receive({ method, url, headers, body }, clock.now());
        // It comes unsigned, and is to become the secret.
        if (inbound.kind === "handshake" && inbound.verificationToken) this.#checkToken(door, arrival.token);
        return await this.#take(source, inbound, headers);
      } catch (error) {
        const refusal = refusalOf(error);
        if (!(refusal instanceof HookwrightError) || refusal.status === 503) throw refusal;
        if (!isLastTry && DEPENDS_ON_SECRETS.has(refusal.code)) {
          await revisions.refresh();
          if (source.stale) continue;
        }
        this.#counts.reject(source.record, refusal, headers);
        throw refusal;
      }
    }
  }

  /** The events that meet the source's envelope and schemas, and the refusal of the first that does not. */
  check(source: AppRoute, events: InboundEvent[]): { valid: CheckedEvent[]; refusal?: HookwrightError } {
    const { check } = this.#doorOf(source);
    if (!check) return { valid: events };
    let refusal: HookwrightError | undefined;
    const valid = events.flatMap((event) => {
      try {
        return [{ ...event, ...check(event) }];
      } catch (error) {
        if (!(error instanceof HookwrightError)) throw error;
        refusal ??= new HookwrightError(400, "invalid_schema", error.message);
        return [];
      }
    });
    return { valid, refusal };
  }

  async #take(source: AppRoute, inbound: Inbound, headers: RequestHeaders): Promise<Reply> {
    if (inbound.kind === "handshake") {
      if (inbound.verificationToken) await this.#saveVerificationToken(source, inbound.verificationToken);
      return inbound.reply;
    }
    // One bad event of a batch does not cost its neighbours their place.
    const { valid, refusal } = this.check(source, inbound.events);
    const trace = traceOfAccept(headers.traceparent as string | undefined);
    const stored = await this.#inbox.store(source, valid, trace === undefined ? undefined : { trace });
    if (stored < valid.length) this.#counts.count(source.record, DUPLICATE, valid.length - stored);
    if (refusal) throw refusal;
    return inbound.reply;
  }

  /** It is sent once, so it is on disk before the answer. A source that has its secret takes none. */
  #saveVerificationToken({ record }: AppRoute, verificationToken: string): Promise<void> {
    const { revisions, routes, cipher } = this.core;
    return edit(async () => {
      await revisions.refresh();
      const before = (await routes.byKey(record.key))?.record;
      if (!before) throw notFound("Source", record.uid ?? record.id);
      const { secrets } = openSource(cipher, before);
      if (secrets.secret !== undefined) return;
      const fields = { secrets: cipher.seal({ ...secrets, verificationToken }) };
      await revisions.write("updateSource", { before, fields });
    });
  }

  #checkToken({ secrets }: Door, given: string): void {
    for (const { token, expiresAt } of secrets.tokens) {
      // All tokens have one length, so that is no secret.
      if (sameSignature(given, token) && (expiresAt === undefined || expiresAt > this.core.clock.now())) return;
    }
    throw new HookwrightError(401, "wrong_token", "The URL does not end in this source's token, or it was rotated");
  }

  #doorOf(source: AppRoute): Door {
    let door = this.#doors.get(source);
    if (!door) {
      const stored = openSource(this.core.cipher, source.record);
      door = { verifier: prepare(stored), check: compileChecks(stored.config), secrets: stored.secrets };
      this.#doors.set(source, door);
    }
    return door;
  }
}

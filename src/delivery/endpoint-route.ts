import type { HttpClient, Target } from "../egress/client.ts";
import type { Cipher } from "../model/cipher.ts";
import {
  type ApplicationRecord,
  configOf,
  type EndpointConfig,
  type EndpointRecord,
  type EndpointSecrets,
  isExclusive,
  type MessageRecord,
} from "../model/records.ts";
import { compileSelection, type Selection } from "../model/selection.ts";
import type { Settings } from "../model/settings.ts";
import { createSigner, type Signer } from "../signing/outgoing.ts";
import { echoMasker } from "./echoes.ts";
import { waitsOf } from "./retry.ts";

export interface RouteParts {
  settings: Settings;
  cipher: Cipher;
  client: HttpClient;
}

/** An application with its endpoints, as cached. */
export interface AppRoute {
  record: ApplicationRecord;
  endpoints: EndpointRoute[];
  /** It changed, or left the cache, and must be loaded again before further use. */
  stale: boolean;
}

export interface Sender {
  target: Target;
  signer: Signer;
  /** Name, value, name, value. */
  headers: string[];
  /** Apply it to a receiver's answer before that is stored or shown. */
  maskEchoes(answer: Uint8Array): Uint8Array;
}

const USER_AGENT = "Hookwright-Webhooks";

/** An endpoint with its rules worked out, ready for the hot path. */
export class EndpointRoute {
  readonly config: EndpointConfig;
  readonly waits: readonly number[];
  readonly timeout: number;
  readonly rate: number | undefined;
  readonly exclusive: boolean;
  readonly #selects: Selection;
  #sender: Sender | undefined;

  constructor(
    readonly record: EndpointRecord,
    readonly app: AppRoute,
    private readonly parts: RouteParts,
  ) {
    const config = configOf(record);
    this.config = config;
    this.waits = waitsOf(config.retrySchedule ?? parts.settings.retrySchedule);
    this.timeout = config.timeout ?? parts.settings.requestTimeout;
    this.rate = config.throttleRate ?? app.record.throttleRate ?? undefined;
    this.exclusive = isExclusive(record, config, app.record);
    this.#selects = compileSelection(config);
  }

  /** Whether attempts may be made now. */
  get active(): boolean {
    const { disabledReason, paused, unverified } = this.record;
    return disabledReason === null && !paused && !unverified;
  }

  wants(message: Pick<MessageRecord, "eventType" | "channels">, payload?: () => unknown): boolean {
    return this.record.disabledReason === null && this.#selects(message, payload);
  }

  get sender(): Sender {
    this.#sender ??= this.#prepare();
    return this.#sender;
  }

  #prepare(): Sender {
    const { cipher, client, settings } = this.parts;
    const secrets = cipher.open<EndpointSecrets>(this.record.secrets);
    const { keys, headers: custom, credentials } = secrets;
    const schemes = this.config.signatureSchemes ?? settings.signatureSchemes;
    const headers = ["user-agent", USER_AGENT, ...Object.entries(custom).flat()];
    if (credentials !== undefined && !Object.keys(custom).some((name) => name.toLowerCase() === "authorization")) {
      headers.push("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
    }
    return {
      target: client.target(this.record.url, this.config.customerOwned ? "customer" : "operator"),
      signer: createSigner({ endpointId: this.record.id, schemes, keys }),
      headers,
      maskEchoes: echoMasker(secrets),
    };
  }
}

import { LRUCache } from "lru-cache";
import type { TokenRecord } from "../model/access.ts";
import { unauthenticated } from "../model/errors.ts";
import { SCOPES } from "../model/scopes.ts";
import type { Core } from "./core.ts";
import { Guesses } from "./guesses.ts";
import { ADMIN, hashToken } from "./token-issue.ts";

/** The id of the token that the `token` setting holds. */
export const CONFIGURED = "HOOKWRIGHT_TOKEN";

/** Turns a bearer token into its record. Only hashes are compared, so timing tells nothing of a token. */
export class Authenticator {
  readonly #known = new LRUCache<string, TokenRecord>({
    max: 10_000,
    dispose: ({ appKey }, digest) => {
      const digests = this.#knownByApp.get(appKey);
      if (digests?.delete(digest) && digests.size === 0) this.#knownByApp.delete(appKey);
    },
  });
  readonly #knownByApp = new Map<number | null, Set<string>>();
  readonly #configured: TokenRecord | undefined;
  readonly #guesses: Guesses;
  #revocations = 0;
  #appChanges = 0;

  constructor(private readonly core: Core) {
    const { token } = core.settings;
    this.#guesses = new Guesses(core.clock);
    this.#configured =
      token === undefined
        ? undefined
        : { ...ADMIN, id: CONFIGURED, name: CONFIGURED, hash: hashToken(token), createdAt: 0 };
    core.revisions.onChange((scope) => {
      if (scope === undefined || scope === SCOPES.tokens) {
        this.#revocations++;
        this.#known.clear();
        return;
      }
      // The change may have been the application's deletion.
      this.#appChanges++;
      for (const digest of this.#knownByApp.get(scope) ?? []) this.#known.delete(digest);
    });
  }

  /** Synchronous when it can be, since it runs for every request. Throws a 401, or a 429 after many of them. */
  authenticate(token: string, client: { readonly ip: string }): TokenRecord | Promise<TokenRecord> {
    const digest = hashToken(token);
    const known = this.#cached(digest);
    return known ? this.#unexpired(known) : this.#lookUp(digest, client.ip);
  }

  /** Undefined unless a token with this hash is valid. */
  async find(digest: string): Promise<TokenRecord | undefined> {
    const record = this.#cached(digest) ?? (await this.#load(digest));
    return record && !this.#expired(record) ? record : undefined;
  }

  #cached(digest: string): TokenRecord | undefined {
    if (digest === this.#configured?.hash) return this.#configured;
    return this.core.revisions.isFresh() ? this.#known.get(digest) : undefined;
  }

  async #lookUp(digest: string, address: string): Promise<TokenRecord> {
    const record = await this.#load(digest, address);
    if (!record) throw this.#guesses.refuse(address, digest);
    return this.#unexpired(record);
  }

  async #load(digest: string, address?: string): Promise<TokenRecord | undefined> {
    const { revisions, store } = this.core;
    if (!revisions.isFresh()) await revisions.refresh();
    const known = this.#known.get(digest);
    if (known) return known;
    const [revocations, appChanges] = [this.#revocations, this.#appChanges];
    const read = (): Promise<TokenRecord | undefined> => store.read("findToken", digest);
    const record = await (address === undefined ? read() : this.#guesses.inTurn(address, read));
    if (record && revocations === this.#revocations && (record.appKey === null || appChanges === this.#appChanges)) {
      this.#known.set(digest, record);
      this.#knownByApp.set(record.appKey, (this.#knownByApp.get(record.appKey) ?? new Set<string>()).add(digest));
    }
    return record;
  }

  #expired({ expiresAt }: TokenRecord): boolean {
    return expiresAt !== null && expiresAt <= this.core.clock.now();
  }

  #unexpired(record: TokenRecord): TokenRecord {
    if (this.#expired(record)) throw unauthenticated("The token has expired");
    return record;
  }
}

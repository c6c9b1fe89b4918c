import { hash, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { TokenRecord } from "../model/access.ts";
import { unauthenticated } from "../model/errors.ts";
import { SCOPES } from "../model/scopes.ts";
import type { Core } from "./core.ts";

const ADMIN = { role: "admin", appKey: null, capabilities: null, sessionId: null, expiresAt: null } as const;

export function hashToken(token: string): string {
  return hash("sha256", token, "base64url");
}

export function generateToken(prefix: string): string {
  return prefix + randomBytes(24).toString("base64url");
}

/** Turns a bearer token into its record. Only hashes are compared, so timing tells nothing of a token. */
export class Authenticator {
  readonly #known = new LRUCache<string, TokenRecord>({ max: 10_000 });
  readonly #configured: TokenRecord | undefined;
  #revocations = 0;

  constructor(private readonly core: Core) {
    const { token } = core.settings;
    const name = "HOOKWRIGHT_TOKEN";
    this.#configured =
      token === undefined ? undefined : { ...ADMIN, id: name, name, hash: hashToken(token), createdAt: 0 };
    core.revisions.onChange((scope) => {
      if (scope !== undefined && scope !== SCOPES.tokens) return;
      this.#revocations++;
      this.#known.clear();
    });
  }

  /** Synchronous when it can be, since it runs for every request. Throws a 401. */
  authenticate(token: string): TokenRecord | Promise<TokenRecord> {
    return this.byHash(hashToken(token));
  }

  byHash(digest: string): TokenRecord | Promise<TokenRecord> {
    if (digest === this.#configured?.hash) return this.#configured;
    const known = this.core.revisions.isFresh() && this.#known.get(digest);
    return known ? this.#unexpired(known) : this.#load(digest);
  }

  /** Makes the admin token of a new installation. Undefined when there is one already. */
  async createFirstToken(): Promise<string | undefined> {
    if (this.#configured) return undefined;
    const { store, clock } = this.core;
    const token = generateToken("hw_");
    const record = {
      ...ADMIN,
      id: "tok_first",
      name: "First admin token",
      hash: hashToken(token),
      createdAt: clock.now(),
    };
    return (await store.write("createFirstToken", record)).result ? token : undefined;
  }

  async #load(digest: string): Promise<TokenRecord> {
    const { revisions, store } = this.core;
    if (!revisions.isFresh()) await revisions.refresh();
    const revocations = this.#revocations;
    const record = this.#known.get(digest) ?? (await store.read("findToken", digest));
    if (!record) throw unauthenticated("Invalid token");
    if (revocations === this.#revocations) this.#known.set(digest, record);
    return this.#unexpired(record);
  }

  #unexpired(record: TokenRecord): TokenRecord {
    if (record.expiresAt !== null && record.expiresAt <= this.core.clock.now())
      throw unauthenticated("The token has expired");
    return record;
  }
}

import { type Identity, maskingOf, PERMISSIONS, permits } from "../model/access.ts";
import { formatDate } from "../model/dates.ts";
import { forbidden } from "../model/errors.ts";
import type { SessionOut } from "../model/schemas/access.ts";
import { publicUrlOf } from "../model/settings.ts";
import { HOUR } from "../model/units.ts";
import { VERSION } from "../model/version.ts";
import { Authenticator, CONFIGURED } from "./authenticator.ts";
import { appByKey } from "./binding.ts";
import { Branding } from "./branding.ts";
import type { Core } from "./core.ts";
import { Guesses } from "./guesses.ts";
import { generateToken, hashToken } from "./token-issue.ts";
import { boundView } from "./views.ts";

export const SESSION_LIFETIME = 12 * HOUR;

/** Dashboard sessions. Each request reads its session from the database, so a sign-out holds on every node at once. */
export class Sessions {
  readonly #guesses: Guesses;

  constructor(private readonly core: Core) {
    this.#guesses = new Guesses(core.clock);
  }

  async signIn(token: string, address: string): Promise<{ secret: string; identity: Identity }> {
    const { cipher, clock, store } = this.core;
    const digest = hashToken(token.trim());
    const record = await this.#guesses.inTurn(address, () => this.core.one(Authenticator).find(digest));
    // Only the token that a person chose can be guessed, so only that one is held back. A bearer token never is:
    // a stranger behind the same proxy could stop all sending.
    if (!record || (record.id === CONFIGURED && this.#guesses.exhausted(address)))
      throw this.#guesses.refuse(address, digest);
    if (record.role !== "admin" && record.role !== "support")
      throw forbidden(`The dashboard takes an admin or support token, and this is a ${record.role} token`);
    const secret = generateToken("");
    const expiresAt = clock.now() + SESSION_LIFETIME;
    await store.write("createSession", { hash: hashToken(secret), token: cipher.seal(digest), expiresAt });
    return { secret, identity: { ...record, byCookie: true } };
  }

  /** Undefined once the session, or the token that began it, has ended. */
  async resume(secret: string): Promise<Identity | undefined> {
    const { clock, store } = this.core;
    const session = await store.read("findSession", hashToken(secret));
    const digest = session && session.expiresAt > clock.now() && this.#open(session.token);
    const record = digest && (await this.core.one(Authenticator).find(digest));
    return record ? { ...record, byCookie: true } : undefined;
  }

  async signOut(secret: string): Promise<void> {
    await this.core.store.write("endSession", hashToken(secret));
  }

  async describe(identity: Identity): Promise<SessionOut> {
    const { core } = this;
    return {
      tokenId: identity.id,
      name: identity.name,
      role: identity.role,
      permissions: PERMISSIONS.filter((permission) => permits(identity, permission)),
      masking: maskingOf(identity),
      application: boundView(await appByKey(core, identity.appKey)),
      expiresAt: formatDate(identity.expiresAt),
      version: VERSION,
      publicUrl: publicUrlOf(core.settings),
      brand: core.one(Branding).brand,
    };
  }

  #open(sealed: string): string | undefined {
    try {
      return this.core.cipher.open<string>(sealed);
    } catch {
      // The encryption key has been changed since, which ends every session.
      return undefined;
    }
  }
}

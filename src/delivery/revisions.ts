import type { Claim } from "../model/claims.ts";
import type { Clock } from "../model/clock.ts";
import { FreshAnswer } from "../model/fresh.ts";
import type { Changes } from "../store/operations/installation.ts";
import type { Args, Result, Store, WriteName, Written } from "../store/store.ts";

/** Undefined stands for every scope. */
type Forget = (scope: number | undefined) => void;

const REFRESH_AFTER = 400;
const TRUST_FOR = 900;

/** Keeps this process's caches in step with the database: at once for its own changes, within a second for others'. */
export class Revisions {
  /** Whatever is cached is right as of this revision. */
  current = 0;
  readonly #listeners: Forget[] = [];
  #checkedAt = Number.NEGATIVE_INFINITY;
  readonly #changes = new FreshAnswer(() => this.#ask());

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  onChange(forget: Forget): void {
    this.#listeners.push(forget);
  }

  /** Every write that can change what is cached goes through here. */
  async write<Name extends WriteName>(name: Name, args: Args<Name>, once?: Claim): Promise<Written<Result<Name>>> {
    const written = await this.store.write(name, args, once);
    for (const scope of written.revised) this.#forget(scope);
    return written;
  }

  /** `askedAt` is when the question went out, on the `elapsed` clock. */
  apply({ revision, scopes }: Changes, askedAt: number): void {
    this.#checkedAt = Math.max(this.#checkedAt, askedAt);
    if (revision <= this.current) return;
    this.current = revision;
    for (const scope of scopes ?? [undefined]) this.#forget(scope);
  }

  /** False when the caches must not be used before a `refresh`. Under steady use it stays true without a wait. */
  isFresh(): boolean {
    const age = this.clock.elapsed() - this.#checkedAt;
    if (age > TRUST_FOR) return false;
    // A failure here comes up again, for someone to hear, once the caches are too old.
    if (age > REFRESH_AFTER && !this.#changes.busy) this.refresh().catch(() => {});
    return true;
  }

  /** Learns of every change that returned before this call. */
  refresh(): Promise<void> {
    return this.#changes.get();
  }

  async #ask(): Promise<void> {
    const askedAt = this.clock.elapsed();
    this.apply(await this.store.read("changesSince", this.current), askedAt);
  }

  #forget(scope: number | undefined): void {
    for (const forget of this.#listeners) forget(scope);
  }
}

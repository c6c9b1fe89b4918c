import { randomUUID } from "node:crypto";
import type { Clock } from "../model/clock.ts";
import { Loop } from "../model/loop.ts";
import { SECOND } from "../model/units.ts";
import type { Store } from "../store/store.ts";
import type { Log } from "../telemetry/log.ts";

const HEARTBEAT = SECOND;
/** After this much silence, by the database's clock, the other nodes take a node's work. */
export const SILENCE = 8 * SECOND;
/** A node sends only this long after the last heartbeat that went through, so it stops before anyone takes over. */
const TRUST = 6 * SECOND;

export interface MembershipHooks {
  /** Writes down what the old epoch achieved, before its deliveries are released. */
  beforeRejoin(): Promise<void>;
  /** There may be work to do that there was not a moment ago. */
  onNews(): void;
}

/** This node's place among the nodes: an owner, which is one epoch of its life, kept alive by heartbeats. */
export class Membership {
  /** 0 between epochs. */
  owner = 0;
  #previous = 0;
  #trustedUntil = 0;
  readonly #leases = new Map<string, number>();
  readonly #loop: Loop;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly hooks: MembershipHooks,
  ) {
    this.#loop = new Loop(
      clock,
      () => this.#step(),
      (error) => log.warn({ err: error }, "heartbeat failed"),
      true,
    );
  }

  get maySend(): boolean {
    return this.owner !== 0 && this.clock.elapsed() < this.#trustedUntil;
  }

  async start(): Promise<void> {
    this.#loop.start(await this.#step());
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    const owner = this.owner || this.#previous;
    this.owner = 0;
    if (owner !== 0) await this.store.write("leaveNodes", owner);
  }

  /** Ends that epoch, because the database may hold rows in its name that this node does not know of. */
  lose(owner: number): void {
    if (owner === 0 || owner !== this.owner) return;
    this.log.warn({ owner }, "lease lost; starting a new epoch");
    this.#previous = owner;
    this.owner = 0;
    this.#loop.wake();
  }

  hasLease(name: string): boolean {
    return this.maySend && this.#leases.get(name) === this.owner;
  }

  /** Whether this is the one node to do the named work. A lease, once taken, lasts until the node leaves or falls silent. */
  async holds(name: string): Promise<boolean> {
    const { owner } = this;
    if (!this.maySend) return false;
    if (this.hasLease(name)) return true;
    const { result: taken } = await this.store.write("takeLease", { name, owner });
    if (taken) this.#leases.set(name, owner);
    return taken;
  }

  async #step(): Promise<number> {
    if (this.owner === 0) await this.hooks.beforeRejoin();
    const { owner } = this;
    const sentAt = this.clock.elapsed();
    let retired = 0;
    if (owner === 0) {
      const epoch = { presence: `node-${randomUUID()}`, previous: this.#previous, silence: SILENCE };
      this.owner = (await this.store.write("joinNodes", epoch)).result;
    } else {
      const { result } = await this.store.write("heartbeat", { owner, silence: SILENCE });
      if (!result.alive) this.lose(owner);
      retired = result.retired;
    }
    // Asked after the wait, since trust may have run out during it.
    const wasSending = this.maySend;
    this.#trustedUntil = sentAt + TRUST;
    if (retired > 0) this.log.warn({ nodes: retired }, "took over from silent nodes");
    if (retired > 0 || !wasSending || this.owner !== owner) this.hooks.onNews();
    return HEARTBEAT;
  }
}

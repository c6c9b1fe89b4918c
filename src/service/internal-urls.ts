import { LRUCache } from "lru-cache";
import { destinationOf } from "../egress/url.ts";
import { MINUTE } from "../model/units.ts";
import type { Core } from "./core.ts";

/** Tells the URLs that only the operator may send to from those that a customer could have entered. */
export class InternalUrls {
  readonly #verdicts = new LRUCache<string, { until: number; internal: Promise<boolean> }>({ max: 1000 });

  constructor(private readonly core: Core) {}

  /** A name that does not resolve now may have been internal when it did, so it counts as such. */
  async has(url: string): Promise<boolean> {
    const { clock, guard, settings } = this.core;
    if (!settings.allowNetworks?.length) return false;
    const parsed = new URL(url);
    let verdict = this.#verdicts.get(parsed.origin);
    if (!verdict || verdict.until <= clock.elapsed()) {
      const internal = guard.addresses(destinationOf(parsed), "customer").then(
        () => false,
        () => true,
      );
      verdict = { until: clock.elapsed() + MINUTE, internal };
      this.#verdicts.set(parsed.origin, verdict);
    }
    return verdict.internal;
  }
}

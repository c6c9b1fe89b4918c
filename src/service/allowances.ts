import { HookwrightError } from "../model/errors.ts";
import type { EndpointRecord } from "../model/records.ts";
import { MINUTE, SECOND } from "../model/units.ts";
import type { Core } from "./core.ts";

/** The application's limit holds however its endpoints are changed or made anew. */
const RATES = {
  challenges: {
    label: "challenges and codes",
    endpoint: { burst: 10, interval: MINUTE },
    app: { burst: 50, interval: 10 * SECOND },
  },
  examples: {
    label: "test events",
    endpoint: { burst: 20, interval: 5 * SECOND },
    app: { burst: 100, interval: SECOND },
  },
};

type Use = keyof typeof RATES;

export class RateLimited extends HookwrightError {
  /** In seconds. */
  readonly retryAfter: number;

  constructor(what: string, wait: number) {
    const seconds = Math.ceil(wait / SECOND);
    super(429, "too_many_requests", `Too many ${what} for this endpoint or application: try again in ${seconds} s`);
    this.retryAfter = seconds;
  }
}

/** Takes one from the endpoint's allowance and its application's. Returns 0, or else how long to wait for one. */
export async function trySpend({ store }: Core, what: Use, { key, appKey }: EndpointRecord): Promise<number> {
  const { result: wait } = await store.write("spendAllowances", [
    { name: `${what} app ${appKey}`, ...RATES[what].app },
    { name: `${what} endpoint ${key}`, ...RATES[what].endpoint },
  ]);
  return wait;
}

export async function spend(core: Core, what: Use, endpoint: EndpointRecord): Promise<void> {
  const wait = await trySpend(core, what, endpoint);
  if (wait > 0) throw new RateLimited(RATES[what].label, wait);
}

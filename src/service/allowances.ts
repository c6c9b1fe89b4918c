import { HookwrightError } from "../model/errors.ts";
import type { EndpointRecord } from "../model/records.ts";
import { MINUTE, SECOND } from "../model/units.ts";
import type { Allowance } from "../store/operations/ownership.ts";

/** The application's limit holds however its endpoints are changed or made anew. */
const RATES = {
  challenges: { endpoint: { burst: 10, interval: MINUTE }, app: { burst: 50, interval: 10 * SECOND } },
  examples: { endpoint: { burst: 20, interval: 5 * SECOND }, app: { burst: 100, interval: SECOND } },
};

export function allowancesFor(what: keyof typeof RATES, { key, appKey }: EndpointRecord): Allowance[] {
  return [
    { name: `${what} app ${appKey}`, ...RATES[what].app },
    { name: `${what} endpoint ${key}`, ...RATES[what].endpoint },
  ];
}

export class RateLimited extends HookwrightError {
  /** In seconds. */
  readonly retryAfter: number;

  constructor(what: string, wait: number) {
    const seconds = Math.ceil(wait / SECOND);
    super(429, "too_many_requests", `Too many ${what} for this endpoint or application: try again in ${seconds} s`);
    this.retryAfter = seconds;
  }
}

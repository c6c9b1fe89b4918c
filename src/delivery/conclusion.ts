import { parseRetryAfter } from "../egress/retry-after.ts";
import type { AttemptEvent } from "../model/events.ts";
import { type Key, timeOfKey } from "../model/ids.ts";
import { OUTCOME, type Outcome } from "../model/records.ts";
import type { EndpointRoute } from "./endpoint-route.ts";
import type { AttemptResult, Job } from "./job.ts";
import type { DeliveryParts } from "./parts.ts";
import { waitAfter } from "./retry.ts";

export interface Attempt {
  job: Job;
  route: EndpointRoute;
  key: Key;
  durationMs: number;
  result: AttemptResult;
}

/** What an attempt's result means for its delivery: succeeded, retry later, or dead letter. */
export function conclude(
  { clock, random }: Pick<DeliveryParts, "clock" | "random">,
  { job, route, key, durationMs, result }: Attempt,
): AttemptEvent {
  const { record } = route;
  const { message, failures } = job;
  let outcome: Outcome | null = OUTCOME.succeeded;
  let retryAt: number | undefined;
  if (result.cause !== undefined) {
    const now = Math.floor(clock.now());
    const asked = parseRetryAfter(result.retryAfter, now);
    const wait = result.final ? undefined : waitAfter(route.waits, failures, asked, random.fraction());
    retryAt = wait === undefined ? undefined : now + wait;
    outcome = wait === undefined ? OUTCOME.dead : null;
  }
  return {
    app: route.app.record,
    endpoint: record,
    message,
    failures,
    retryAt,
    delayMs: Math.max(0, timeOfKey(key) - (job.dueAt || timeOfKey(message.key))),
    attempt: {
      messageKey: message.key,
      endpointKey: record.key,
      key,
      url: record.url,
      statusCode: result.status,
      durationMs: Math.round(durationMs),
      cause: result.cause ?? null,
      manual: job.manual,
      outcome,
      response: result.body,
    },
  };
}

import type { Answer } from "../egress/client.ts";
import type { Flag, MessageDetails, WholeMessage } from "../model/records.ts";
import type { EndpointRoute } from "./endpoint-route.ts";

/** A pending delivery that this node holds in memory. */
export interface Job {
  message: WholeMessage;
  details: MessageDetails;
  owner: number;
  /** When its schedule began, if later than the message's time. */
  since: number | null;
  failures: number;
  manual: Flag;
  orderKey: string | null;
  /** When it became due, or 0 for a fresh message. */
  dueAt: number;
}

export function freshJob(
  { message, details }: Pick<Job, "message" | "details">,
  owner: number,
  orderKey: string | null,
): Job {
  return { message, details, owner, since: null, failures: 0, manual: 0, orderKey, dueAt: 0 };
}

export interface AttemptResult extends Pick<Answer, "status" | "cause" | "body"> {
  retryAfter?: string | undefined;
  /** Trying again cannot help, so the delivery becomes a dead letter at once. */
  final?: boolean;
  /** Nothing was tried: the delivery comes back after this many milliseconds, with no attempt used. */
  postponeMs?: number;
}

/** Makes one attempt. It calls `done` exactly once, never synchronously, and within the endpoint's time-out. */
export type Transport = (
  job: Job,
  endpoint: EndpointRoute,
  traceparent: string | undefined,
  done: (result: AttemptResult) => void,
) => void;

/** How this node serves an endpoint. */
export interface Carrier {
  transport: Transport;
  /** Attempts at once in this process. */
  concurrency: number;
}

import type { FailureCause } from "../model/failure.ts";
import type { EndpointRecord, MessageRecord } from "../model/records.ts";

export interface AttemptSpan {
  traceparent: string;
  end(result: { status: number; cause: FailureCause | undefined }): void;
}

const TRACEPARENT = /^00-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;

/** The trace context to store with a message. `incoming` is the request's `traceparent` header. */
export function traceOfAccept(incoming: string | undefined): string | undefined {
  return incoming !== undefined && TRACEPARENT.test(incoming) ? incoming : undefined;
}

/** Called only for messages that were stored with a trace context. */
export function traceAttempt(trace: string, _message: MessageRecord, _endpoint: EndpointRecord): AttemptSpan {
  return { traceparent: trace, end() {} };
}

import { createRequire } from "node:module";
import type * as OpenTelemetry from "@opentelemetry/api";
import type { FailureCause } from "../model/failure.ts";
import type { EndpointRecord, MessageDetails, MessageRecord } from "../model/records.ts";
import { VERSION } from "../model/version.ts";

interface AttemptSpan {
  traceparent: string;
  end(result: { status: number; cause: FailureCause | undefined }): void;
}

export interface AcceptSpan {
  /** Makes this span the parent of the messages' attempts. */
  adopt(drafts: Array<{ details?: MessageDetails }>): void;
  /** Without messages, the request was a repeat. */
  end(appId: string, messages: MessageRecord[]): void;
  fail(error: unknown): void;
}

const TRACEPARENT = /^00-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;
/** Where every copy of the OpenTelemetry API, version 1, keeps what an SDK has registered. */
const REGISTRY = Symbol.for("opentelemetry.js.api.1");

let loaded: typeof OpenTelemetry | undefined;

/** The API, once the process has an SDK. Until then nothing is loaded and no span is made. */
function openTelemetry(): typeof OpenTelemetry | undefined {
  if (!(globalThis as { [REGISTRY]?: { trace?: unknown } })[REGISTRY]?.trace) return undefined;
  loaded ??= createRequire(import.meta.url)("@opentelemetry/api");
  return loaded;
}

function traceparentOf({ traceId, spanId, traceFlags }: OpenTelemetry.SpanContext): string {
  return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, "0")}`;
}

function contextOf(api: typeof OpenTelemetry, traceparent: string | undefined): OpenTelemetry.Context {
  // Not the active context: a lane's turn may run in that of whichever request woke it.
  if (traceparent === undefined) return api.ROOT_CONTEXT;
  const [, traceId = "", spanId = "", flags = ""] = traceparent.split("-");
  const parent = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  return api.trace.setSpanContext(api.ROOT_CONTEXT, parent);
}

function startSpan(
  api: typeof OpenTelemetry,
  name: string,
  parent: string | undefined,
  options: OpenTelemetry.SpanOptions,
): OpenTelemetry.Span {
  return api.trace.getTracer("hookwright", VERSION).startSpan(name, options, contextOf(api, parent));
}

function attributesOf(message: MessageRecord): OpenTelemetry.Attributes {
  return { "hookwright.message.id": message.id, "hookwright.event_type": message.eventType };
}

/** The trace context to store with a message: the caller's active span, or else the request's `traceparent` header. */
export function traceOfAccept(incoming: string | undefined): string | undefined {
  const header = incoming !== undefined && TRACEPARENT.test(incoming) ? incoming : undefined;
  const api = openTelemetry();
  const active = api?.trace.getActiveSpan()?.spanContext();
  if (!active || !api?.isSpanContextValid(active)) return header;
  return header === undefined || traceIdOf(header) === active.traceId ? traceparentOf(active) : header;
}

export function traceIdOf(traceparent: string): string {
  return traceparent.slice(3, 35);
}

/** A span from routing to the commit. Without a `parent` it begins a trace, if the SDK's sampler wants one. */
export function traceAccept(parent: string | undefined): AcceptSpan | undefined {
  const api = openTelemetry();
  if (!api) return undefined;
  const span = startSpan(api, "accept", parent, { kind: api.SpanKind.PRODUCER });
  if (!span.isRecording()) return undefined;
  const trace = traceparentOf(span.spanContext());
  return {
    adopt(drafts) {
      for (const draft of drafts) draft.details = { ...draft.details, trace };
    },
    end(appId, messages) {
      if (messages[0]) span.setAttributes(attributesOf(messages[0]));
      span.setAttributes({ "hookwright.app.id": appId, "hookwright.message.count": messages.length }).end();
    },
    // The code only: a refusal's words may quote the request.
    fail: (error) => endFailed(api, span, (error as { code?: string }).code ?? "error"),
  };
}

function endFailed(api: typeof OpenTelemetry, span: OpenTelemetry.Span, type: string): void {
  span.setAttribute("error.type", type).setStatus({ code: api.SpanStatusCode.ERROR, message: type }).end();
}

/** Called only for messages that were stored with a trace context. The URL is left out, since it may hold a secret. */
export function traceAttempt(trace: string, message: MessageRecord, endpoint: EndpointRecord): AttemptSpan {
  const api = openTelemetry();
  if (!api) return { traceparent: trace, end() {} };
  const isHttp = endpoint.kind === "http";
  const span = startSpan(api, isHttp ? "attempt" : "handle", trace, {
    kind: isHttp ? api.SpanKind.CLIENT : api.SpanKind.CONSUMER,
    attributes: { ...attributesOf(message), "hookwright.endpoint.id": endpoint.id },
  });
  return {
    traceparent: traceparentOf(span.spanContext()),
    end({ status, cause }) {
      if (isHttp && status > 0) span.setAttribute("http.response.status_code", status);
      if (cause === undefined) span.end();
      else endFailed(api, span, cause);
    },
  };
}

/** Runs a handler with its attempt's span active, so that the spans it makes join the message's trace. */
export function runInTrace<T>(traceparent: string | undefined, run: () => T): T {
  const api = openTelemetry();
  return api ? api.context.with(contextOf(api, traceparent), run) : run();
}

// What the inbox and the gateway call for each request.
import type { ReceivedRequest, Reply } from "../model/http.ts";
import type { Fields } from "./fields.ts";
import { Incoming } from "./incoming.ts";
import { eventOf, JSON_TYPE, parsePayload, type WebhookEvent } from "./payload.ts";
import { emptyReply } from "./replies.ts";
import type { HandshakeResult } from "./row.ts";
import { Source, type SourceOptions, storableId } from "./source.ts";
import { VerificationError } from "./verification-error.ts";

export type { SourceOptions };

export interface InboundEvent {
  /** The provider's id: at most 256 characters, none of them a control character. */
  id: string | undefined;
  /** 1 to 256 printable ASCII characters, such as `orders/create`; `unknown` when the event names none. */
  type: string;
  /** The event's exact bytes: the request's body, or a view into it for an element of a batch. */
  body: Buffer;
  contentType: string | undefined;
  /** When set, a second event with this token is a duplicate, whatever its id. */
  oneTimeToken: string | undefined;
}

export type Inbound =
  | ({ kind: "handshake" } & HandshakeResult)
  /** `reply` is the acknowledgement, to be sent once all the events are stored. A batch may be empty. */
  | { kind: "events"; events: InboundEvent[]; reply: Reply };

export interface PreparedSource {
  /** True when nothing but the URL keeps strangers out. */
  readonly isUnsigned: boolean;
  /** `request.url` is the full public URL with the raw query. Throws a `VerificationError` with the status to answer. */
  receive(request: ReceivedRequest, nowMs: number): Inbound;
}

/** Link previews and health checks use these, and must not become events of an unsigned source. */
const READING_METHODS = new Set(["GET", "HEAD", "OPTIONS"]);

function receive(source: Source, received: ReceivedRequest, nowMs: number): Inbound {
  const request = new Incoming(received.body, received.headers, received);
  const open = source.openHandshake(request);
  if (open) return { kind: "handshake", ...open };

  const carrier = source.carrierOf(request);
  if (READING_METHODS.has(request.method) && carrier === request) {
    throw new VerificationError("wrong_method", "Send webhooks with POST");
  }
  const token = source.verify(request, nowMs).oneTimeToken;
  const signed = source.signedHandshake(request);
  if (signed) return { kind: "handshake", ...signed };

  const oneTimeToken = token && storableId(token);
  const toEvent = (fields: Fields, body: Buffer, contentType: string | undefined, index = 0): InboundEvent => ({
    id: source.idOf(fields, request, index),
    type: source.typeOf(fields, request),
    body,
    contentType,
    oneTimeToken,
  });
  const events = source
    .batchOf(request)
    ?.map((element, index) => toEvent(element, element.bytes, JSON_TYPE, index)) ?? [
    toEvent(carrier.fields, carrier.body, carrier.header("content-type")),
  ];
  return { kind: "events", events, reply: source.provider.acknowledge?.(request) ?? emptyReply() };
}

/** Checks the settings and prepares the keys. Throws a `VerificationError` whose message names what is wrong. */
export function prepareSource(options: SourceOptions): PreparedSource {
  const source = new Source(options);
  return { isUnsigned: source.isUnsigned, receive: (request, nowMs) => receive(source, request, nowMs) };
}

/** A stored event in the shape that `unwrap` returns. */
export function parseEvent({ id, type, body, contentType }: Omit<InboundEvent, "oneTimeToken">): WebhookEvent {
  return eventOf(id, type, parsePayload(body, contentType));
}

import type { Verified } from "./families/family.ts";
import { type Fields, parsedFields } from "./fields.ts";
import { type HeadersLike, Incoming, type RawBody, type RequestContext } from "./incoming.ts";
import { eventOf, JSON_TYPE, parsePayload, type WebhookEvent } from "./payload.ts";
import type { HandshakeResult } from "./row.ts";
import { Source, type SourceOptions, UNKNOWN_TYPE } from "./source.ts";
import { misconfigured } from "./verification-error.ts";

export interface VerifierOptions extends SourceOptions {
  now?: (() => Date) | undefined;
}

/** Every method throws a `VerificationError` for a request that is not genuine, and nothing else. */
export interface Verifier {
  verify(body: RawBody, headers: HeadersLike, context?: RequestContext): Verified;
  /** Verifies, then parses the whole body. A batch has an id and a type only when it holds one event. */
  unwrap<Payload = unknown>(body: RawBody, headers: HeadersLike, context?: RequestContext): WebhookEvent<Payload>;
  /** Verifies, then parses each event of a batch. Any other body gives a list of one. */
  unwrapAll<Payload = unknown>(body: RawBody, headers: HeadersLike, context?: RequestContext): WebhookEvent<Payload>[];
  /** The reply to send if the request is a registration handshake or an ownership challenge. Call it first. */
  handshake(body: RawBody, headers: HeadersLike, context?: RequestContext): HandshakeResult | undefined;
}

export function verifier(options: VerifierOptions): Verifier {
  const source = new Source(options);
  if (source.isUnsigned && options.unsigned !== true) {
    throw misconfigured(
      "This provider signs nothing. Protect the route with an unguessable URL and set unsigned: true",
    );
  }
  const { now } = options;
  const nowMs = now ? (): number => Number(now()) : (): number => Date.now();

  function verified(body: RawBody, headers: HeadersLike, context: RequestContext | undefined): Incoming {
    const request = new Incoming(body, headers, context);
    source.verify(request, nowMs());
    return request;
  }

  function toEvent<Payload>(
    request: Incoming,
    fields: Fields | undefined,
    payload: unknown,
    index = 0,
  ): WebhookEvent<Payload> {
    const type = fields ? source.typeOf(fields, request) : UNKNOWN_TYPE;
    return eventOf(fields && source.idOf(fields, request, index), type, payload) as WebhookEvent<Payload>;
  }

  function whole<Payload>(request: Incoming, batch: Fields[] | undefined): WebhookEvent<Payload> {
    const carrier = source.carrierOf(request);
    const payload = parsePayload(carrier.raw, carrier.header("content-type"));
    if (batch) return toEvent(request, batch.length === 1 ? batch[0] : undefined, payload);
    return toEvent(
      request,
      parsedFields(payload, () => carrier.json),
      payload,
    );
  }

  return {
    verify: (body, headers, context) => source.verify(new Incoming(body, headers, context), nowMs()),

    unwrap<Payload>(body: RawBody, headers: HeadersLike, context?: RequestContext): WebhookEvent<Payload> {
      const request = verified(body, headers, context);
      return whole(request, source.batchOf(request));
    },

    unwrapAll<Payload>(body: RawBody, headers: HeadersLike, context?: RequestContext): WebhookEvent<Payload>[] {
      const request = verified(body, headers, context);
      const batch = source.batchOf(request);
      if (!batch) return [whole(request, undefined)];
      return batch.map((element, index) => toEvent(request, element, parsePayload(element.bytes, JSON_TYPE), index));
    },

    handshake(body, headers, context): HandshakeResult | undefined {
      const open = source.openHandshake(new Incoming(body, headers, context));
      if (open || !source.provider.handshake?.signed) return open;
      return source.signedHandshake(verified(body, headers, context));
    },
  };
}

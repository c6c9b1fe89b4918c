import type { HttpClient } from "../egress/client.ts";
import type { Clock } from "../model/clock.ts";
import { asBuffer } from "../model/records.ts";
import type { Transport } from "./job.ts";

/** Carries a forwarded event's type, since a provider may have sent it in a header of its own. */
const EVENT_TYPE_HEADER = "webhook-event-type";

export function httpTransport(client: HttpClient, clock: Clock): Transport {
  return ({ message, details }, endpoint, traceparent, done) => {
    const { target, signer, headers: fixed, maskEchoes } = endpoint.sender;
    const headers = fixed.slice();
    headers.push("content-type", details.contentType ?? "application/json");
    if (traceparent) headers.push("traceparent", traceparent);
    if (endpoint.app.record.kind === "source") {
      headers.push(EVENT_TYPE_HEADER, message.eventType.replace(/[^!-$&-~]+/g, encodeURIComponent));
    }
    signer.sign(headers, message.id, clock.now(), message.payload);
    client.post(target, headers, message.payload, endpoint.timeout, (answer) => {
      answer.body = asBuffer(maskEchoes(answer.body));
      done(answer);
    });
  };
}

import type { Attempt, Cause } from "../api/types.ts";

interface Explanation {
  title: string;
  advice: string;
}

export const CAUSES: Record<Cause, Explanation> = {
  status: { title: "Error status", advice: "The receiver answered, but only a 2xx status counts as delivered." },
  redirect: { title: "Redirected", advice: "Redirects are not followed. Set the endpoint's URL to the final address." },
  timeout: {
    title: "Timed out",
    advice: "No complete answer came in time. The receiver should answer first and do slow work afterwards.",
  },
  dns: {
    title: "Host not found",
    advice: "DNS has no address for the URL's host. Check its spelling and its DNS records.",
  },
  connection: {
    title: "Could not connect",
    advice: "Check that the receiver is running, that the port is right and that no firewall is in the way.",
  },
  tls: {
    title: "TLS failed",
    advice: "The receiver needs a valid certificate for this host name, served with its whole chain.",
  },
  guard: {
    title: "Refused by the guard",
    advice: "The URL leads to a private address or a port that is not allowed, so nothing was sent.",
  },
  handler: { title: "Handler failed", advice: "The handler threw an error, or the payload did not meet its schema." },
  expired: {
    title: "Held too long",
    advice: "It was held, by an open breaker, a pause or a missing proof, until its time ran out.",
  },
  disabled: { title: "Endpoint disabled", advice: "The endpoint was disabled before this could be delivered." },
  deleted: { title: "Endpoint deleted", advice: "The endpoint was deleted before this could be delivered." },
  expunged: { title: "Payload expunged", advice: "The payload was erased before this could be delivered." },
  discarded: { title: "Discarded", advice: "Someone chose not to deliver this." },
};

const WRONG_SECRET: Explanation = {
  title: "Probably a wrong secret",
  advice:
    "Check that the receiver has this endpoint's signing secret, verifies the raw body, and asks for no other sign-in.",
};

const STATUSES: Record<number, Explanation> = {
  400: {
    title: "Request rejected",
    advice: "The receiver did not accept the body or its signature. Its answer or its logs should say which.",
  },
  401: WRONG_SECRET,
  403: WRONG_SECRET,
  404: {
    title: "Nothing at this URL",
    advice: "The server is there, but does not know this path. Check the endpoint's URL.",
  },
  405: { title: "POST not allowed", advice: "Webhooks are POST requests, and this URL does not take them." },
  410: { title: "Gone", advice: "The receiver asked for no more messages, which disables the endpoint." },
  413: { title: "Payload too large", advice: "Raise the receiver's limit on request bodies." },
  422: {
    title: "Payload refused",
    advice: "The receiver read the message, but would not act on it. Its answer or its logs should say why.",
  },
  429: {
    title: "Too many requests",
    advice: "The receiver asked for a slower pace. A rate limit on the endpoint avoids this.",
  },
};

/** Why an attempt failed, in plain words. Undefined when it succeeded. */
export function explain(attempt: Pick<Attempt, "cause" | "responseStatusCode" | "response">): Explanation | undefined {
  const { cause, responseStatusCode: status, response } = attempt;
  if (cause !== "status") return cause ? CAUSES[cause] : undefined;
  if (status === 400 && /signature|hmac|secret/i.test(response)) return WRONG_SECRET;
  if (status >= 502 && status <= 504)
    return {
      title: "Receiver unavailable",
      advice: "The receiver is down or overloaded, or its proxy cannot reach it.",
    };
  if (status >= 500)
    return {
      title: "Receiver error",
      advice: "The receiver failed while it handled the message. Its logs should say why.",
    };
  return STATUSES[status] ?? CAUSES.status;
}

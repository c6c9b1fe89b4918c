// Providers' registration handshakes, and the acknowledgements that are more than an empty 200.
import type { Reply } from "../model/http.ts";
import { HmacKey, sameToken } from "./hmac.ts";
import type { Incoming } from "./incoming.ts";
import { JSON_TYPE } from "./payload.ts";
import type { Handshake, HandshakeResult } from "./row.ts";
import { VerificationError } from "./verification-error.ts";

export function emptyReply(status = 200): Reply {
  return { status, headers: {}, body: "" };
}

/** Never sniffed as HTML: a challenge is text that the caller chose. */
export function textReply(body: string, contentType = "text/plain; charset=utf-8"): Reply {
  return { status: 200, headers: { "content-type": contentType, "x-content-type-options": "nosniff" }, body };
}

function jsonReply(value: object): Reply {
  return textReply(JSON.stringify(value), JSON_TYPE);
}

function echoChallenge({ fields }: Incoming): HandshakeResult | undefined {
  const challenge = fields.text(["challenge"]);
  return challenge === undefined ? undefined : { reply: textReply(challenge) };
}

export const slackHandshake: Handshake = {
  description: "`url_verification` is answered with its challenge.",
  signed: true,
  answer: (request) => (request.fields.text(["type"]) === "url_verification" ? echoChallenge(request) : undefined),
};

export const twitchHandshake: Handshake = {
  description: "`webhook_callback_verification` is answered with its challenge.",
  signed: true,
  // Told by the signed body: the header that names the message's type is not signed.
  answer: echoChallenge,
};

export const githubHandshake: Handshake = {
  description: "`ping` is acknowledged and is no event.",
  signed: true,
  answer: (request) => (request.header("x-github-event") === "ping" ? { reply: emptyReply() } : undefined),
};

export const zoomHandshake: Handshake = {
  description: "`endpoint.url_validation` is answered with the token's HMAC under the first secret.",
  // The answer is a signature under the event key, so giving it to a stranger would let them forge events.
  signed: true,
  answer({ fields }, { secrets: [secret] }): HandshakeResult | undefined {
    const plainToken = fields.text(["payload", "plainToken"]);
    if (fields.text(["event"]) !== "endpoint.url_validation" || !plainToken || !secret) return undefined;
    const encryptedToken = new HmacKey(Buffer.from(secret)).sign([plainToken], "hex");
    return { reply: jsonReply({ plainToken, encryptedToken }) };
  },
};

function isDiscordEvent({ fields }: Incoming): boolean {
  return fields.text(["event", "type"]) !== undefined;
}

export const discordHandshake: Handshake = {
  description: "Pings to an interactions URL and to an events URL are both answered.",
  signed: true,
  answer(request): HandshakeResult | undefined {
    const type = request.fields.text(["type"]);
    if (type === "0") return { reply: emptyReply(204) };
    return type === "1" && !isDiscordEvent(request) ? { reply: jsonReply({ type: 1 }) } : undefined;
  },
};

/** An interaction gets the deferred response of its kind; autocomplete has none, so it gets no choices. */
export function acknowledgeDiscord(request: Incoming): Reply {
  if (isDiscordEvent(request)) return emptyReply(204);
  const type = request.fields.text(["type"]);
  if (type === "4") return jsonReply({ type: 8, data: { choices: [] } });
  return jsonReply({ type: type === "3" ? 6 : 5 });
}

export const metaHandshake: Handshake = {
  description: "The subscription's GET is answered with its challenge when `hub.verify_token` equals `verifyToken`.",
  signed: false,
  answer(request, { verifyToken }): HandshakeResult | undefined {
    if (request.method !== "GET") return undefined;
    const query = new URLSearchParams(request.query);
    if (query.get("hub.mode") !== "subscribe") return undefined;
    if (verifyToken && sameToken(query.get("hub.verify_token") ?? "", verifyToken)) {
      return { reply: textReply(query.get("hub.challenge") ?? "") };
    }
    throw new VerificationError("wrong_verify_token", "hub.verify_token does not equal the source's verifyToken");
  },
};

const MAX_NOTION_HANDSHAKE_BYTES = 1024;

export const notionHandshake: Handshake = {
  description: "The first request brings a verification token, which you confirm in Notion and then set as the secret.",
  signed: false,
  answer(request): HandshakeResult | undefined {
    if (request.body.length > MAX_NOTION_HANDSHAKE_BYTES) return undefined;
    const verificationToken = request.fields.text(["verification_token"]) ?? "";
    return /^[\w-]+$/.test(verificationToken) ? { reply: emptyReply(), verificationToken } : undefined;
  },
};

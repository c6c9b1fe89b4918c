import type { Reply } from "../model/http.ts";
import type { HashName, SignatureEncoding } from "./hmac.ts";
import type { Incoming } from "./incoming.ts";
import type { Rule, Selector } from "./selector.ts";

export type TimestampUnit = "s" | "ms" | "rfc3339";
export type KeyEncoding = "text" | "hex" | "base64";

export interface StandardScheme {
  family: "standard-webhooks";
  /** Which header names to prefer. The other set is accepted too. */
  headerPrefix?: "webhook" | "svix";
  /** Also try the secret's literal text as the key. */
  literalKey?: boolean;
  /** Where a secret without `whsec_` is sent as a plain token instead. */
  tokenHeader?: string;
}

export interface HeaderScheme {
  family: "hmac" | "ed25519" | "ecdsa-p256";
  /** The header with the signature; of a list, the first that is present. */
  header: string | readonly string[];
  /** Its value, such as `t={ts},v1={signature}`. Default `{signature}`. */
  format?: string;
  /** What is signed, from `{body}`, `{ts}`, `{url}`, `{decodedUrl}`, `{method}` and `{header:name}`. Default `{body}`. */
  content?: string;
  /** Default `sha256`. */
  hash?: HashName;
  /** Of the signature. Default `hex`. */
  encoding?: SignatureEncoding;
  /** How the pasted secret becomes the key. Default `text` for HMAC and `base64` for public keys. */
  key?: KeyEncoding;
  /** A header or a path in the body, unless `format` holds the timestamp. */
  timestamp?: string;
  /** Default `s`. */
  timestampUnit?: TimestampUnit;
}

interface TokenScheme {
  family: "token";
  header: string;
}

export type Scheme =
  StandardScheme | HeaderScheme | TokenScheme | { family: "twilio" | "mailgun" | "adyen" | "unsigned" };

/** A provider that is not built in. It is plain JSON, so it can be stored or sent to the API. */
export interface CustomProvider {
  scheme: StandardScheme | HeaderScheme | TokenScheme;
  /** Seconds either way. Default 300. */
  tolerance?: number;
  eventId?: Selector;
  eventType?: Selector;
  /** Where a body lists several events: `[]`, `events[]` or `items[].event`. */
  batch?: string;
}

export interface HandshakeResult {
  reply: Reply;
  /** Notion's token, for the user to see. It arrives unauthenticated, so it must never become the secret by itself. */
  verificationToken?: string;
}

export interface Handshake {
  description: string;
  /** A signed handshake is answered only after its signature has held. */
  signed: boolean;
  /** Undefined when the request is no handshake. */
  answer(
    request: Incoming,
    settings: { secrets: readonly string[]; verifyToken: string | undefined },
  ): HandshakeResult | undefined;
}

export interface Provider extends Omit<CustomProvider, "scheme" | "eventId" | "eventType"> {
  displayName: string;
  /** Which secret to paste. */
  secretHint: string;
  scheme: Scheme;
  eventId?: Selector | Rule;
  eventType?: Selector | Rule;
  handshake?: Handshake;
  /** Default: an empty 200. */
  acknowledge?: (request: Incoming) => Reply;
  /** The secret comes with the handshake, so a source has to exist without one first. */
  secretComesLater?: boolean;
  caveats?: readonly string[];
  exampleType?: string;
  /** A sample event, where the selectors alone can't build one. */
  sample?: (type: string, id: string) => Record<string, unknown>;
}

import { HOUR } from "../../model/units.ts";
import { type SignedRequest, type SignOptions, sign, testKeys, verifier } from "../../signing/index.ts";
import { PROVIDERS, type ProviderName } from "../../signing/providers/index.ts";
import { sampleId, stamped } from "../../signing/sign.ts";
import { toleranceOf } from "../../signing/source.ts";
import { messageOf, usageError } from "../frame/errors.ts";

export interface Check {
  name: string;
  expect: "accept" | "refuse";
  /** What it means, and what to do, when the receiver does the opposite. */
  fault: string;
  request: SignedRequest;
}

export interface Subject extends Pick<SignOptions, "url" | "type"> {
  body: Buffer | undefined;
  provider: ProviderName;
  secret: string;
  /** One that the receiver should still accept. */
  oldSecret: string | undefined;
}

type Change = (own: string, others: string) => string | undefined;

/** Changes the headers that hold the signature: those that differ under another secret. */
function withSignature(request: SignedRequest, other: SignedRequest, change: Change): SignedRequest {
  const headers = Object.entries(request.headers).flatMap(([name, value]) => {
    const changed = value === other.headers[name] ? value : change(value, other.headers[name] ?? "");
    return changed === undefined ? [] : [[name, changed]];
  });
  return { ...request, headers: Object.fromEntries(headers) };
}

/** One header with both signatures, as a sender writes it during a rotation. */
function joined(first: string, second: string): string {
  return /^v1,/.test(first) ? `${first} ${second}` : first + (/[,;][^,;]+$/.exec(second)?.[0] ?? `,${second}`);
}

/** The same event, changed so little that only the signature can give it away. */
function tampered(body: Buffer, id: string): Buffer {
  const text = body.toString("latin1");
  const changed = text.includes(id) ? text.replace(id, sampleId()) : text.replace(/\{(?=\s*")/, '{"tampered":true,');
  return Buffer.from(changed === text ? `${text} ` : changed, "latin1");
}

/** The valid request comes first. Unless a given body holds the id, each forgery has its own, lest it pass as a duplicate. */
export function checksFor({ oldSecret, body, ...subject }: Subject): Check[] {
  const { provider, secret } = subject;
  const row = PROVIDERS[provider];
  const { scheme } = row;
  const tolerance = toleranceOf(row);
  const otherSecret = testKeys(provider).secret;
  const start = Date.now();
  const signed = (options: Partial<SignOptions> = {}, offset = 0): SignedRequest =>
    sign({
      ...subject,
      body: body && stamped(row, body, start + offset),
      id: sampleId(),
      now: () => new Date(start + offset),
      ...options,
    });
  const resigned = (change: Change): SignedRequest => {
    const id = sampleId();
    return withSignature(signed({ id }), signed({ id, secret: otherSecret }), change);
  };
  const [firstId, secondId, thirdId] = [sampleId(), sampleId(), sampleId()];
  const toTamper = signed({ id: secondId });
  const oddBody = signed({ id: thirdId })
    .body.toString()
    .replace(/\{(?=\s*")/, '{ "probe" : ["é\\u00e9\\/", 1.0, 12345678901234567890] ,\n  ');
  const beyond = Number.isFinite(tolerance) ? tolerance * 1000 + HOUR : 0;
  const rotates = scheme.family === "standard-webhooks" || ("format" in scheme && scheme.format?.includes("{ts}"));

  const accept = (name: string, fault: string, request: SignedRequest): Check => ({
    name,
    expect: "accept",
    fault,
    request,
  });
  const refuse = (name: string, fault: string, request: SignedRequest): Check => ({
    name,
    expect: "refuse",
    fault,
    request,
  });
  const rotation = "Deliveries will fail while a secret is rotated. Accept the request if any one signature matches.";
  const checks = [
    accept(
      "valid request",
      "Check the URL, the secret and --provider. If the event itself is refused, give --body.",
      signed({ id: firstId }),
    ),
    accept(
      "duplicate",
      "The sender will keep retrying. Answer 2xx to an id that you have already handled.",
      signed({ id: firstId }, 1000),
    ),
    accept(
      "unusual JSON",
      "It seems to verify JSON that it parsed and wrote again. Verify the raw bytes.",
      signed({ id: thirdId, body: oddBody }),
    ),
    refuse("tampered body", "Anyone who sees one request can forge events. Verify the signature over the body.", {
      ...toTamper,
      body: tampered(toTamper.body, secondId),
    }),
    refuse("wrong secret", "Anyone can forge events. Verify the signature.", signed({ secret: otherSecret })),
    refuse(
      "no signature",
      "Anyone can forge events by leaving the header out. Require it.",
      resigned(() => undefined),
    ),
    refuse(
      "shortened signature",
      "Part of a signature passes. Compare all of it, in constant time.",
      resigned((own) => own.slice(0, -12)),
    ),
    refuse(
      "stale timestamp",
      "A captured request can be replayed for ever. Refuse old timestamps.",
      signed({}, -beyond),
    ),
    refuse(
      "future timestamp",
      "Only the past is limited. Refuse timestamps that are too far either way.",
      signed({}, beyond),
    ),
    rotates && accept("rotation, own signature first", rotation, resigned(joined)),
    rotates &&
      accept(
        "rotation, own signature last",
        rotation,
        resigned((own, others) => joined(others, own)),
      ),
    oldSecret &&
      accept(
        "old secret",
        "Requests signed before the rotation fail. Keep both secrets for a while.",
        signed({ secret: oldSecret }),
      ),
  ].filter((check) => typeof check === "object");

  // Not every scheme signs a time or the whole body. A check stays only if a correct receiver would pass it.
  const correct = verifier({ provider, secret: oldSecret ? [secret, oldSecret] : secret });
  return checks.filter(({ request, expect }, index) => {
    try {
      correct.verify(request.body, request.headers, request);
      return expect === "accept";
    } catch (error) {
      // Without the valid request, a receiver that refuses everything would pass.
      if (index === 0) throw usageError(`no ${provider} receiver would accept this request: ${messageOf(error)}`);
      return expect === "refuse";
    }
  });
}

import { isDeepStrictEqual } from "node:util";
import { VerificationError, type Verified, verifier } from "../../signing/index.ts";
import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from "../../signing/providers/index.ts";
import { skewOf, toleranceOf } from "../../signing/source.ts";
import { formatSpan, formatTime } from "../frame/text.ts";
import { MISTAKES, type Mistake, type Trial } from "./mistakes.ts";
import { findRecipe } from "./recipe.ts";

export interface Finding {
  cause: string;
  explanation: string;
}

interface Diagnosis {
  /** The scheme that fits, or else the one expected. */
  provider: ProviderName | undefined;
  /** Whether the signature holds as it stands, whatever its age. */
  genuine: boolean;
  /** Empty when a receiver accepts the request. */
  findings: Finding[];
}

interface Circumstances {
  provider: ProviderName | undefined;
  endpointId: string | undefined;
  now: number;
}

const SIGNING = PROVIDER_NAMES.filter((name) => PROVIDERS[name].scheme.family !== "unsigned");
/** Above this, only single mistakes are tried, since each try hashes the body. */
const LARGEST_FOR_PAIRS = 256 * 1024;
/** Read as milliseconds, a time in seconds falls in 1970; read as seconds, one in milliseconds is millennia away. */
const [TOO_EARLY, TOO_LATE] = [1e11, 1e14];

function check(provider: ProviderName, trial: Trial, endpointId?: string): Verified | VerificationError {
  const { secret, body, headers, url, method } = trial;
  try {
    return verifier({ provider, secret, endpointId, tolerance: Infinity }).verify(body, headers, { url, method });
  } catch (error) {
    if (error instanceof VerificationError) return error;
    throw error;
  }
}

/** The providers whose signature headers the request has, with the best known first. */
function plausible(trial: Trial): ProviderName[] {
  const { headers } = trial;
  const fits = SIGNING.filter((name) => {
    const { scheme } = PROVIDERS[name];
    if ("header" in scheme) return [scheme.header].flat().some((header) => header in headers);
    if (scheme.family === "standard-webhooks") {
      if (name === "standard-webhooks" || name === "svix")
        return `${scheme.headerPrefix ?? "webhook"}-signature` in headers;
      return scheme.tokenHeader !== undefined && scheme.tokenHeader in headers;
    }
    if (scheme.family === "twilio") return "x-twilio-signature" in headers;
    return (
      trial.body.includes(scheme.family === "adyen" ? "hmacSignature" : "signature") &&
      !Object.keys(headers).some((header) => header.includes("signature"))
    );
  });
  // GoCardless uses a Standard Webhooks header's name, without the other two.
  return "webhook-id" in headers
    ? fits
    : fits.toSorted((a, b) => Number(a === "standard-webhooks") - Number(b === "standard-webhooks"));
}

function undone(trial: Trial, { undo }: Mistake): Trial | undefined {
  const change = undo(trial);
  const changed = change && { ...trial, ...change };
  return changed && !isDeepStrictEqual(changed, trial) ? changed : undefined;
}

/** The request as it stands, then with each mistake undone, then with each two. */
function* trials(trial: Trial): Generator<[Trial, Mistake[]]> {
  yield [trial, []];
  const depths = trial.body.length > LARGEST_FOR_PAIRS ? [1] : [1, 2];
  for (const depth of depths) {
    for (const first of MISTAKES) {
      const once = undone(trial, first);
      if (!once) continue;
      if (depth === 1) yield [once, [first]];
      for (const second of depth === 2 ? MISTAKES : []) {
        const twice = undone(once, second);
        if (twice) yield [twice, [first, second]];
      }
    }
  }
}

function ageFindings(provider: ProviderName, { sentAt }: Verified, now: number): Finding[] {
  const tolerance = toleranceOf(PROVIDERS[provider]);
  if (sentAt === undefined || Math.abs(skewOf(sentAt, now)) <= tolerance) return [];
  if (sentAt < TOO_EARLY || sentAt > TOO_LATE) {
    const [is, wanted] = sentAt > TOO_LATE ? ["milliseconds", "seconds"] : ["seconds", "milliseconds"];
    const explanation = `The timestamp is in ${is}, where this scheme has ${wanted}. The sender must fix that.`;
    return [{ cause: "milliseconds", explanation }];
  }
  const isPast = sentAt < now;
  const explanation =
    `It was signed at ${formatTime(sentAt)}, ${formatSpan(Math.abs(now - sentAt))} ${isPast ? "ago" : "from now"}, ` +
    `and a receiver allows ${formatSpan(tolerance * 1000)}. Check both clocks` +
    (isPast ? ", or if it was captured earlier, say when with --at." : ".");
  return [{ cause: isPast ? "stale_timestamp" : "future_timestamp", explanation }];
}

function lastResort(trial: Trial, provider: ProviderName | undefined, endpointId?: string): Finding[] {
  const recipe = findRecipe(trial);
  if (recipe) {
    return [
      { cause: "other_scheme", explanation: `The secret and the body are right, but not the scheme: ${recipe}.` },
    ];
  }
  if (!provider) {
    const explanation = "The request has no signature header of a known provider. Did a proxy or the capture drop it?";
    return [{ cause: "missing_header", explanation }];
  }
  const { reason, message } = check(provider, trial, endpointId) as VerificationError;
  if (reason === "missing_url")
    return [{ cause: reason, explanation: "This provider signs the URL: give it with --url." }];
  if (reason !== "no_matching_signature") return [{ cause: reason, explanation: `${message}.` }];
  const stated = Number(trial.headers["content-length"] ?? trial.body.length);
  if (stated !== trial.body.length) {
    const explanation = `The body has ${trial.body.length} bytes, but Content-Length says ${stated}: it was changed or cut short.`;
    return [{ cause: "body_changed", explanation }];
  }
  const explanation =
    "None of the usual mistakes explains it, so the secret is another one or the body was changed. " +
    `The secret must be ${PROVIDERS[provider].secretHint}; test and live modes have their own.`;
  return [{ cause: "wrong_secret_or_body", explanation }];
}

/** Searches for the fewest changes that make the signature hold. */
export function diagnose(trial: Trial, { provider: expected, endpointId, now }: Circumstances): Diagnosis {
  const candidates = [...new Set([...(expected ? [expected] : []), ...plausible(trial)])];
  for (const [changed, mistakes] of trials(trial)) {
    for (const provider of candidates) {
      const verified = check(provider, changed, endpointId);
      if (verified instanceof VerificationError) continue;
      const findings: Finding[] = mistakes.map(({ cause, explanation }) => ({ cause, explanation }));
      if (expected && provider !== expected) {
        findings.unshift({
          cause: "other_provider",
          explanation: `It is signed in the ${provider} scheme, not ${expected}.`,
        });
      }
      return {
        provider,
        genuine: findings.length === 0,
        findings: [...findings, ...ageFindings(provider, verified, now)],
      };
    }
  }
  return { provider: candidates[0], genuine: false, findings: lastResort(trial, candidates[0], endpointId) };
}

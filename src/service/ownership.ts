import { hash, randomInt } from "node:crypto";
import type { EndpointRoute } from "../delivery/endpoint-route.ts";
import { formatDate } from "../model/dates.ts";
import { badRequest, conflict, notFound } from "../model/errors.ts";
import type { EndpointRecord, MessageRecord } from "../model/records.ts";
import type { MessageOut } from "../model/schemas/messages.ts";
import {
  type ChallengeOut,
  CodeIn,
  type CodeSentOut,
  EventExampleIn,
  type OwnershipOut,
} from "../model/schemas/ownership.ts";
import { payloadLimit } from "../model/settings.ts";
import { HOUR } from "../model/units.ts";
import { sameSignature } from "../signing/hmac.ts";
import { spend } from "./allowances.ts";
import { Catalog } from "./catalog.ts";
import { exampleDraft } from "./examples.ts";
import { type Draft, Intake } from "./intake.ts";
import { explainFailure, markProved, postUnrecorded, sendChallenge } from "./proofs.ts";
import { Service } from "./service.ts";
import { validate } from "./validate.ts";
import { messageView } from "./views.ts";

/** Crockford's base 32, which has no letters that pass for digits. */
const CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LIFE = HOUR;
const MOST_GUESSES = 5;
const MOVED = "The endpoint's URL was changed meanwhile, and the new one needs its own proof.";

function newCode(): string {
  const group = (): string => Array.from({ length: 4 }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join("");
  return [group(), group(), group(), group()].join("-");
}

/** The same however the code was copied or typed. */
function hashOf(code: string, { id, url }: EndpointRecord): string {
  const plain = code.toUpperCase().replace(/[^0-9A-Z]/g, "");
  return hash("sha256", `${id} ${url} ${plain.replaceAll("O", "0").replace(/[IL]/g, "1")}`, "base64url");
}

function proofOf({ record }: EndpointRoute): { endpointKey: number; url: string } {
  return { endpointKey: record.key, url: record.url };
}

/** Proving that a URL is its customer's, and trying an endpoint with an example. */
export class Ownership extends Service {
  async get(app: string, endpoint: string): Promise<OwnershipOut> {
    const route = await this.route(app, endpoint);
    const verified = !route.record.unverified;
    const proof = verified ? undefined : await this.core.store.read("findProof", proofOf(route));
    const codeLives = proof && proof.guesses < MOST_GUESSES && (proof.codeExpiresAt ?? 0) > this.core.clock.now();
    return {
      verified,
      lastChallenge: proof?.challengedAt
        ? { timestamp: formatDate(proof.challengedAt), detail: proof.detail ?? "" }
        : null,
      nextChallengeAt: formatDate(proof?.dueAt),
      codeExpiresAt: codeLives ? formatDate(proof.codeExpiresAt) : null,
    };
  }

  /** Sends the Standard Webhooks challenge now. A failure takes no earlier proof away. */
  async challenge(app: string, endpoint: string): Promise<ChallengeOut> {
    const { core } = this;
    const route = await this.#httpRoute(app, endpoint);
    await spend(core, "challenges", route.record);
    const result = await sendChallenge(core, route);
    if (result.passed && (await markProved(core, route))) return { ...result, verified: true };
    if (result.passed) return { ...result, passed: false, verified: false, detail: MOVED };
    const report = { challengedAt: core.clock.now(), detail: result.detail };
    await core.store.write("updateProof", { ...proofOf(route), ...report });
    return { ...result, verified: !route.record.unverified };
  }

  /** Posts a code to the URL and to nowhere else. Its owner finds it there, and passes it to `confirmCode`. */
  async sendCode(app: string, endpoint: string): Promise<CodeSentOut> {
    const { core } = this;
    const route = await this.#httpRoute(app, endpoint);
    if (!route.record.unverified) throw badRequest("The endpoint's URL needs no proof", "already_verified");
    await spend(core, "challenges", route.record);
    const code = newCode();
    const codeExpiresAt = core.clock.now() + CODE_LIFE;
    await core.store.write("saveCode", { ...proofOf(route), codeHash: hashOf(code, route.record), codeExpiresAt });
    const expiresAt = formatDate(codeExpiresAt);
    const data = { code, endpointId: route.record.id, expiresAt };
    const answer = await postUnrecorded(core, route, { type: "webhook.ownership_code", data });
    const delivered = answer.cause === undefined;
    const detail = delivered ? "The code is in the body of the request that the URL just got." : explainFailure(answer);
    return { delivered, detail, responseStatusCode: answer.status, expiresAt };
  }

  async confirmCode(app: string, endpoint: string, input: CodeIn): Promise<OwnershipOut> {
    const { code } = validate(CodeIn, input);
    const route = await this.#httpRoute(app, endpoint);
    if (!route.record.unverified) return this.get(app, endpoint);
    // Not `this.write`: guesses under one idempotency key must each count.
    const { result } = await this.core.store.write("takeGuess", { ...proofOf(route), most: MOST_GUESSES });
    if (!result?.codeHash) throw badRequest("No code is valid for this URL now: send a new one", "no_code");
    if (!sameSignature(hashOf(code, route.record), result.codeHash)) {
      throw badRequest(`That is not the newest code. Tries left: ${MOST_GUESSES - result.guesses}`, "wrong_code");
    }
    if (!(await markProved(this.core, route))) throw conflict(MOVED);
    return this.get(app, endpoint);
  }

  /** Sends one of an event type's examples as a real message, to this endpoint only, whatever its filters say. */
  async sendExample(app: string, endpoint: string, input: EventExampleIn): Promise<MessageOut> {
    const { core } = this;
    validate(EventExampleIn, input);
    const { record } = await this.enabledRoute(app, endpoint);
    const limits = { maxPayload: payloadLimit(core.settings, "sent"), now: core.clock.now() };
    const draft = exampleDraft(input, await core.one(Catalog).load(), limits);
    await spend(core, "examples", record);
    const recipients: Draft["recipients"] = ({ endpoints }) => {
      const recipient = endpoints.find((candidate) => candidate.record.key === record.key);
      if (!recipient) throw notFound("Endpoint", endpoint);
      return [recipient];
    };
    const intaken = await this.once("example", (claim) =>
      core
        .one(Intake)
        .accept({ app: () => this.cachedApp(app), drafts: () => [{ ...draft, recipients }], claim: () => claim }),
    );
    // An example has no claim but its idempotency key, so it is never refused as taken.
    const message = (intaken.kind === "committed" && intaken.messages[0]) as MessageRecord;
    return messageView(message, this.caller.presenter);
  }

  async #httpRoute(app: string, endpoint: string): Promise<EndpointRoute> {
    const route = await this.route(app, endpoint);
    if (route.record.kind === "http") return route;
    throw badRequest('Only an endpoint of the kind "http" has a URL to prove', "not_an_http_endpoint");
  }
}

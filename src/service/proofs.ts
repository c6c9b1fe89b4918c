import { randomBytes } from "node:crypto";
import { changeEndpoint } from "../delivery/endpoint-changes.ts";
import type { EndpointRoute } from "../delivery/endpoint-route.ts";
import type { Answer } from "../egress/client.ts";
import { formatDate } from "../model/dates.ts";
import type { ChallengeOut } from "../model/schemas/ownership.ts";
import { SECOND } from "../model/units.ts";
import type { Core } from "./core.ts";
import { edit } from "./edit.ts";

export type ChallengeResult = Omit<ChallengeOut, "verified">;

const LONGEST_TIMEOUT = 15 * SECOND;

/** A signed request that is no message, so it leaves no trace in lists or history. */
export function postUnrecorded(
  { client, clock, keys }: Core,
  route: EndpointRoute,
  event: { type: string; data: object },
  extraHeaders: string[] = [],
): Promise<Answer> {
  const { target, signer, headers: fixed } = route.sender;
  const now = clock.now();
  const body = Buffer.from(JSON.stringify({ type: event.type, timestamp: formatDate(now), data: event.data }));
  const headers = [...fixed, "content-type", "application/json", ...extraHeaders];
  signer.sign(headers, keys.id("msg_"), now, body);
  return new Promise((resolve) =>
    client.post(target, headers, body, Math.min(route.timeout, LONGEST_TIMEOUT), resolve),
  );
}

/** Never quotes the answer: a URL that echoes requests would hand the code to someone who does not own it. */
export function explainFailure({ status, cause, body }: Answer): string {
  if (status === 0) return `The URL could not be reached. ${body.toString()}`;
  if (cause === "redirect") return `The URL answered ${status}, and redirects are not followed. Enter the final URL.`;
  return cause === "status" ? `The URL answered ${status} instead of 2xx.` : "The URL's answer did not arrive in full.";
}

export async function sendChallenge(core: Core, route: EndpointRoute): Promise<ChallengeResult> {
  const challenge = randomBytes(32).toString("base64");
  const event = { type: "webhook.challenge", data: { endpointId: route.record.id } };
  const answer = await postUnrecorded(core, route, event, ["webhook-challenge", challenge]);
  const { status, cause, challengeResponse } = answer;
  const result = (passed: boolean, detail: string): ChallengeResult => ({ passed, detail, responseStatusCode: status });
  if (cause !== undefined) return result(false, explainFailure(answer));
  if (challengeResponse === undefined) {
    return result(
      false,
      `The URL answered ${status} without a webhook-challenge-response header. If it cannot answer challenges, send it a code.`,
    );
  }
  return route.sender.signer.answersChallenge(challenge, challengeResponse, core.clock.now())
    ? result(true, "The URL answered the challenge.")
    : result(false, "The URL's webhook-challenge-response is wrong. Check that it uses this endpoint's secret.");
}

/** Lets the held deliveries go, unless the endpoint has moved on from the URL that `proved` had. */
export async function markProved(core: Core, proved: EndpointRoute): Promise<boolean> {
  const { key, id, appKey, url } = proved.record;
  const isSame = await edit(async () => {
    const current = await core.store.read("findEndpoint", { appKey, name: id });
    if (current?.key !== key || current.url !== url) return false;
    const update = { key, version: current.version, fields: { unverified: 0 as const }, restart: true };
    if (current.unverified) await changeEndpoint(core, proved.app.record, update);
    return true;
  });
  if (!isSame) return false;
  core.dispatcher.wake();
  await core.store.write("endProof", { endpointKey: key, url });
  return true;
}

import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { EndpointOut, EndpointSecretOut } from "../../model/schemas/endpoints.ts";
import type { PolledMessage, PollOut } from "../../model/schemas/pull.ts";
import type { SourceOut } from "../../model/schemas/sources.ts";
import { type SignedRequest, type SignOptions, sign, testKeys } from "../../signing/index.ts";
import { batchPaths } from "../../signing/selector.ts";
import { stamped } from "../../signing/sign.ts";
import { providerOf } from "../../signing/source.ts";
import { path, unlessMissing } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { CliError, messageOf } from "../frame/errors.ts";
import { isSuccess, neverConnected, parseUrl, shownUrl } from "../frame/http.ts";
import { secretOption } from "../frame/input.ts";
import { bold, cyan, dim, formatSpan, red } from "../frame/text.ts";
import { duration, list, pairs } from "../frame/values.ts";
import { findOwner } from "../manage/owner.ts";
import { excerpt, statusText } from "../outcome.ts";
import { post } from "../signatures/post.ts";
import { providerNamed } from "../signatures/provider.ts";
import { clockTime, untilInterrupted } from "./feed.ts";

interface ListenInput {
  app: string;
  forward: string;
  provider?: string;
  secret?: string;
  endpoint?: string;
  type?: string[];
  header?: string[];
  timeout: string;
}

type Provider = SignOptions["provider"];

interface Forwarding {
  signing: SignOptions;
  /** The source's own provider, which cut its batches into messages. */
  origin: Provider | undefined;
  timeout: number;
}

const RETRY_MS = 500;
/** A receiver that breaks off this often on one message is probably brought down by it. */
const MOST_BREAKS = 3;

/** Puts one element of a provider's batch back into a batch, as the receiver expects. */
function rebatched(origin: Provider | undefined, body: Buffer, eventType: string): Buffer {
  const batch = origin && providerOf(origin).batch;
  if (!batch) return body;
  const { array, element } = batchPaths(batch);
  const opening = (names: readonly string[]): string => names.map((name) => `{${JSON.stringify(name)}:`).join("");
  // Meta names the kind of object beside the batch, and the message's type begins with it.
  const beside = origin === "meta" ? `,"object":${JSON.stringify(eventType.split(".")[0])}` : "";
  const closing = `${"}".repeat(element.length)}]${beside}${"}".repeat(array.length)}`;
  return Buffer.concat([Buffer.from(`${opening(array)}[${opening(element)}`), body, Buffer.from(closing)]);
}

async function forward({ out }: Cli, message: PolledMessage, how: Forwarding, signal: AbortSignal): Promise<void> {
  const { id, eventType, providerId } = message;
  const label = [clockTime(Date.now()), "  ", id, "  ", cyan(eventType), "  "];
  const giveUp = (error: string): void => {
    out.line(label, red(error));
    out.json({ id, eventType, error });
  };
  if (message.body === undefined) return giveUp("its payload has been expunged");
  const body = rebatched(how.origin, Buffer.from(message.body, "base64"), eventType);
  const headers = { ...message.headers, ...how.signing.headers };
  for (let tries = 0, breaks = 0; ; tries++) {
    let request: SignedRequest;
    try {
      const fresh = stamped(providerOf(how.signing.provider), body, Date.now());
      request = sign({ ...how.signing, id: providerId ?? id, type: eventType, headers, body: fresh });
    } catch (error) {
      return giveUp(`it cannot be signed in this scheme: ${messageOf(error)}`);
    }
    try {
      const { status, ms, body: answer } = await post(request, how.timeout, signal);
      out.line(label, statusText(status), dim(` in ${formatSpan(ms)}`), !isSuccess(status) && ["  ", excerpt(answer)]);
      out.json({ id, eventType, status, durationMs: Math.round(ms) });
      return;
    } catch (error) {
      signal.throwIfAborted();
      if (!neverConnected((error as Error).cause) && ++breaks === MOST_BREAKS) return giveUp(messageOf(error));
      if (tries === 0) out.warn(messageOf(error), ". Messages wait for it.");
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}

/** The user's secret; else the endpoint's where the scheme can use it; else new test keys. */
async function keysOf(
  cli: Cli,
  route: string,
  provider: Provider,
  given?: string,
): Promise<ReturnType<typeof testKeys>> {
  const own = await secretOption(cli, given ?? cli.env.HOOKWRIGHT_SECRET);
  if (own) return { secret: undefined, signingSecret: own };
  const { scheme } = providerOf(provider);
  if (scheme.family !== "standard-webhooks" && (scheme.family !== "hmac" || scheme.key)) return testKeys(provider);
  const { key } = await cli.api.get<EndpointSecretOut>(`${route}/secret`);
  return { secret: key, signingSecret: key };
}

export async function listen(cli: Cli, input: ListenInput): Promise<void> {
  const { api, out } = cli;
  const url = parseUrl("--forward", input.forward);
  const timeout = duration("--timeout", input.timeout);
  const headers = pairs("--header", ":", input.header);
  const chosen = input.provider === undefined ? undefined : providerNamed(input.provider);
  const { kind, base } = await findOwner(api, input.app);
  const origin = kind === "source" ? ((await api.get<SourceOut>(base)).provider as Provider) : undefined;
  const provider = chosen ?? origin ?? "standard-webhooks";

  // From here on there is an endpoint to remove, so Ctrl-C must not end the process.
  cli.interruption();
  const uid = input.endpoint ?? `listen-${randomBytes(4).toString("hex")}`;
  const route = base + path`/endpoint/${uid}`;
  const fields = { kind: "pull", uid, eventTypes: list(input.type), description: "Made by hookwright listen" };
  const kept = input.endpoint && (await api.get<EndpointOut>(route).catch(unlessMissing));
  const endpoint = kept || (await api.post<EndpointOut>(`${base}/endpoint`, fields));
  if (endpoint.kind !== "pull") throw new CliError(`${uid} is no pull endpoint: choose another name`);
  if (kept && input.type) await api.call("PATCH", route, { body: { eventTypes: fields.eventTypes } });

  const poller = base + path`/poller/${endpoint.id}/consumer/listen`;
  let iterator: string | undefined;
  try {
    const { secret, signingSecret } = await keysOf(cli, route, provider, input.secret);
    const signing = { provider, secret: signingSecret, url: url.href, headers, endpointId: endpoint.id };
    // A secret that cannot sign is refused now, before any message is taken.
    sign(signing);
    const scheme = providerOf(provider).displayName;
    out.line("Forwarding ", bold(input.app), " to ", bold(shownUrl(url)), `, signed as ${scheme}. Ctrl-C stops.`);
    if (secret) out.line("Your receiver's secret: ", bold(secret), dim("  (or bring its own with --secret)"));
    out.json({ ready: true, endpoint: endpoint.id, secret });
    const how = { signing, origin: provider === origin ? origin : undefined, timeout };
    await untilInterrupted(cli, async (signal) => {
      const page = await api.call<PollOut>("GET", poller, { query: { iterator, wait: 20, with_body: true }, signal });
      for (const message of page.data) {
        await forward(cli, message, how, signal);
        iterator = message.iterator;
      }
      iterator = page.iterator;
      if (page.data.length === 0) await sleep(RETRY_MS, undefined, { signal });
    });
  } finally {
    const leftover = `endpoint ${uid} is still there: hookwright endpoint delete ${input.app} ${uid}`;
    if (iterator)
      await api.get(poller, { iterator, limit: 1 }).catch(() => out.warn("the last messages were not acknowledged"));
    if (!input.endpoint)
      await api
        .call("DELETE", route)
        .catch(unlessMissing)
        .catch(() => out.warn(leftover));
  }
}

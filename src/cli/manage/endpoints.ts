import type { EndpointOut, EndpointSecretOut, EndpointStats } from "../../model/schemas/endpoints.ts";
import type { MessageOut } from "../../model/schemas/messages.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { jsonOption, secretOption } from "../frame/input.ts";
import { bold, formatCount, formatTime, green, red, type Styled, yellow } from "../frame/text.ts";
import { integer, list as listOf, optional, pairs, seconds, windowOf } from "../frame/values.ts";
import { showAccepted } from "../outcome.ts";
import { findOwner } from "./owner.ts";
import { bodyOf, type ListInput, metadataText, patch, printList, rateText, remove } from "./resource.ts";
import { followTask } from "./task.ts";

interface Target {
  app: string;
  endpoint: string;
}

interface EndpointInput extends Target {
  target?: string;
  to?: string;
  pull?: boolean;
  uid?: string;
  description?: string;
  type?: string[];
  channel?: string[];
  header?: string[];
  secret?: string;
  scheme?: string[];
  retrySchedule?: string;
  timeout?: string;
  rate?: string;
  maxConcurrency?: string;
  ordered?: boolean;
  pauseOnDeadLetter?: boolean;
  filter?: string;
  customerOwned?: boolean;
  disable?: boolean;
  enable?: boolean;
  metadata?: string[];
  fields?: string;
}

async function routeOf({ api }: Cli, { app, endpoint }: Target): Promise<string> {
  return (await findOwner(api, app)).base + path`/endpoint/${endpoint}`;
}

export function healthOf({ disabled, disabledReason, paused, verified, breaker, failingSince }: EndpointOut): Styled {
  if (disabled) return red(disabledReason && disabledReason !== "manual" ? `disabled (${disabledReason})` : "disabled");
  if (paused) return yellow("paused");
  if (!verified) return yellow("unverified");
  if (breaker === "open") return red("breaker open");
  return failingSince ? yellow("failing") : green("active");
}

export function addressOf({ kind, url }: Pick<EndpointOut, "kind" | "url">): string {
  return kind === "pull" ? "(pull)" : url;
}

function scheduleText(schedule: NonNullable<EndpointOut["retrySchedule"]>): string {
  return Array.isArray(schedule) ? schedule.join(",") || "none" : JSON.stringify(schedule).replaceAll('"', "");
}

function show({ out }: Cli, verb: string, endpoint: EndpointOut, more: Record<string, string> = {}): void {
  const { id, uid, description, retrySchedule, timeout, throttleRate, filter, failingSince } = endpoint;
  out.line(verb, bold(addressOf(endpoint)));
  out.fields({
    id,
    uid,
    description,
    state: healthOf(endpoint),
    "failing since": failingSince && formatTime(failingSince),
    types: endpoint.eventTypes?.join(", ") || "all",
    channels: endpoint.channels?.join(", "),
    filter: filter && JSON.stringify(filter),
    schemes: endpoint.signatureSchemes.join(", "),
    retries: retrySchedule && scheduleText(retrySchedule),
    timeout,
    rate: rateText(throttleRate),
    concurrency: endpoint.maxConcurrency,
    ordered: endpoint.ordered && "yes",
    "after a dead letter": endpoint.pauseOnDeadLetter && "pause",
    "customer-owned": endpoint.customerOwned && "yes",
    metadata: metadataText(endpoint.metadata),
    ...more,
  });
}

/** An empty value takes the selection off, which the API spells null. */
function selectionOf(values: string[] | undefined): string[] | null | undefined {
  const names = listOf(values);
  return names?.length === 0 ? null : names;
}

async function fieldsOf(cli: Cli, input: EndpointInput): Promise<Record<string, unknown>> {
  const { uid, description, retrySchedule, timeout, ordered, customerOwned, filter, disable, enable } = input;
  if (disable && enable) throw usageError("give --disable or --enable, not both");
  return bodyOf(cli, "endpoint", input.fields, {
    url: input.target ?? input.to,
    kind: input.pull ? "pull" : undefined,
    uid,
    description,
    eventTypes: selectionOf(input.type),
    channels: selectionOf(input.channel),
    headers: pairs("--header", ":", input.header),
    secret: await secretOption(cli, input.secret),
    signatureSchemes: listOf(input.scheme),
    retrySchedule,
    timeout,
    throttleRate: optional(integer, "--rate", input.rate),
    maxConcurrency: optional(integer, "--max-concurrency", input.maxConcurrency),
    ordered,
    pauseOnDeadLetter: input.pauseOnDeadLetter,
    filter: filter === undefined ? undefined : JSON.parse((await jsonOption(cli, "--filter", filter)).toString()),
    customerOwned,
    disabled: enable ? false : disable,
    metadata: pairs("--metadata", "=", input.metadata),
  });
}

export async function list(cli: Cli, input: ListInput & { app: string }): Promise<void> {
  await printList<EndpointOut>(cli, input, {
    route: `${(await findOwner(cli.api, input.app)).base}/endpoint`,
    empty: `No endpoints. Make one: hookwright endpoint create ${input.app} https://example.com/hooks`,
    columns: {
      id: ({ id }) => id,
      uid: ({ uid }) => uid,
      state: healthOf,
      url: addressOf,
      types: ({ eventTypes }) => eventTypes?.join(",") || "all",
    },
  });
}

export async function get(cli: Cli, target: Target): Promise<void> {
  const route = await routeOf(cli, target);
  const endpoint = await cli.api.get<EndpointOut>(route);
  const stats = await cli.api.get<EndpointStats>(`${route}/stats`);
  const [succeeded, pending, dead] = [stats.success, stats.pending + stats.sending, stats.fail].map(formatCount);
  show(cli, "", endpoint, { deliveries: `${succeeded} succeeded, ${pending} pending, ${dead} dead` });
  cli.out.json({ ...endpoint, stats });
}

export async function create(cli: Cli, input: EndpointInput): Promise<void> {
  const body = await fieldsOf(cli, input);
  if (body.url === undefined && body.kind !== "pull") throw usageError("give the endpoint's URL, or --pull");
  const route = `${(await findOwner(cli.api, input.app)).base}/endpoint`;
  const endpoint = await cli.api.post<EndpointOut>(route, body);
  show(cli, "Created ", endpoint);
  cli.out.json(endpoint);
  if (body.secret !== undefined || endpoint.kind === "pull") return;
  cli.out.line(`Its signing secret: hookwright endpoint secret ${input.app} ${endpoint.uid ?? endpoint.id}`);
}

export async function update(cli: Cli, input: EndpointInput): Promise<void> {
  const { headers, ...body } = await fieldsOf(cli, input);
  const route = await routeOf(cli, input);
  // Their own route adds to the headers that are there, where the endpoint's would replace them.
  const onlyHeaders = headers && Object.keys(body).length === 0;
  const endpoint = onlyHeaders ? await cli.api.get<EndpointOut>(route) : await patch<EndpointOut>(cli, route, body);
  if (headers) await patch(cli, `${route}/headers`, { headers });
  show(cli, "Updated ", endpoint);
  cli.out.json(endpoint);
}

export async function destroy(cli: Cli, target: Target): Promise<void> {
  await remove(cli, await routeOf(cli, target), "endpoint", "Its pending deliveries are cancelled.");
}

function switcher(action: string, done: string): (cli: Cli, target: Target) => Promise<void> {
  return async (cli, target) => {
    const route = await routeOf(cli, target);
    await cli.api.post(`${route}/${action}`);
    cli.out.line(done);
    if (cli.out.isJson) cli.out.json(await cli.api.get(route));
  };
}

export const pause = switcher("pause", "Paused. Deliveries wait, and use up no attempts.");
export const resume = switcher("resume", "Resumed.");

export async function secret(cli: Cli, target: Target): Promise<void> {
  const keys = await cli.api.get<EndpointSecretOut>(`${await routeOf(cli, target)}/secret`);
  cli.out.line(keys.key);
  cli.out.json(keys);
  if (cli.out.isJson) return;
  if (keys.publicKey) cli.out.note(`Its Ed25519 public key is ${keys.publicKey}`);
  if (keys.previousExpiresAt) cli.out.note(`The older secret also signs until ${formatTime(keys.previousExpiresAt)}.`);
}

export async function rotateSecret(cli: Cli, input: Target & { secret?: string; grace?: string }): Promise<void> {
  const key = await secretOption(cli, input.secret);
  const gracePeriodSeconds = optional(seconds, "--grace", input.grace);
  await cli.api.post(`${await routeOf(cli, input)}/secret/rotate`, { key, gracePeriodSeconds });
  await secret(cli, input);
}

export async function test(cli: Cli, input: Target & { type?: string }): Promise<void> {
  const body = { eventType: input.type ?? "svix.ping" };
  showAccepted(cli.out, await cli.api.post<MessageOut>(`${await routeOf(cli, input)}/send-example`, body));
}

export async function recover(
  cli: Cli,
  input: Target & { since: string; missing?: boolean; wait: boolean },
): Promise<number> {
  const route = `${await routeOf(cli, input)}/${input.missing ? "replay-missing" : "recover"}`;
  return followTask(cli, await cli.api.post(route, windowOf(input)), input.wait);
}

import type { RejectionsOut, RotateTokenOut, SourceOut, SourceStats } from "../../model/schemas/sources.ts";
import type { Cli } from "../frame/cli.ts";
import { secretOption } from "../frame/input.ts";
import { SOURCES } from "../frame/routes.ts";
import { bold, cyan, formatCount, formatTime, red, yellow } from "../frame/text.ts";
import { optional, pairs, seconds } from "../frame/values.ts";
import { providerNamed } from "../signatures/provider.ts";
import { bareName, baseOf } from "./owner.ts";
import { bodyOf, type ListInput, metadataText, patch, printList, remove } from "./resource.ts";

interface SourceInput {
  source: string;
  uid?: string;
  name?: string;
  provider?: string;
  secret?: string[];
  verifyToken?: string;
  tolerance?: string;
  metadata?: string[];
  fields?: string;
}

const routeOf = ({ source }: SourceInput): string => baseOf({ kind: "source", id: bareName(source) });
const providerOf = ({ provider }: SourceOut): string => (typeof provider === "string" ? provider : "custom");

function show({ out }: Cli, verb: string, source: SourceOut, more: Record<string, string> = {}): void {
  const { id, uid, ingestUrl, unsigned, hasSecret, verificationToken } = source;
  out.line(verb, bold(source.name));
  out.fields({
    id,
    uid,
    provider: providerOf(source),
    "ingest URL": ingestUrl && cyan(ingestUrl),
    signature: unsigned ? yellow("not checked: keep the URL secret") : hasSecret ? "checked" : yellow("no secret yet"),
    "verification token": verificationToken,
    metadata: metadataText(source.metadata),
    ...more,
  });
}

async function fieldsOf(cli: Cli, input: SourceInput): Promise<object> {
  const { uid, name, provider, secret, verifyToken } = input;
  return bodyOf(cli, "source", input.fields, {
    uid,
    name,
    provider: provider === undefined ? undefined : providerNamed(provider),
    secret: secret && (await Promise.all(secret.map((value) => secretOption(cli, value)))),
    verifyToken,
    tolerance: optional(seconds, "--tolerance", input.tolerance),
    metadata: pairs("--metadata", "=", input.metadata),
  });
}

export function list(cli: Cli, input: ListInput & { search?: string }): Promise<void> {
  return printList<SourceOut>(cli, input, {
    route: SOURCES,
    query: { search: input.search },
    empty: "No sources. Make one: hookwright source create stripe --provider stripe --secret whsec_...",
    columns: { id: ({ id }) => id, uid: ({ uid }) => uid, name: ({ name }) => name, provider: providerOf },
  });
}

export async function get(cli: Cli, input: SourceInput): Promise<void> {
  const source = await cli.api.get<SourceOut>(routeOf(input));
  const stats = await cli.api.get<SourceStats>(`${routeOf(input)}/stats`);
  show(cli, "", source, { rejected: formatCount(stats.rejected), duplicates: formatCount(stats.duplicates) });
  cli.out.json({ ...source, stats });
}

export async function create(cli: Cli, input: SourceInput): Promise<void> {
  const source = await cli.api.post<SourceOut>(SOURCES, await fieldsOf(cli, input));
  show(cli, "Created ", source);
  cli.out.json(source);
}

export async function update(cli: Cli, input: SourceInput): Promise<void> {
  const source = await patch<SourceOut>(cli, routeOf(input), await fieldsOf(cli, input));
  show(cli, "Updated ", source);
  cli.out.json(source);
}

export function destroy(cli: Cli, input: SourceInput): Promise<void> {
  return remove(cli, routeOf(input), "source", "Its URL stops working, and its messages go with it.");
}

export async function rotateUrl(cli: Cli, input: SourceInput & { grace?: string }): Promise<void> {
  const gracePeriodSeconds = optional(seconds, "--grace", input.grace);
  const address = await cli.api.post<RotateTokenOut>(`${routeOf(input)}/token/rotate`, { gracePeriodSeconds });
  cli.out.line(address.ingestUrl);
  cli.out.json(address);
}

export async function rejections({ api, out }: Cli, input: SourceInput): Promise<void> {
  const found = await api.get<RejectionsOut>(`${routeOf(input)}/rejection`);
  out.json(found);
  if (found.data.length === 0) return out.line("No request was rejected.");
  out.table(
    ["time", "status", "reason", "what to fix"],
    found.data.map(({ timestamp, status, reason, detail }) => [formatTime(timestamp), status, red(reason), detail]),
  );
  out.line("In all: ", found.counts.map(({ reason, count }) => `${formatCount(count)} ${reason}`).join(", "));
}

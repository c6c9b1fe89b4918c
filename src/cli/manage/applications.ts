import type { AppPortalAccessOut } from "../../model/schemas/access.ts";
import type { ApplicationOut } from "../../model/schemas/applications.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { bold, formatTime } from "../frame/text.ts";
import { integer, optional, pairs, seconds } from "../frame/values.ts";
import { bodyOf, type ListInput, metadataText, patch, printList, rateText, remove } from "./resource.ts";

interface AppInput {
  app: string;
  name?: string;
  uid?: string;
  rate?: string;
  metadata?: string[];
  fields?: string;
}

function show({ out }: Cli, verb: string, app: ApplicationOut): void {
  out.json(app);
  out.line(verb, bold(app.name));
  const { id, uid, throttleRate, metadata, createdAt } = app;
  const rate = rateText(throttleRate);
  out.fields({ id, uid, rate, metadata: metadataText(metadata), created: formatTime(createdAt) });
}

function fieldsOf(cli: Cli, { name, uid, rate, metadata, fields }: AppInput): Promise<object> {
  const throttleRate = optional(integer, "--rate", rate);
  return bodyOf(cli, "application", fields, { name, uid, throttleRate, metadata: pairs("--metadata", "=", metadata) });
}

export function list(cli: Cli, input: ListInput & { search?: string }): Promise<void> {
  return printList<ApplicationOut>(cli, input, {
    route: "app",
    query: { search: input.search },
    empty: "No applications. Make one: hookwright app create Acme --uid acme",
    columns: {
      id: ({ id }) => id,
      uid: ({ uid }) => uid,
      name: ({ name }) => name,
      created: ({ createdAt }) => formatTime(createdAt),
    },
  });
}

export async function get(cli: Cli, { app }: AppInput): Promise<void> {
  show(cli, "", await cli.api.get(path`app/${app}`));
}

export async function create(cli: Cli, input: AppInput): Promise<void> {
  show(cli, "Created ", await cli.api.post("app", await fieldsOf(cli, input)));
}

export async function update(cli: Cli, input: AppInput): Promise<void> {
  show(cli, "Updated ", await patch(cli, path`app/${input.app}`, await fieldsOf(cli, input)));
}

export function destroy(cli: Cli, { app }: AppInput): Promise<void> {
  return remove(cli, path`app/${app}`, "application", "Its endpoints and messages go with it.");
}

export async function portal(cli: Cli, input: { app: string; readOnly?: boolean; expires?: string }): Promise<void> {
  const body = { readOnly: input.readOnly, expiry: optional(seconds, "--expires", input.expires) };
  const link = await cli.api.post<AppPortalAccessOut>(path`auth/app-portal-access/${input.app}`, body);
  cli.out.line(link.url);
  cli.out.json(link);
}

import type { EventTypeImportOut, EventTypeOut } from "../../model/schemas/event-types.ts";
import { ApiError, path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { CliError } from "../frame/errors.ts";
import { jsonOption, nameOf, readText } from "../frame/input.ts";
import { bold, plural, type Text, yellow } from "../frame/text.ts";
import { list as listOf } from "../frame/values.ts";
import { excerpt } from "../outcome.ts";
import { bodyOf, type ListInput, patch, printList, remove } from "./resource.ts";

interface TypeInput {
  name: string;
  description?: string;
  schema?: string;
  schemaVersion: string;
  sensitive?: string[];
  deprecated?: boolean;
  fields?: string;
}

const routeOf = ({ name }: TypeInput): string => path`event-type/${name}`;
const versionsOf = ({ schemas }: EventTypeOut): string => Object.keys(schemas ?? {}).join(", ");
const stateOf = ({ archived, deprecated }: EventTypeOut): Text =>
  (archived || deprecated) && yellow(archived ? "archived" : "deprecated");

function show({ out }: Cli, verb: string, type: EventTypeOut): void {
  out.json(type);
  out.line(verb, bold(type.name));
  out.fields({
    description: excerpt(type.description, 500),
    state: stateOf(type),
    "schema versions": versionsOf(type),
    "sensitive fields": type.sensitiveFields.join(", "),
  });
}

async function fieldsOf(cli: Cli, input: TypeInput, schemas?: EventTypeOut["schemas"]): Promise<object> {
  const { description, schema, schemaVersion, deprecated } = input;
  const added = schema && { [schemaVersion]: JSON.parse((await jsonOption(cli, "--schema", schema)).toString()) };
  return bodyOf(cli, "event type", input.fields, {
    description,
    deprecated,
    schemas: added ? { ...schemas, ...added } : undefined,
    sensitiveFields: listOf(input.sensitive),
  });
}

export function list(cli: Cli, input: ListInput & { archived?: boolean }): Promise<void> {
  return printList<EventTypeOut>(cli, input, {
    route: "event-type",
    query: { include_archived: input.archived, with_content: true },
    empty: "No event types. Make one: hookwright event-type create invoice.paid",
    columns: {
      name: (type) => [type.name, stateOf(type) && [" ", stateOf(type)]],
      versions: versionsOf,
      description: ({ description }) => excerpt(description, 70),
    },
  });
}

export async function get(cli: Cli, input: TypeInput): Promise<void> {
  const type = await cli.api.get<EventTypeOut>(routeOf(input));
  show(cli, "", type);
  for (const [version, schema] of Object.entries(type.schemas ?? {})) {
    cli.out.line(bold(`Schema ${version}`));
    for (const line of JSON.stringify(schema, null, 2).split("\n")) cli.out.line("  ", line);
  }
}

export async function create(cli: Cli, input: TypeInput): Promise<void> {
  const body = { description: "", ...(await fieldsOf(cli, input)), name: input.name };
  show(cli, "Created ", await cli.api.post("event-type", body));
}

export async function update(cli: Cli, input: TypeInput): Promise<void> {
  const { schemas } = await cli.api.get<EventTypeOut>(routeOf(input));
  show(cli, "Updated ", await patch(cli, routeOf(input), await fieldsOf(cli, input, schemas)));
}

export function destroy(cli: Cli, input: TypeInput): Promise<void> {
  return remove(cli, routeOf(input), "event type", "It is archived, and can be created again.", "Archived");
}

export async function importOpenapi(
  cli: Cli,
  input: { file: string; dryRun?: boolean; replaceAll?: boolean },
): Promise<void> {
  const { file, dryRun, replaceAll } = input;
  const body = { specRaw: await readText(cli, file), dryRun, replaceAll };
  if (body.specRaw.trim() === "") throw new CliError(`${nameOf(file)} is empty`);
  const { data } = await cli.api.post<EventTypeImportOut>("event-type/import/openapi", body).catch((error) => {
    if (!(error instanceof ApiError && error.status === 422)) throw error;
    throw new CliError(`${nameOf(file)}: ${error.message.replace(/^specRaw(: |\.)/, "")}`);
  });
  for (const name of data.modified) cli.out.line("  ", name);
  cli.out.line(`${dryRun ? "Would import" : "Imported"} ${plural(data.modified.length, "event type")}.`);
  cli.out.json(data);
}

import { ApplicationIn } from "../../model/schemas/applications.ts";
import { EndpointIn } from "../../model/schemas/endpoints.ts";
import { EventTypeIn } from "../../model/schemas/event-types.ts";
import { SourceIn } from "../../model/schemas/sources.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { jsonOption } from "../frame/input.ts";

const SCHEMAS = { application: ApplicationIn, endpoint: EndpointIn, "event type": EventTypeIn, source: SourceIn };
export type Resource = keyof typeof SCHEMAS;

/** What `--fields` holds. The API ignores names that it does not know, so a misspelt one would pass for done. */
export async function readFields(cli: Cli, resource: Resource, value: string): Promise<object> {
  const fields = JSON.parse((await jsonOption(cli, "--fields", value)).toString());
  if (fields?.constructor !== Object) throw usageError("--fields must be a JSON object");
  const known = Object.keys(SCHEMAS[resource].properties);
  const unknown = Object.keys(fields).find((name) => !known.includes(name));
  if (unknown === undefined) return fields;
  throw usageError(`--fields has "${unknown}", which no ${resource} has`, `The fields are ${known.sort().join(", ")}.`);
}

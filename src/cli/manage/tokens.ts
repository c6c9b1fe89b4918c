import type { NewTokenOut, TokenOut } from "../../model/schemas/access.ts";
import { parseDuration } from "../../model/units.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { dim, formatTime } from "../frame/text.ts";
import { time } from "../frame/values.ts";
import { labelOf, scopeOf } from "./owner.ts";
import { type ListInput, printList } from "./resource.ts";

interface TokenInput {
  name: string;
  role: string;
  app?: string;
  expires?: string;
}

/** The token stands alone on stdout, for `$(...)`. */
export function showNew({ out }: Cli, made: NewTokenOut): void {
  out.json(made);
  out.line(made.token);
  if (!out.isJson) out.note(dim(`Made ${made.id}, with the role ${made.role}. The token is shown only this once.`));
}

export function list(cli: Cli, input: ListInput): Promise<void> {
  return printList<TokenOut>(cli, input, {
    route: "auth/token",
    empty: "No stored tokens. Make one: hookwright token create backend --role send",
    columns: {
      id: ({ id }) => id,
      name: ({ name }) => name,
      role: ({ role }) => role,
      app: ({ application }) => (application ? labelOf(application) : "all"),
      expires: ({ expiresAt }) => (expiresAt ? formatTime(expiresAt) : "never"),
    },
  });
}

export async function create(cli: Cli, { name, role, app, expires }: TokenInput): Promise<void> {
  const lifetime = parseDuration(expires ?? "");
  const end =
    expires === undefined ? undefined : lifetime === undefined ? time("--expires", expires) : Date.now() + lifetime;
  const body = { name, role, ...(await scopeOf(cli.api, app)), expiresAt: end === undefined ? end : new Date(end) };
  showNew(cli, await cli.api.post("auth/token", body));
}

export async function revoke(cli: Cli, { id }: { id: string }): Promise<void> {
  await cli.confirm(`Revoke ${id}? Whatever uses it stops working.`);
  await cli.api.call("DELETE", path`auth/token/${id}`);
  cli.out.line(`Revoked ${id}.`);
  cli.out.json({ revoked: id });
}

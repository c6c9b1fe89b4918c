import { CONFIRM_OPTIONS, type CommandSpec, DATABASE_OPTIONS, LIST_OPTIONS } from "../../frame/command.ts";
import { group } from "./group.ts";

export const TOKENS = group("token", () => import("../tokens.ts"), {
  list: {
    run: "list",
    summary: "List API tokens",
    options: LIST_OPTIONS,
    examples: { "Who has access": "hookwright token list" },
  },
  create: {
    run: "create",
    summary: "Create an API token, and print it once",
    arguments: { "<name>": "Who or what will use it" },
    options: {
      "--role <role>": { description: "admin, send, support, poll or metrics", required: true },
      "--app <app>": "Bind it to one application or source",
      "--expires <when>": "A lifetime such as 90d, or a date",
    },
    examples: { "For your backend": "hookwright token create backend --role send --expires 365d" },
  },
  revoke: {
    run: "revoke",
    summary: "Revoke an API token",
    arguments: { "<id>": "As `token list` shows it" },
    options: CONFIRM_OPTIONS,
    examples: { "It asks first": "hookwright token revoke tok_3tHt7PM00X2x7WRuJioOZ44wqi8" },
  },
});

export const RECOVER_TOKEN: CommandSpec = {
  name: "token recover",
  summary: "Make an admin token straight in the database, when the last is lost",
  details:
    "Needs the database and its encryption key, and no token. The server may be running. Revoke the lost token afterwards.",
  options: DATABASE_OPTIONS,
  examples: { "On the server's machine": "hookwright token recover --database /var/lib/hookwright/hookwright.db" },
  load: async () => (await import("../../upkeep/recover.ts")).recover,
};

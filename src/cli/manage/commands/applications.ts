import { CONFIRM_OPTIONS, LIST_OPTIONS } from "../../frame/command.ts";
import { FIELDS, group, METADATA, SEARCH, UID } from "./group.ts";

const APP = { "<app>": "Its id or uid" };
const APP_FIELDS = { ...UID, "--rate <n>": "Messages a second to each endpoint", ...METADATA, ...FIELDS };

export const APPLICATIONS = group("app", () => import("../applications.ts"), {
  list: {
    run: "list",
    summary: "List applications",
    options: { ...SEARCH, ...LIST_OPTIONS },
    examples: { "Find one": "hookwright app list --search acme" },
  },
  get: {
    run: "get",
    summary: "Show an application",
    arguments: APP,
    examples: { "By its uid": "hookwright app get acme" },
  },
  create: {
    run: "create",
    summary: "Create an application",
    arguments: { "<name>": "Your customer's name" },
    options: APP_FIELDS,
    examples: { "With a uid to send to": "hookwright app create 'Acme Inc' --uid acme" },
  },
  update: {
    run: "update",
    summary: "Change an application",
    arguments: APP,
    options: { "--name <name>": "Its new name", ...APP_FIELDS },
    examples: { "Limit its rate": "hookwright app update acme --rate 50" },
  },
  delete: {
    run: "destroy",
    summary: "Delete an application with all that it holds",
    arguments: APP,
    options: CONFIRM_OPTIONS,
    examples: { "From a script": "hookwright app delete acme --yes" },
  },
  portal: {
    run: "portal",
    summary: "Make a link to its customer portal",
    arguments: APP,
    options: { "--read-only": "For looking only", "--expires <duration>": "From 1h to 7d; else 7d" },
    examples: { "For one hour": "hookwright app portal acme --expires 1h" },
  },
});

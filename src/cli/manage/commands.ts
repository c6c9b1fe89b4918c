import { FAILURE_CAUSES } from "../../model/failure.ts";
import {
  API_OPTIONS,
  CONFIRM_OPTIONS,
  type CommandSpec,
  DATABASE_OPTIONS,
  type Handler,
  LIST_OPTIONS,
  OWNER,
  type Section,
  WINDOW_OPTIONS,
} from "../frame/command.ts";

type Entry<Module> = Omit<CommandSpec, "name" | "load"> & { run: keyof Module };

/** Commands of one resource, which call the API and whose handlers are in one module. */
function group<Module extends Record<keyof Module, unknown>>(
  word: string,
  module: () => Promise<Module>,
  entries: Record<string, Entry<Module>>,
): CommandSpec[] {
  return Object.entries(entries).map(([verb, { run, ...spec }]) => ({
    ...spec,
    name: `${word} ${verb}`,
    options: { ...spec.options, ...API_OPTIONS },
    load: async () => (await module())[run] as Handler,
  }));
}

const FIELDS = { "--fields <json>": "More of the API's fields, as JSON or @file" };
const METADATA = { "--metadata <name=value>": { description: "Your own label; these replace all", repeat: true } };
const UID = { "--uid <uid>": "Your own name for it, which works in place of its id" };
const SEARCH = { "--search <text>": "Part of a name, uid or id" };
const WAIT = { "--no-wait": "Return at once, and leave the server to it" };

const APP = { "<app>": "Its id or uid" };
const APP_FIELDS = { ...UID, "--rate <n>": "Messages a second to each endpoint", ...METADATA, ...FIELDS };

const applications = group("app", () => import("./applications.ts"), {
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

const ENDPOINT = { "<app>": OWNER, "<endpoint>": "Its id or uid" };
const ENDPOINT_FIELDS = {
  ...UID,
  "--description <text>": "What it is for",
  "--type <type>": { description: "An event type or a pattern such as 'invoice.*'; else all", repeat: true },
  "--channel <channel>": { description: "A channel to listen on", repeat: true },
  "--filter <json>": "Select by the payload's fields; JSON or @file",
  "-H, --header <header>": { description: "A header to add, as 'Name: value'", repeat: true },
  "--scheme <scheme>": { description: "standard-webhooks, svix, x-webhook or ed25519", repeat: true },
  "--retry-schedule <waits>": "Such as 5s,5m,2h",
  "--timeout <duration>": "For one attempt",
  "--rate <n>": "Messages a second",
  "--max-concurrency <n>": "Requests in flight",
  "--ordered": "Deliver in order",
  "--customer-owned": "A customer typed the URL, so it must be proved theirs",
  ...METADATA,
  ...FIELDS,
};
const NEW_SECRET = { "--secret <secret>": "A whsec_ secret of your own, or @file" };

const endpoints = group("endpoint", () => import("./endpoints.ts"), {
  list: {
    run: "list",
    summary: "List endpoints and their health",
    arguments: { "<app>": OWNER },
    options: LIST_OPTIONS,
    examples: {
      "An application's": "hookwright endpoint list acme",
      "A source's": "hookwright endpoint list source:stripe",
    },
  },
  get: {
    run: "get",
    summary: "Show an endpoint and its counts",
    arguments: ENDPOINT,
    examples: { "By its uid": "hookwright endpoint get acme main" },
  },
  create: {
    run: "create",
    summary: "Create an endpoint",
    arguments: { "<app>": OWNER, "[target]": "The URL to deliver to" },
    options: { "--pull": "No URL: a consumer fetches the messages", ...NEW_SECRET, ...ENDPOINT_FIELDS },
    examples: {
      "For invoice events": "hookwright endpoint create acme https://example.com/hooks --uid main --type 'invoice.*'",
      "For Hookwright's own alerts": "hookwright endpoint create alerts https://ops.example.com/hooks",
    },
  },
  update: {
    run: "update",
    summary: "Change an endpoint",
    arguments: ENDPOINT,
    options: {
      "--to <url>": "Its new URL",
      "--enable": "Deliver to it again",
      "--disable": "Stop delivering to it",
      ...ENDPOINT_FIELDS,
      "--no-ordered": "Deliver in any order",
    },
    examples: { "Fix its URL": "hookwright endpoint update acme main --to https://example.com/v2/hooks --enable" },
  },
  delete: {
    run: "destroy",
    summary: "Delete an endpoint",
    arguments: ENDPOINT,
    options: CONFIRM_OPTIONS,
    examples: { "It asks first": "hookwright endpoint delete acme main" },
  },
  pause: {
    run: "pause",
    summary: "Hold its deliveries",
    arguments: ENDPOINT,
    examples: { "Before maintenance": "hookwright endpoint pause acme main" },
  },
  resume: {
    run: "resume",
    summary: "Release its deliveries",
    arguments: ENDPOINT,
    examples: { "After maintenance": "hookwright endpoint resume acme main" },
  },
  secret: {
    run: "secret",
    summary: "Print its signing secret",
    arguments: ENDPOINT,
    examples: { "Into a file": "hookwright endpoint secret acme main > secret.txt" },
  },
  "rotate-secret": {
    run: "rotateSecret",
    summary: "Give it a new secret, and print it",
    arguments: ENDPOINT,
    options: { ...NEW_SECRET, "--grace <duration>": "How long the old one still signs; else 1d" },
    examples: { "After a leak": "hookwright endpoint rotate-secret acme main --grace 0" },
  },
  test: {
    run: "test",
    summary: "Send it a test event",
    arguments: { ...ENDPOINT, "[type]": "An event type with an example; else a ping" },
    examples: { "The type's example": "hookwright endpoint test acme main invoice.paid" },
  },
  recover: {
    run: "recover",
    summary: "Send again what it failed to get",
    arguments: ENDPOINT,
    options: {
      ...WINDOW_OPTIONS,
      "--since <time>": { description: WINDOW_OPTIONS["--since <time>"], required: true },
      "--missing": "Send what it was never owed, as when it is new or was disabled",
      ...WAIT,
    },
    examples: { "After an outage": "hookwright endpoint recover acme main --since 6h" },
  },
});

const SOURCE = { "<source>": "Its id or uid" };
const SOURCE_FIELDS = {
  "--provider <name>": "A name from `hookwright providers`",
  "--secret <secret>": { description: "The provider's secret, or @file; newest first", repeat: true },
  "--name <name>": "What to call it",
  "--verify-token <token>": "Meta's verify token",
  "--tolerance <duration>": "How far a timestamp may be off",
  ...METADATA,
  ...FIELDS,
};

const sources = group("source", () => import("./sources.ts"), {
  list: {
    run: "list",
    summary: "List sources",
    options: { ...SEARCH, ...LIST_OPTIONS },
    examples: { "All of them": "hookwright source list --all" },
  },
  get: {
    run: "get",
    summary: "Show a source and its ingest URL",
    arguments: SOURCE,
    examples: { "Only the URL": "hookwright source get stripe --json | jq -r .ingestUrl" },
  },
  create: {
    run: "create",
    summary: "Create a source",
    arguments: { "<uid>": "Your own name for it" },
    options: SOURCE_FIELDS,
    examples: { "For Stripe": "hookwright source create stripe --provider stripe --secret @secret.txt" },
  },
  update: {
    run: "update",
    summary: "Change a source",
    arguments: SOURCE,
    options: { ...UID, ...SOURCE_FIELDS },
    examples: {
      "Accept two secrets for a while": "hookwright source update stripe --secret @new.txt --secret @old.txt",
    },
  },
  delete: {
    run: "destroy",
    summary: "Delete a source with all that it holds",
    arguments: SOURCE,
    options: CONFIRM_OPTIONS,
    examples: { "It asks first": "hookwright source delete stripe" },
  },
  "rotate-url": {
    run: "rotateUrl",
    summary: "Give it a new ingest URL, and print it",
    arguments: SOURCE,
    options: { "--grace <duration>": "How long the old one still works; else 2d" },
    examples: { "After a leak": "hookwright source rotate-url stripe --grace 0" },
  },
  rejections: {
    run: "rejections",
    summary: "Show the requests that it refused, and why",
    arguments: SOURCE,
    examples: { "When nothing arrives": "hookwright source rejections stripe" },
  },
});

const TYPE = { "<name>": "Such as invoice.paid" };
const TYPE_FIELDS = {
  "--description <text>": "What it means",
  "--schema <json>": "A JSON Schema, or @file",
  "--schema-version <version>": { description: "The version that --schema is", default: "1" },
  "--sensitive <path>": { description: "A field to mask, such as data.card.number", repeat: true },
  "--deprecated": "Mark it as on its way out",
  ...FIELDS,
};

const eventTypes = group("event-type", () => import("./event-types.ts"), {
  list: {
    run: "list",
    summary: "List event types",
    options: { "--archived": "Archived ones too", ...LIST_OPTIONS },
    examples: { "The whole catalog": "hookwright event-type list --all" },
  },
  get: {
    run: "get",
    summary: "Show an event type and its schemas",
    arguments: TYPE,
    examples: { "By its name": "hookwright event-type get invoice.paid" },
  },
  create: {
    run: "create",
    summary: "Create an event type",
    arguments: TYPE,
    options: TYPE_FIELDS,
    examples: {
      "With a schema":
        "hookwright event-type create invoice.paid --description 'An invoice was paid' --schema @paid.json",
    },
  },
  update: {
    run: "update",
    summary: "Change an event type",
    arguments: TYPE,
    options: { ...TYPE_FIELDS, "--no-deprecated": "Take that mark off" },
    examples: {
      "Add a schema version": "hookwright event-type update invoice.paid --schema @paid-2.json --schema-version 2",
    },
  },
  delete: {
    run: "destroy",
    summary: "Archive an event type",
    arguments: TYPE,
    options: CONFIRM_OPTIONS,
    examples: { "It asks first": "hookwright event-type delete invoice.paid" },
  },
  import: {
    run: "importOpenapi",
    summary: "Import the webhooks of an OpenAPI document",
    arguments: { "<file>": "JSON or YAML; - is standard input" },
    options: {
      "--dry-run": "Only show what would change",
      "--replace-all": "Archive the types that the document lacks",
    },
    examples: { "Look first": "hookwright event-type import openapi.yaml --dry-run" },
  },
});

const tokens = group("token", () => import("./tokens.ts"), {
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
    examples: { "The one from the first start": "hookwright token revoke tok_first" },
  },
});

const recoverToken: CommandSpec = {
  name: "token recover",
  summary: "Make an admin token straight in the database, when the last is lost",
  details:
    "Needs the database and its encryption key, and no token. The server may be running. Revoke the lost token afterwards.",
  options: DATABASE_OPTIONS,
  examples: { "On the server's machine": "hookwright token recover --database /var/lib/hookwright/hookwright.db" },
  load: async () => (await import("./tokens.ts")).recover,
};

const FILTER = {
  "--app <app>": OWNER,
  "--endpoint <endpoint>": "An endpoint's id or, with --app, its uid",
  "--type <type>": "An event type",
  "--cause <cause>": { description: "Why it died", choices: FAILURE_CAUSES },
  ...WINDOW_OPTIONS,
};
const SELECTION = {
  arguments: { "[messages...]": "Message ids or, with --app, event ids" },
  options: { ...FILTER, "--all": "Every dead letter", ...WAIT },
};

export const DEAD_LETTERS = group("dead-letter", () => import("./dead-letters.ts"), {
  list: {
    run: "list",
    summary: "List deliveries that were given up",
    options: { ...FILTER, ...LIST_OPTIONS },
    examples: { "One customer's, today": "hookwright dead-letter list --app acme --since 24h" },
  },
  summary: {
    run: "summary",
    summary: "Count them by endpoint and cause",
    options: FILTER,
    examples: { "Where the trouble is": "hookwright dead-letter summary" },
  },
  replay: {
    run: "replay",
    summary: "Send them again",
    details: "Exits 1 if some had to be skipped, as when their endpoint is disabled.",
    ...SELECTION,
    examples: {
      "After a fix": "hookwright dead-letter replay --app acme --endpoint main --since 6h",
      "One event": "hookwright dead-letter replay --app acme evt_1042",
    },
  },
  discard: {
    run: "discard",
    summary: "Give them up for good",
    ...SELECTION,
    options: { ...SELECTION.options, ...CONFIRM_OPTIONS },
    examples: { "Those older than a month": "hookwright dead-letter discard --until 30d" },
  },
});

export const MANAGE: Section = {
  title: "Manage",
  groups: {
    app: "Applications: one for each of your customers",
    endpoint: "Endpoints: where an application's or a source's messages go",
    source: "Sources: URLs that receive a provider's webhooks",
    "event-type": "The catalog of event types and their schemas",
    token: "API tokens",
  },
  commands: [...applications, ...endpoints, ...sources, ...eventTypes, ...tokens, recoverToken],
};

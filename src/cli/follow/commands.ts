import { API_OPTIONS, type CommandSpec, LIST_OPTIONS, OWNER, SCOPE_OPTIONS, WINDOW_OPTIONS } from "../frame/command.ts";
import { HEADER, SECRET, TIMEOUT } from "../signatures/commands.ts";

const TYPES = { "--type <type>": { description: "An event type", repeat: true } };
const FEED = { ...SCOPE_OPTIONS, ...TYPES };
const MESSAGE = { "<app>": OWNER, "<message>": "Its id, its event id or its provider's id" };

export const LISTEN: CommandSpec = {
  name: "listen",
  summary: "Forward an application's or a source's events to this machine, with no tunnel",
  details:
    "Pulls new messages through an endpoint of its own, which it deletes on exit, and posts each to your receiver, " +
    "freshly signed. Other endpoints are not affected. Messages wait while your receiver is down; once it has " +
    "answered, with any status, the next one follows.",
  arguments: { "<app>": OWNER },
  options: {
    "--forward <url>": { description: "Your receiver", required: true },
    "--provider <name>": "The scheme that it expects; else the source's, or standard-webhooks",
    ...SECRET,
    "--endpoint <uid>": "Keep a pull endpoint by this name: its secret stays, and messages wait for the next run",
    ...TYPES,
    ...HEADER,
    ...TIMEOUT,
    ...API_OPTIONS,
  },
  examples: {
    "What a customer would get": "hookwright listen acme --forward http://localhost:3000/hook",
    "Stripe's events, signed as Stripe does":
      "hookwright listen source:stripe --forward localhost:3000/stripe --secret whsec_test",
  },
  load: async () => (await import("./listen.ts")).listen,
};

export const TAIL: CommandSpec = {
  name: "tail",
  summary: "Watch messages as they arrive",
  details: "Each is shown once, about a second after it was accepted, with where its deliveries stand by then.",
  options: {
    ...FEED,
    "--since <time>": "Begin in the past, such as 10m",
    "--payload": "Show payloads too",
    ...API_OPTIONS,
  },
  examples: {
    Everything: "hookwright tail",
    "One customer's, for a script": "hookwright tail --app acme --payload --json | jq .payload",
  },
  load: async () => (await import("./tail.ts")).tail,
};

export const TRACE: CommandSpec = {
  name: "trace",
  summary: "Tell one event's whole story",
  details:
    "When it came, who was owed it and who was not, each attempt with its answer, and what happens next. Exits 1 if it is unknown.",
  arguments: { "<id>": "A message id, your event id, a provider's id or an attempt's id" },
  options: API_OPTIONS,
  examples: { "By Stripe's id": "hookwright trace evt_1NG8Du2eZvKYlo2C" },
  load: async () => (await import("./trace.ts")).trace,
};

export const MESSAGES: CommandSpec[] = [
  {
    name: "message list",
    summary: "List messages, newest first",
    options: {
      ...FEED,
      "--state <state>": {
        description: "Of one of its deliveries",
        choices: ["pending", "succeeded", "dead", "cancelled", "unrouted"],
      },
      ...WINDOW_OPTIONS,
      ...LIST_OPTIONS,
      ...API_OPTIONS,
    },
    examples: { "What is still owed": "hookwright message list --app acme --state pending" },
    load: async () => (await import("./messages.ts")).list,
  },
  {
    name: "message get",
    summary: "Print a message's body, byte for byte",
    arguments: MESSAGE,
    options: API_OPTIONS,
    examples: { "Into a file": "hookwright message get acme evt_1042 > body.json" },
    load: async () => (await import("./messages.ts")).get,
  },
  {
    name: "message resend",
    summary: "Send a message to an endpoint again",
    arguments: { ...MESSAGE, "<endpoint>": "The endpoint's id or uid" },
    options: API_OPTIONS,
    examples: { "Even if it succeeded": "hookwright message resend acme evt_1042 main" },
    load: async () => (await import("./messages.ts")).resend,
  },
];

export const LOGS: CommandSpec = {
  name: "logs",
  summary: "Sum up the webhooks in nginx access logs, and match them to attempts",
  details:
    "Streams plain or gzip logs, and counts POST requests by path, status and time. With --app, the log is that of " +
    "the proxy in front of the application's endpoints, and each attempt in its time span is looked up in it: by " +
    "$http_webhook_id if that is logged, else by path and time. Exits 1 if a line could not be read.",
  arguments: { "<files...>": "Access logs; - is standard input" },
  options: {
    "--format <format>": { description: "A log_format as nginx.conf has it, or @file", default: "combined" },
    "--path <prefix>": "Only paths that begin so",
    "--all-requests": "Count every request, not only webhooks",
    ...WINDOW_OPTIONS,
    "--app <app>": "Match the attempts of this application or source",
    "--endpoint <endpoint>": "Only this endpoint's attempts",
    "--skew <duration>": { description: "How far the two clocks may differ", default: "2s" },
    ...API_OPTIONS,
  },
  examples: {
    "What came, and how it was answered": "hookwright logs access.log access.log.1.gz",
    "What the proxy refused or never saw":
      "hookwright logs access.log --format @format.conf --app acme --endpoint main",
  },
  load: async () => (await import("../access-log/logs.ts")).logs,
};

import { SIGNATURE_SCHEMES } from "../../../model/settings.ts";
import { CONFIRM_OPTIONS, LIST_OPTIONS, OWNER, WINDOW_OPTIONS } from "../../frame/command.ts";
import { FIELDS, group, METADATA, UID, WAIT } from "./group.ts";

const ENDPOINT = { "<app>": OWNER, "<endpoint>": "Its id or uid" };
const ENDPOINT_FIELDS = {
  ...UID,
  "--description <text>": "What it is for",
  "--type <type>": {
    description: "An event type or a pattern such as 'invoice.*'; else, or with '', all",
    repeat: true,
  },
  "--channel <channel>": { description: "A channel to listen on; else, or with '', all", repeat: true },
  "--filter <json>": "Select by the payload's fields; JSON or @file",
  "-H, --header <header>": { description: "A header to add, as 'Name: value'", repeat: true },
  "--scheme <scheme>": { description: `One of ${SIGNATURE_SCHEMES.join(", ")}`, repeat: true },
  "--retry-schedule <waits>": "Such as 5s,5m,2h, or none",
  "--timeout <duration>": "For one attempt",
  "--rate <n>": "Messages a second",
  "--max-concurrency <n>": "Requests in flight",
  "--ordered": "Deliver in order",
  "--pause-on-dead-letter": "Pause when a delivery is given up",
  "--customer-owned": "A customer typed the URL, so it must be proved theirs",
  ...METADATA,
  ...FIELDS,
};
const NEW_SECRET = { "--secret <secret>": "A whsec_ secret of your own, or @file" };

export const ENDPOINTS = group("endpoint", () => import("../endpoints.ts"), {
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
      "--no-pause-on-dead-letter": "Go on when a delivery is given up",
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

import { CONFIRM_OPTIONS, LIST_OPTIONS } from "../../frame/command.ts";
import { FIELDS, group, METADATA, SEARCH, UID } from "./group.ts";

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

export const SOURCES = group("source", () => import("../sources.ts"), {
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

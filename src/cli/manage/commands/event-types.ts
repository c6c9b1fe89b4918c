import { CONFIRM_OPTIONS, LIST_OPTIONS } from "../../frame/command.ts";
import { FIELDS, group } from "./group.ts";

const TYPE = { "<name>": "Such as invoice.paid" };
const TYPE_FIELDS = {
  "--description <text>": "What it means",
  "--schema <json>": "A JSON Schema, or @file",
  "--schema-version <version>": { description: "The version that --schema is", default: "1" },
  "--sensitive <path>": { description: "A field to mask, such as data.card.number", repeat: true },
  "--deprecated": "Mark it as on its way out",
  ...FIELDS,
};

export const EVENT_TYPES = group("event-type", () => import("../event-types.ts"), {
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

import { API_OPTIONS, type CommandSpec } from "../frame/command.ts";

export const SEND: CommandSpec = {
  name: "send",
  summary: "Send one message, or a JSON Lines file of them",
  details:
    "Payloads go out byte for byte. A file is streamed in order, through the batch route. Without [type], each line is " +
    'a whole message, such as {"eventType":"invoice.paid","data":{}}; with it, each line is a payload. Sending stops ' +
    "at the first bad line, with every line before it sent and none after.",
  arguments: { "<app>": "The application's id or uid", "[type]": "The event type" },
  options: {
    "-p, --payload <json>": "The body: a JSON object, or @file",
    "-d, --data <json>": "JSON, or @file, to send inside the envelope",
    "--raw <text>": "A body that need not be JSON, or @file, white space and all",
    "--content-type <type>": "Of a --raw body",
    "-f, --file <file>": "JSON Lines; - is standard input",
    "--from-line <n>": "Begin at this line of the file",
    "--keep-going": "Name bad lines and skip them, in place of stopping",
    "--event-id <id>": "Your own id; a second message with it is refused",
    "--channel <channel>": { description: "A channel to send on", repeat: true },
    "--tag <tag>": { description: "A tag to find it by", repeat: true },
    "--schema-version <version>": "The version of the type's schema",
    "--deliver-at <date>": "Hold it until then, such as 2027-01-31T12:00:00Z",
    ...API_OPTIONS,
  },
  examples: {
    "One event": `hookwright send acme invoice.paid --data '{"id":"in_1"}'`,
    "A file as the exact body": "hookwright send acme invoice.paid --payload @invoice.json",
    "Many messages": "hookwright send acme --file events.jsonl",
    "Payloads from a pipe": "jq -c '.[]' orders.json | hookwright send acme order.created --file -",
  },
  load: async () => (await import("./send.ts")).send,
};

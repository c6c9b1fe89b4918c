import type { CommandSpec } from "../frame/command.ts";

export const SECRET = { "-s, --secret <secret>": "The signing secret, or @file (HOOKWRIGHT_SECRET)" };
export const HEADER = { "-H, --header <header>": { description: "A header, as 'Name: value'", repeat: true } };
const ENDPOINT_ID = { "--endpoint-id <id>": "The endpoint's id, which Ed25519 signatures cover" };
export const TIMEOUT = { "--timeout <duration>": { description: "How long to wait for an answer", default: "15s" } };

export const TRIGGER: CommandSpec = {
  name: "trigger",
  summary: "Send a sample event signed as a provider would; needs no server",
  details: "Exits 1 unless the receiver answers 2xx.",
  arguments: { "<provider>": "A name from `hookwright providers`", "[type]": "The event type; else a typical one" },
  options: {
    "--to <url>": "Your receiver",
    ...SECRET,
    "--body <text>": "The exact body, or @file, in place of the sample. Mailgun's and Adyen's signatures go into it",
    "--id <id>": "The event's id; repeat one to send a duplicate",
    ...HEADER,
    ...ENDPOINT_ID,
    ...TIMEOUT,
    "--print": "Print the request in place of sending it",
  },
  examples: {
    "A Stripe event": "hookwright trigger stripe invoice.paid --to http://localhost:3000/hook --secret whsec_test",
    "Your own body": "hookwright trigger github push --body @push.json --to localhost:3000/hook --secret @secret.txt",
  },
  load: async () => (await import("./trigger.ts")).trigger,
};

export const PROBE: CommandSpec = {
  name: "probe",
  summary: "Test your own receiver with valid, forged, stale and repeated requests",
  details:
    "Sends about ten requests and says what the receiver gets wrong. The valid ones are real events to it, so aim " +
    "at a development or staging system. Exits 1 if a check fails.",
  arguments: { "<url>": "Your receiver" },
  options: {
    ...SECRET,
    "--provider <name>": { description: "The scheme that it expects", default: "standard-webhooks" },
    "--old-secret <secret>": "A second secret, or @file, that it should accept during a rotation",
    "--type <type>": "The sample's event type",
    "--body <text>": "A body that it accepts, or @file, in place of the sample",
    ...TIMEOUT,
  },
  examples: {
    "A Standard Webhooks receiver": "hookwright probe http://localhost:3000/hook --secret @secret.txt",
    "A Stripe receiver": "hookwright probe http://localhost:3000/stripe --provider stripe --secret whsec_test",
  },
  load: async () => (await import("./probe.ts")).probe,
};

export const PROVIDERS: CommandSpec = {
  name: "providers",
  summary: "List the providers whose signatures are known",
  arguments: { "[name]": "Show this one's details" },
  options: { "--keys": "Make test keys in this provider's form" },
  examples: { "All of them": "hookwright providers", "A key pair to test with": "hookwright providers discord --keys" },
  load: async () => (await import("./list.ts")).providers,
};

export const VERIFY: CommandSpec = {
  name: "verify",
  summary: "Say why a captured request's signature fails",
  details:
    "Tries the usual causes: a body written again, a trailing newline, changed line endings, a secret that was not " +
    "decoded, milliseconds, the URL, another provider's scheme. Nothing leaves this machine. Exits 0 only if a " +
    "receiver would accept the request.",
  arguments: { "[request]": "A file with the headers, an empty line and the body; - is standard input" },
  options: {
    ...SECRET,
    "--provider <name>": "The scheme that you expect; else found from the headers",
    "--body <text>": "The body, or @file",
    ...HEADER,
    "--url <url>": "The public URL that was called, for providers that sign it",
    ...ENDPOINT_ID,
    "--at <time>": "When it arrived, such as 2h or 2027-01-31T12:00:00Z; else now",
  },
  examples: {
    "A saved request": "hookwright verify request.http --secret @secret.txt --at 2027-01-31T12:00:00Z",
    "A body and its header":
      "hookwright verify --body @body.json -H 'Stripe-Signature: t=1801396800,v1=5257a8' -s whsec_test",
  },
  load: async () => (await import("./verify.ts")).verify,
};

import { LISTEN, LOGS, MESSAGES, TAIL, TRACE } from "./follow/commands.ts";
import { type Section, settingOptions } from "./frame/command.ts";
import { DEAD_LETTERS } from "./manage/commands/dead-letters.ts";
import { MANAGE } from "./manage/commands/index.ts";
import { SEND } from "./send/commands.ts";
import { PROBE, PROVIDERS, TRIGGER, VERIFY } from "./signatures/commands.ts";
import { UPKEEP } from "./upkeep/commands.ts";

const RUN: Section = {
  title: "Run",
  commands: [
    {
      name: "demo",
      summary: "See it work: signed deliveries, a retry and a live dashboard",
      details:
        "Runs a server and receivers on free loopback ports, with a scratch database that is removed at the end. " +
        "It reads no HOOKWRIGHT_ variable. On a terminal it stays up until Ctrl-C.",
      options: {
        "--stay": "Stay up with the dashboard, even without a terminal",
        "--no-stay": "Exit after the first deliveries, even on a terminal",
        "--port <port>": "The dashboard's port, in place of any free one",
      },
      examples: { "Try it": "hookwright demo", "As a smoke test": "hookwright demo --no-stay" },
      load: async () => (await import("./demo/demo.ts")).demo,
    },
    {
      name: "serve",
      summary: "Run the server: API, dashboard and delivery",
      details: "Ctrl-C or SIGTERM finishes what is in flight and exits. A second signal ends it at once.",
      options: settingOptions(),
      examples: {
        "On SQLite, with no configuration": "hookwright serve",
        "Allow deliveries to this machine, for development": "hookwright serve --allow-networks 127.0.0.0/8,::1/128",
      },
      load: async () => (await import("./serve.ts")).serve,
    },
  ],
};

export const SECTIONS: Section[] = [
  RUN,
  MANAGE,
  {
    title: "Send and follow",
    groups: {
      message: "Messages: list them, read one, send one again",
      "dead-letter": "Deliveries that were given up: list and replay them",
    },
    commands: [SEND, TAIL, TRACE, ...MESSAGES, ...DEAD_LETTERS],
  },
  { title: "Develop and debug", commands: [LISTEN, TRIGGER, PROBE, VERIFY, LOGS, PROVIDERS] },
  UPKEEP,
];

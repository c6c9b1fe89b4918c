import { type Section, settingOptions } from "./frame/command.ts";
import { UPKEEP } from "./upkeep/commands.ts";

const RUN: Section = {
  title: "Run",
  commands: [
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

export const SECTIONS: Section[] = [RUN, UPKEEP];

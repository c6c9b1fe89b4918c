#!/usr/bin/env node
import { Command } from "commander";
import { SETTING_LIST, variableOf } from "../model/settings.ts";
import { VERSION } from "../model/version.ts";

const program = new Command("hookwright").description("Sends and receives webhooks, and loses none.").version(VERSION);

const serve = program.command("serve").description("Run the server");
for (const [name, { description }] of SETTING_LIST) {
  serve.option(
    `--${variableOf(name).slice("HOOKWRIGHT_".length).toLowerCase().replaceAll("_", "-")} <value>`,
    description,
  );
}
serve.action(async (options) => (await import("./serve.ts")).serve(options));

await program.parseAsync().catch((error: Error) => {
  console.error(`hookwright: ${error.message}`);
  process.exitCode = 1;
});

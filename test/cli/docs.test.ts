import { expect, it } from "vitest";
import { cliDoc, settingsDoc } from "../../scripts/cli-doc.ts";
import { SECTIONS } from "../../src/cli/commands.ts";

const commands = SECTIONS.flatMap((section) => section.commands);

it("keeps the manual's pages current", async () => {
  await expect(cliDoc()).toMatchFileSnapshot("../../docs/cli.md");
  await expect(settingsDoc()).toMatchFileSnapshot("../../docs/settings.md");
});

it("has a handler for every command", async () => {
  for (const command of commands) expect(await command.load(), command.name).toBeTypeOf("function");
});

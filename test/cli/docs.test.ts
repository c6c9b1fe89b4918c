import { expect, it, vi } from "vitest";
import { cliDoc, settingsDoc } from "../../scripts/cli-doc.ts";
import { SECTIONS } from "../../src/cli/commands.ts";
import { runCli } from "./run.ts";

const commands = SECTIONS.flatMap((section) => section.commands);

it("keeps the manual's pages current", async () => {
  await expect(cliDoc()).toMatchFileSnapshot("../../docs/cli.md");
  await expect(settingsDoc()).toMatchFileSnapshot("../../docs/settings.md");
});

it("has a handler, and examples that parse, for every command", async () => {
  for (const command of commands) {
    expect(await command.load(), command.name).toBeTypeOf("function");
    const handler = vi.fn(async () => {});
    const stub = vi.spyOn(command, "load").mockResolvedValue(handler);
    const examples = Object.values(command.examples);
    for (const example of examples) {
      const words = example.slice(example.indexOf(`hookwright ${command.name}`)).match(/'[^']*'|"[^"]*"|\S+/g) ?? [];
      const end = words.findIndex((word) => /^([|<>]|&&)$/.test(word));
      const argv = words.slice(1, end < 0 ? undefined : end).map((word) => word.replace(/^['"]|['"]$/g, ""));
      expect(await runCli(argv), example).toMatchObject({ code: 0, stderr: "" });
    }
    expect(handler, command.name).toHaveBeenCalledTimes(Math.max(1, examples.length));
    stub.mockRestore();
  }
});

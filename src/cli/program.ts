import { Command, CommanderError, Option } from "commander";
import { VERSION } from "../model/version.ts";
import { SECTIONS } from "./commands.ts";
import type { Host } from "./frame/cli.ts";
import { type CommandSpec, EXIT, type OptionSpec } from "./frame/command.ts";

const FOOTER = `
Start with \`hookwright demo\`. Every command has --help with examples, and --json.
Exit codes: 0 done, 1 refused or failed, 2 bad usage, 3 server unreachable, 130 interrupted.`;

function optionOf(flags: string, given: string | OptionSpec): Option {
  const spec = typeof given === "string" ? { description: given } : given;
  const remark = spec.required ? " (required)" : spec.repeat ? " (repeatable)" : "";
  const option = new Option(flags, spec.description + remark).makeOptionMandatory(spec.required === true);
  if (spec.choices) option.choices(spec.choices);
  if (spec.repeat) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  return spec.default === undefined ? option : option.default(spec.default, spec.default);
}

function declare(command: Command, spec: CommandSpec, act: (spec: CommandSpec, input: object) => Promise<void>): void {
  command.summary(spec.summary).description([`${spec.summary}.`, spec.details].filter(Boolean).join("\n\n"));
  for (const [name, description] of Object.entries(spec.arguments ?? {})) command.argument(name, description);
  for (const [flags, option] of Object.entries(spec.options ?? {})) command.addOption(optionOf(flags, option));
  const examples = Object.entries(spec.examples).map(([what, line]) => `  # ${what}\n  ${line}`);
  command
    .option("--json", "Print JSON, one value a line")
    .addHelpText("after", `\nExamples:\n${examples.join("\n\n")}`)
    .showHelpAfterError(`See \`hookwright ${spec.name} --help\`.`)
    .action(() => {
      const named = command.registeredArguments.map((argument, index) => [
        argument.name(),
        command.processedArgs[index],
      ]);
      return act(spec, { ...command.opts(), ...Object.fromEntries(named) });
    });
}

/** Runs one command line and gives its exit code. */
export async function run(argv: string[], host: Host): Promise<number> {
  let exitCode: number = EXIT.ok;
  const act = async (spec: CommandSpec, input: object): Promise<void> => {
    const { Cli } = await import("./frame/cli.ts");
    const cli = new Cli(host, { ...input });
    exitCode = await cli.perform(async () => (await spec.load())(cli as never, input as never));
  };

  const program = new Command("hookwright")
    .description("Sends and receives webhooks, and loses none.")
    .version(VERSION, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Show help")
    .helpCommand(false)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => host.stdout.on("error", () => {}).write(text),
      writeErr: (text) => host.stderr.on("error", () => {}).write(text),
      outputError: (text, write) => write(text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, "?")),
    })
    .addHelpText("after", FOOTER);

  // `help app create` is `app create --help`, and so is a bare `hookwright`.
  const words = argv.length === 0 || argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  for (const { title, groups, commands } of SECTIONS) {
    program.commandsGroup(`${title}:`);
    for (const spec of commands) {
      const [first = "", second] = spec.name.split(" ");
      const parent = program.commands.find((command) => command.name() === first) ?? program.command(first);
      parent.description(second ? (groups?.[first] ?? "") : spec.summary);
      // Only the command that was named needs its options.
      if (words.includes(first)) declare(second ? parent.command(second) : parent, spec, act);
    }
  }

  try {
    await program.parseAsync(words, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    throw error;
  }
}

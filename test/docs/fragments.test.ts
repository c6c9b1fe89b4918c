// Every sample is checked here, those that cannot run included.
import { join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test, vi } from "vitest";
import { SECTIONS } from "../../src/cli/commands.ts";
import { runCli } from "../cli/run.ts";
import { PAGES, ROOT, samplesOf } from "./pages.ts";

const all = (...languages: string[]) => PAGES.flatMap((page) => samplesOf(page, ...languages));

/** A sample may show two ways to get the same value. */
const REDECLARED = 2451;

test("the samples compile against the built package, but for lines marked as errors", { timeout: 120_000 }, () => {
  const samples = new Map(all("ts", "js").map((sample, n) => [join(ROOT, `test/docs/sample-${n}.ts`), sample]));
  const options: ts.CompilerOptions = {
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.es2023.d.ts"],
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
    strict: true,
    noImplicitAny: false,
  };
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  host.readFile = (name) => samples.get(name)?.code ?? ts.sys.readFile(name);
  const surroundings = join(ROOT, "test/docs/surroundings.d.ts");
  const program = ts.createProgram([surroundings, ...samples.keys()], options, host);
  const faultsOf = (name: string) => {
    const file = program.getSourceFile(name) as ts.SourceFile;
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
      .filter(({ code }) => code !== REDECLARED)
      .map(({ start = 0, messageText }) => ({
        row: file.getLineAndCharacterOfPosition(start).line,
        text: ts.flattenDiagnosticMessageText(messageText, " "),
      }));
  };

  expect(faultsOf(surroundings)).toEqual([]);
  const surprises = [...samples].flatMap(([name, { page, line, code }]) => {
    const faults = faultsOf(name);
    return code.split("\n").flatMap((text, row) => {
      const fault = faults.find((found) => found.row === row);
      return Boolean(fault) === text.includes("// error") ? [] : `${page}:${line + row} ${fault?.text ?? "compiles"}`;
    });
  });
  expect(surprises).toEqual([]);
});

test("every hookwright command parses, the examples of --help included", async () => {
  const handled = new Set<string>();
  const commands = SECTIONS.flatMap((section) => section.commands);
  onTestFinished(() => void vi.restoreAllMocks());
  for (const command of commands)
    vi.spyOn(command, "load").mockResolvedValue(async () => void handled.add(command.name));

  for (const { page, code } of all("sh")) {
    for (const [, line] of code.replaceAll("\\\n", "").matchAll(/^(?:\w+=\S+ |[^#\n]*\| )?hookwright (.*)/gm)) {
      const words = line.match(/'[^']*'|"[^"]*"|\S+/g) ?? [];
      const end = words.findIndex((word) => /^([|<>#]|&&)$/.test(word));
      const argv = words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^['"]|['"]$/g, ""));
      expect(await runCli(argv), `${page}: ${line}`).toMatchObject({ code: 0, stderr: "" });
    }
  }
  expect(handled).toEqual(new Set(commands.map(({ name }) => name)));
});

test("the JSON samples are JSON", () => {
  for (const { page, line, code } of all("json")) expect(() => JSON.parse(code), `${page}:${line}`).not.toThrow();
});

test("no sample fetches the name hookwright from a registry, where it is not ours", () => {
  const fetching = /\b(npx|npm (i|install|exec|link)|(yarn|pnpm|bun) (add|dlx))( -\S+)* hookwright(@|\s|$)/;
  expect(all("sh").filter(({ code }) => fetching.test(code))).toEqual([]);
});

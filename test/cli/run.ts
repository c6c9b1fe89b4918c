import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { run } from "../../src/cli/program.ts";
import { TOKEN } from "../support/harness.ts";
import { until } from "../support/until.ts";

export interface RunOptions {
  env?: Record<string, string | undefined>;
  /** Without it, stdin stays open for the test to write to. */
  stdin?: string | Buffer;
  terminal?: boolean;
}

/** Starts a command in this process. It is interrupted when the test ends. */
export function startCli(argv: string[], { env = {}, stdin, terminal }: RunOptions = {}) {
  const stream = () => Object.assign(new PassThrough(), { isTTY: terminal });
  const host = Object.assign(new EventEmitter(), {
    env: { ...env },
    stdin: stream(),
    stdout: stream(),
    stderr: stream(),
    exit: () => {},
  });
  const output = { stdout: "", stderr: "" };
  host.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  host.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  if (stdin !== undefined) host.stdin.end(stdin);
  const values = (text: string) => (text.match(/.+/g) ?? []).map((line) => JSON.parse(line));
  let over = false;
  const finished = run(argv, host).then(async (code) => {
    await new Promise(setImmediate);
    over = true;
    return { code, ...output, lines: () => values(output.stdout), json: () => JSON.parse(output.stdout) };
  });
  const interrupt = () => {
    host.emit("SIGINT");
    return finished;
  };
  onTestFinished(async () => void (await interrupt()));
  const printed = (pattern: RegExp) =>
    until(() => {
      const match = pattern.exec(output.stdout + output.stderr);
      if (!match && over) throw new Error(`Ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      return match;
    });
  return { host, output, finished, interrupt, printed };
}

export function runCli(argv: string[], options: RunOptions = {}) {
  return startCli(argv, { stdin: "", ...options }).finished;
}

/** The variables that point commands at a test's server. */
export function envOf({ url }: { url: string }) {
  return { HOOKWRIGHT_URL: url, HOOKWRIGHT_TOKEN: TOKEN };
}

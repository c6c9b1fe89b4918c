import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { apiClient, ENCRYPTION_KEY, TOKEN } from "./harness.ts";
import { until } from "./until.ts";

/** The built package: `npm test` builds it first. */
export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
export const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

/** A Node process that is killed when the test ends. */
export function startProcess(args: string[], env: Record<string, string | undefined> = {}, cwd?: string) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, cwd });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  let over = false;
  const exited = once(child, "close").then(([code]) => {
    over = true;
    return code as number | null;
  });
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  const printed = (pattern: RegExp, timeout?: number) =>
    until(() => {
      const match = pattern.exec(output.stdout + output.stderr);
      if (!match && over) throw new Error(`Exited without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      return match;
    }, timeout);
  return { child, output, exited, stop, printed };
}

export function serverEnvironment(database: string) {
  return {
    HOOKWRIGHT_DATABASE: database,
    HOOKWRIGHT_PORT: "0",
    HOOKWRIGHT_TOKEN: TOKEN,
    HOOKWRIGHT_ENCRYPTION_KEY: ENCRYPTION_KEY,
    HOOKWRIGHT_ALLOW_NETWORKS: "127.0.0.0/8",
  };
}

/** A real `hookwright serve`. */
export async function startServer(database: string, env: Record<string, string | undefined> = {}) {
  const server = startProcess([CLI, "serve"], { ...serverEnvironment(database), ...env });
  const url = (await server.printed(/listening on (http:\/\/[\w.:]+)/))[1] as string;
  return { ...server, url, api: apiClient(url) };
}

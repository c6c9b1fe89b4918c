import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import * as http from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { Hookwright, type HookwrightOptions } from "../../src/index.ts";
import * as verify from "../../src/signing/index.ts";
import { scratchFolder } from "../support/harness.ts";
import { CLI } from "../support/process.ts";
import { program } from "../support/programs.ts";
import { ROOT } from "./pages.ts";

const AsyncFunction = (async () => {}).constructor as new (...source: string[]) => (...values: unknown[]) => unknown;

/** The modules that samples import, such that what a sample opens is closed with the test. */
const MODULES: Record<string, () => unknown> = {
  hookwright: () => ({
    Hookwright: {
      async open(options: HookwrightOptions) {
        const hooks = await Hookwright.open({ allowNetworks: "127.0.0.0/8", ...options }, { inThread: true });
        onTestFinished(() => hooks.close());
        return hooks;
      },
    },
  }),
  "hookwright/verify": () => verify,
  "node:http": () => ({
    createServer(listener: http.RequestListener) {
      const server = http.createServer(listener);
      onTestFinished(() => server.close().closeAllConnections());
      return server;
    },
  }),
  svix: () => import("svix"),
};

/**
 * Someone who follows the manual in an empty folder with the package installed. `replacements` turn its addresses and
 * placeholders into the test's own.
 */
export function startReader(replacements: Record<string, string>, env: Record<string, string> = {}) {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/hookwright"));
  const adapt = (code: string) =>
    Object.entries(replacements).reduce((text, [theirs, ours]) => text.replaceAll(theirs, ours), code);
  const commands = `
    hookwright() { "${process.execPath}" "${CLI}" "$@"; }
    curl() { "${program("curl")}" --silent --show-error --fail-with-body "$@"; }`;

  return {
    folder,
    adapt,
    /** Gives what was printed, and rejects when a command fails. */
    async shell(...samples: string[]) {
      const script = [commands, ...samples.map(adapt)].join("\n");
      const options = { cwd: folder, env: { PATH: process.env.PATH, ...env } };
      return (await promisify(execFile)("bash", ["-euc", script], options)).stdout;
    },
    /** Runs a module's code in this process, with `scope` as its surroundings. */
    async script(code: string, scope: Record<string, unknown> = {}) {
      const body = adapt(code).replace(/^import (\{.*\}) from (".*");$/gm, "const $1 = await load($2);");
      const names = { ...scope, process: { env }, load: (name: string) => MODULES[name]() };
      return new AsyncFunction(...Object.keys(names), body)(...Object.values(names));
    },
  };
}

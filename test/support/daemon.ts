import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unprivileged } from "./programs.ts";

export interface Daemon {
  pid: number;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** A temporary folder with the given files, private to the user that daemons run as. */
export function daemonFolder(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "hookwright-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o600 });
  if (unprivileged) {
    for (const name of ["", ...Object.keys(files)]) chownSync(join(folder, name), unprivileged.uid, unprivileged.gid);
  }
  return folder;
}

/** Runs a server until its log says `ready`. It ends with this process at the latest. */
export async function startDaemon(command: string, args: string[], cwd: string, ready: RegExp): Promise<Daemon> {
  const child = spawn(command, args, { ...unprivileged, cwd, stdio: ["ignore", "ignore", "pipe"] });
  const quit = () => child.kill("SIGQUIT");
  process.once("exit", quit);
  const exited = once(child, "exit").finally(() => process.off("exit", quit));

  await new Promise<void>((resolve, reject) => {
    let log = "";
    child.stderr.on("data", function watch(chunk) {
      log += chunk;
      if (!ready.test(log)) return;
      child.stderr.off("data", watch).resume();
      resolve();
    });
    exited.then(() => reject(new Error(`${command} did not start:\n${log}`)), reject);
  });
  return {
    pid: Number(child.pid),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await exited;
    },
  };
}

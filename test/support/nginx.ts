import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { daemonFolder, startDaemon } from "./daemon.ts";
import { program } from "./programs.ts";

/** Runs nginx with the given contents of its `http` block. Relative paths lead to a scratch folder that holds `files`. */
export async function startNginx(http: string, files: Record<string, string> = {}) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const main = "daemon off; pid nginx.pid; error_log stderr notice; events {}";
  const folder = daemonFolder({ ...files, "nginx.conf": `${main}\nhttp {\n${temporary.join("\n")}\n${http}\n}\n` });
  const args = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const daemon = await startDaemon(program("nginx"), args, folder, /start worker process \d/);
  return {
    /** Logs are complete only after this. */
    stop: () => daemon.stop(),
    read: (name: string) => readFileSync(join(folder, name)),
    remove: () => daemon.stop().then(() => rmSync(folder, { recursive: true })),
  };
}

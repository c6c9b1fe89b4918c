// Two nodes on one PostgreSQL database, behind nginx, which must be on the PATH. Kill either node: the other carries on.
//   export HOOKWRIGHT_DATABASE=postgres://localhost/hooks HOOKWRIGHT_ENCRYPTION_KEY=$(openssl rand -base64 32)
//   HOOKWRIGHT_TOKEN=$(openssl rand -hex 24 | tee /dev/stderr) node examples/two-nodes/run.js
import { spawn } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const { PORT = "8070", HOOKWRIGHT_DATABASE, HOOKWRIGHT_TOKEN } = process.env;
if (!HOOKWRIGHT_DATABASE || !HOOKWRIGHT_TOKEN) throw new Error("Set HOOKWRIGHT_DATABASE and HOOKWRIGHT_TOKEN");
const publicUrl = `http://127.0.0.1:${PORT}`;
const children = [];
const stopAll = () => {
  for (const child of children) child.kill();
};
for (const event of ["SIGINT", "SIGTERM", "exit"]) process.on(event, stopAll);

/** Starts a program, and resolves with the match once it has printed `ready`. */
function start(command, args, ready) {
  const child = spawn(command, args);
  children.push(child);
  child.stderr.pipe(process.stderr);
  return new Promise((resolve, reject) => {
    for (const output of [child.stdout, child.stderr]) {
      output.on("data", (text) => ready.test(text) && resolve({ pid: child.pid, match: ready.exec(text) }));
    }
    child.on("error", reject).on("exit", () => reject(new Error(`${command} did not start`)));
  });
}

async function startNode() {
  const hookwright = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
  const args = [hookwright, "serve", "--port", "0", "--public-url", publicUrl, "--trust-proxy", "127.0.0.1/32"];
  const { pid, match } = await start(process.execPath, args, /listening on http:\S+:(\d+)/);
  console.log(`Node with pid ${pid} is on port ${match[1]}`);
  return match[1];
}

const [first, second] = await Promise.all([startNode(), startNode()]);

const folder = mkdtempSync(join(tmpdir(), "hookwright-nginx-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
// Started as root, nginx runs its workers as another user.
chmodSync(folder, 0o711);
const template = readFileSync(new URL("nginx.conf", import.meta.url), "utf8");
const config = template.replace("FIRST_PORT", first).replace("SECOND_PORT", second).replace("PUBLIC_PORT", PORT);
writeFileSync(join(folder, "nginx.conf"), config);
await start("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], /start worker process/);
console.log(`Both are behind ${publicUrl}`);

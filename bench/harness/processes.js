import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_LIMIT_MS = 60_000;
const STOP_LIMIT_MS = 20_000;
/** Each child, with the signal that stops it. */
const running = new Map();

/** For a benchmark that is interrupted. */
export function stopAll() {
  for (const [child, signal] of running) child.kill(signal);
}

export function findProgram(name, debianPackage, moreFolders = []) {
  const folders = [...process.env.PATH.split(delimiter), ...moreFolders];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is missing. Install it (Debian: apt-get install ${debianPackage}).`);
  return path;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a program on the given cores, with its output in the file `log`, and waits until `isReady` says so. */
export async function startProcess(command, { cores, log, isReady, stopSignal = "SIGTERM", ...options }) {
  const output = openSync(log, "a");
  const startedAt = performance.now();
  const child = spawn("taskset", ["-c", cores.join(), ...command], { ...options, stdio: ["ignore", output, output] });
  closeSync(output);
  running.set(child, stopSignal);
  const exited = once(child, "exit").finally(() => running.delete(child));
  const lastOutput = () => readFileSync(log, "utf8").slice(-2000).trim();

  async function stop() {
    child.kill(stopSignal);
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_LIMIT_MS);
    await exited;
    clearTimeout(timer);
  }

  while (!(await isReady().catch(() => false))) {
    if (!running.has(child) || performance.now() - startedAt > START_LIMIT_MS) {
      await stop();
      throw new Error(`${command.join(" ")} did not start:\n${lastOutput()}`);
    }
    await sleep(10);
  }
  return { pid: child.pid, startMs: performance.now() - startedAt, lastOutput, stop };
}

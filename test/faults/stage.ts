import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type DatabaseKind, scratchFolder } from "../support/harness.ts";
import { type PostgresOptions, queryOnce, startPostgres } from "../support/postgres.ts";
import { CLI, serverEnvironment, startProcess } from "../support/process.ts";
import { freePort } from "../support/programs.ts";
import { mountDisk } from "./disk.ts";
import { startProxy } from "./proxy.ts";

/** For anything that must happen, on a machine that may be overloaded. */
export const PATIENCE = 120_000;
const SHIFTED_CLOCK = new URL("./shifted-clock.js", import.meta.url).href;
const SETTINGS = {
  HOOKWRIGHT_RETRY_SCHEDULE: `200ms,${"1s,".repeat(60)}1d`,
  HOOKWRIGHT_LOG_LEVEL: "warn",
};

/** Unlike the server that the tests share, it flushes, and may be stopped. */
export async function ownPostgres(options?: PostgresOptions) {
  const server = await startPostgres(options);
  onTestFinished(server.remove);
  return server;
}

/** Lowers a running process's soft limit, and returns the way back. */
export function limit(pid: number | undefined, resource: "nofile" | "fsize", value: number) {
  const prlimit = (...args: string[]) => execFileSync("prlimit", [`--pid=${pid}`, ...args], { encoding: "utf8" });
  const before = prlimit(`--${resource}`, "--output=SOFT", "--noheadings").trim();
  prlimit(`--${resource}=${value}:`);
  return () => void prlimit(`--${resource}=${before}:`);
}

/** A `hookwright serve` that comes back on the same port, with the same clock. */
export class Node {
  process!: ReturnType<typeof startProcess>;
  readonly url: string;
  #shift = 0;

  constructor(
    private readonly database: string,
    private readonly port: number,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  async start() {
    const own = { HOOKWRIGHT_PORT: String(this.port), CLOCK_SHIFT: String(this.#shift) };
    const environment = { ...serverEnvironment(this.database), ...SETTINGS, ...own };
    this.process = startProcess(["--import", SHIFTED_CLOCK, CLI, "serve"], environment);
    await this.process.printed(/listening on/, PATIENCE);
  }

  shiftClock(ms: number) {
    this.#shift = ms;
    this.process.child.stdin.write(`${ms}\n`);
  }
}

async function postgresOn(folder: string | undefined) {
  const server = await ownPostgres();
  if (folder) await queryOnce(server.url, `create tablespace disk location '${folder}'`);
  await queryOnce(server.url, `create database faults ${folder ? "tablespace disk" : ""}`);
  const url = server.url.replace(/postgres$/, "faults");
  return { server, url, proxies: [await startProxy(url), await startProxy(url)] };
}

/** Two nodes on one database. On PostgreSQL, each reaches it through a proxy of its own. */
export async function setStage(kind: DatabaseKind) {
  const disk = mountDisk();
  const postgres = kind === "postgres" ? await postgresOn(disk?.folder) : undefined;
  const database = postgres?.url ?? join(disk?.folder ?? scratchFolder(), "faults.db");
  const nodes: Node[] = [];
  for (const index of [0, 1]) nodes.push(new Node(postgres?.proxies[index]?.url ?? database, await freePort()));
  await Promise.all(nodes.map((node) => node.start()));
  return { disk, postgres, database, nodes };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import pg from "pg";
import { findProgram, freePort, startProcess } from "./processes.js";

// A database has `version()`, which throws when it is not installed, and `start({ folder, scratch, cores })`,
// which gives a new, empty instance: its `url` and, if it is a process, `pid` and `stop()`.

const output = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options }).trim();
const logSays = (log, text) => async () => readFileSync(log, "utf8").includes(text);

export const none = { version: () => ({}), start: async () => ({ url: "" }) };

export const sqlite = { version: () => ({}), start: async ({ folder }) => ({ url: join(folder, "hookwright.db") }) };

const redisServer = () => findProgram("redis-server", "redis-server");

export const redis = {
  version: () => ({ redis: output(redisServer(), ["--version"]).match(/v=(\S+)/)[1] }),
  async start({ folder, cores }) {
    const port = await freePort();
    const log = join(folder, "redis.log");
    const settings = {
      bind: "127.0.0.1",
      port,
      dir: folder,
      appendonly: "yes",
      appendfsync: "always",
      // No snapshots and no rewriting of the log: both would take time from the peer.
      save: "",
      "auto-aof-rewrite-percentage": 0,
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
    const server = await startProcess([redisServer(), ...flags], {
      cores,
      log,
      isReady: logSays(log, "Ready to accept connections"),
    });
    return { ...server, url: `redis://127.0.0.1:${port}` };
  },
};

const POSTGRES_SETTINGS = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  fsync: "on",
  synchronous_commit: "on",
  full_page_writes: "on",
  shared_buffers: "512MB",
  max_wal_size: "4GB",
  default_toast_compression: "lz4",
};

function postgresProgram(name) {
  // Debian keeps the server's programs off the PATH.
  const root = "/usr/lib/postgresql";
  const versions = existsSync(root) ? readdirSync(root).sort((a, b) => b - a) : [];
  const folders = versions.map((version) => join(root, version, "bin"));
  return join(dirname(realpathSync(findProgram("initdb", "postgresql", folders))), name);
}

/** PostgreSQL refuses to run as root. */
function postgresUser() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  return { uid: Number(output("id", ["-u", "nobody"])), gid: Number(output("id", ["-g", "nobody"])) };
}

export const postgres = {
  version: () => ({ postgresql: output(postgresProgram("postgres"), ["--version"]).match(/\d+[.\w]*/)[0] }),
  async start({ folder, scratch, cores }) {
    const user = { ...postgresUser(), cwd: scratch };
    const template = join(scratch, "postgres-template");
    if (!existsSync(template)) {
      mkdirSync(template);
      chownSync(template, user.uid, user.gid);
      output(
        postgresProgram("initdb"),
        ["-D", template, "-U", "bench", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"],
        user,
      );
    }
    const data = join(folder, "postgres");
    output("cp", ["-a", template, data]);
    output("sync", ["-f", data]);

    const port = await freePort();
    const url = `postgres://bench@127.0.0.1:${port}/postgres`;
    const log = join(folder, "postgres.log");
    const flags = Object.entries({ ...POSTGRES_SETTINGS, port }).map(([name, value]) => `--${name}=${value}`);
    const server = await startProcess([postgresProgram("postgres"), "-D", data, ...flags], {
      ...user,
      cores,
      log,
      isReady: logSays(log, "ready to accept connections"),
      // The data is thrown away, so it needs no last checkpoint.
      stopSignal: "SIGQUIT",
    });
    /** Gives the planner the statistics that autovacuum would have gathered on a database older than seconds. */
    async function analyze() {
      const client = new pg.Client(url);
      await client.connect();
      await client.query("analyze").finally(() => client.end());
    }
    return { ...server, url, analyze };
  },
};

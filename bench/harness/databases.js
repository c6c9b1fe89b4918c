import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { Redis } from "ioredis";
import pg from "pg";
import { findProgram, freePort, startProcess } from "./processes.js";

// A database has `version()`, which throws when it is not installed, and `start({ folder, scratch, cores, template })`,
// which gives a new instance, empty or a copy of the template: its `url`, `bytes()` and, if it is a process, `pid` and
// `stop()`. One that is started for `filling` becomes a template by `keepAs(path, statements)`.

const output = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options }).trim();
const logSays = (log, text) => async () => readFileSync(log, "utf8").includes(text);

export const none = { version: () => ({}), start: async () => ({ url: "" }) };

/** Flushed, so that the run does not pay for the copy. */
function copy(from, to) {
  output("cp", ["-a", "--reflink=auto", from, to]);
  output("sync", ["-f", to]);
}

export const sqlite = {
  name: "sqlite",
  version: () => ({}),
  async start({ folder, template }) {
    const url = join(folder, "hookwright.db");
    if (template) copy(template, url);
    function connected(work) {
      const database = new Database(url);
      try {
        return work(database);
      } finally {
        database.close();
      }
    }
    const number = (database, pragma) => database.pragma(pragma, { simple: true });
    return {
      url,
      table: (name) => `hookwright_${name}`,
      execute: (statements) => connected((database) => database.exec(statements)),
      bytes: () => connected((database) => number(database, "page_count") * number(database, "page_size")),
      keepAs(path, statements) {
        const unlogged = "pragma journal_mode = memory; pragma synchronous = off; pragma cache_size = -500000";
        connected((database) => database.exec(`${unlogged}; begin; ${statements}; commit; pragma journal_mode = wal`));
        renameSync(url, path);
      },
    };
  },
};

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
    const url = `redis://127.0.0.1:${port}`;
    /** What it holds in memory: its log only grows. */
    async function bytes() {
      const client = new Redis(url);
      const info = await client.info("memory").finally(() => client.disconnect());
      return Number(info.match(/used_memory:(\d+)/)[1]);
    }
    return { ...server, url, bytes };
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

/** A template is built without a log, which would only make it larger to copy. */
const FILLING_SETTINGS = { wal_level: "minimal", max_wal_senders: 0, fsync: "off" };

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
  name: "postgres",
  version: () => ({ postgresql: output(postgresProgram("postgres"), ["--version"]).match(/\d+[.\w]*/)[0] }),
  async start({ folder, scratch, cores, template, filling }) {
    const user = { ...postgresUser(), cwd: scratch };
    const empty = join(scratch, "postgres-empty");
    if (!existsSync(empty)) {
      mkdirSync(empty);
      chownSync(empty, user.uid, user.gid);
      output(
        postgresProgram("initdb"),
        ["-D", empty, "-U", "bench", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"],
        user,
      );
    }
    const data = join(folder, "postgres");
    copy(template ?? empty, data);

    const port = await freePort();
    const url = `postgres://bench@127.0.0.1:${port}/postgres`;
    const log = join(folder, "postgres.log");
    const settings = { ...POSTGRES_SETTINGS, ...(filling && FILLING_SETTINGS), port };
    const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    const server = await startProcess([postgresProgram("postgres"), "-D", data, ...flags], {
      ...user,
      cores,
      log,
      isReady: logSays(log, "ready to accept connections"),
      // Data that is thrown away needs no last checkpoint.
      stopSignal: filling ? "SIGINT" : "SIGQUIT",
    });
    async function query(text) {
      const client = new pg.Client(url);
      await client.connect();
      return client.query(text).finally(() => client.end());
    }
    return {
      ...server,
      url,
      table: (name) => `hookwright.${name}`,
      execute: (statements) => query(`${statements}; analyze hookwright.applications, hookwright.endpoints`),
      /** Gives the planner the statistics that autovacuum would have gathered on a database older than seconds. */
      analyze: template ? undefined : () => query("analyze"),
      bytes: async () => Number((await query("select pg_database_size(current_database()) as size")).rows[0].size),
      async keepAs(path, statements) {
        await query(statements);
        await query("vacuum analyze");
        await query("checkpoint");
        await server.stop();
        renameSync(data, path);
      },
    };
  },
};

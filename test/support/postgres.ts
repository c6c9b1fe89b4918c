import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";
import pg from "pg";
import { type Daemon, daemonFolder, startDaemon } from "./daemon.ts";
import { freePort, program, unprivileged } from "./programs.ts";

const stopSignals = { smart: "SIGTERM", fast: "SIGINT", immediate: "SIGQUIT" } as const;

/** As in pg_ctl: `immediate` is a crash, with recovery at the next start. */
export type StopMode = keyof typeof stopSignals;

export interface PostgresOptions {
  /** Server settings. Those not named keep PostgreSQL's defaults, so commits are flushed. */
  settings?: Record<string, string | number>;
  /** PEM texts. With `clientCa`, TLS clients must show a certificate from that authority. */
  tls?: { cert: string; key: string; clientCa?: string };
}

export interface PostgresServer {
  url: string;
  socketFolder: string;
  stop(mode?: StopMode): Promise<void>;
  start(): Promise<void>;
  restart(mode?: StopMode): Promise<void>;
  remove(): Promise<void>;
}

/** A PostgreSQL server of the caller's own, on loopback. Its URL stays the same across restarts. */
export async function startPostgres({ settings, tls }: PostgresOptions = {}): Promise<PostgresServer> {
  const password = randomBytes(12).toString("hex");
  const clientCheck = tls?.clientCa ? "clientcert=verify-ca" : "";
  const folder = daemonFolder({
    password,
    "hba.conf": `local all all scram-sha-256\n${tls ? "hostssl" : "host"} all all 127.0.0.1/32 scram-sha-256 ${clientCheck}\n`,
    ...tls,
  });
  const initdb = ["-D", "data", "-U", "postgres", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"];
  await promisify(execFile)(program("initdb"), [...initdb, "--no-locale", "--no-sync"], {
    ...unprivileged,
    cwd: folder,
  });

  const port = await freePort();
  const flags = Object.entries({
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: folder,
    hba_file: `${folder}/hba.conf`,
    max_connections: 400,
    ...(tls && { ssl: "on", ssl_cert_file: `${folder}/cert`, ssl_key_file: `${folder}/key` }),
    ...(tls?.clientCa && { ssl_ca_file: `${folder}/clientCa` }),
    ...settings,
  }).map(([name, value]) => `--${name}=${value}`);

  let daemon: Daemon | undefined;
  async function start() {
    daemon ??= await startDaemon(program("postgres"), ["-D", "data", ...flags], folder, /ready to accept connections/);
  }
  async function stop(mode: StopMode = "fast") {
    await daemon?.stop(stopSignals[mode]);
    daemon = undefined;
  }
  await start();
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    socketFolder: folder,
    start,
    stop,
    restart: (mode) => stop(mode).then(start),
    remove: () => stop("immediate").then(() => rm(folder, { recursive: true, force: true })),
  };
}

/** Runs one statement on a connection of its own. */
export async function queryOnce(url: string, text: string, values?: unknown[]): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A copy of `template`, which is empty unless given, and by default on the server that the whole test run shares. */
export async function scratchDatabase(
  serverUrl = process.env.HOOKWRIGHT_TEST_POSTGRES,
  template = "template0",
): Promise<{ name: string; url: string; drop(): Promise<void> }> {
  if (!serverUrl) throw new Error("Outside vitest, pass a server's URL or set HOOKWRIGHT_TEST_POSTGRES.");
  const name = `hookwright_test_${randomBytes(8).toString("hex")}`;
  await queryOnce(serverUrl, `create database ${name} template ${template}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    name,
    url: url.href,
    async drop() {
      await queryOnce(serverUrl, `drop database if exists ${name} with (force)`);
    },
  };
}

/** PgBouncer in transaction mode before the given database. It takes turns among its server connections. */
export async function startPgBouncer(databaseUrl: string): Promise<{ url: string; stop(): Promise<void> }> {
  const url = new URL(databaseUrl);
  const port = await freePort();
  const folder = daemonFolder({
    users: `"${decodeURIComponent(url.username)}" "${decodeURIComponent(url.password)}"\n`,
    "pgbouncer.ini": `[databases]
* = host=${url.hostname} port=${url.port || 5432}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = ${url.password ? "scram-sha-256" : "trust"}
auth_file = users
pool_mode = transaction
server_round_robin = 1
max_client_conn = 500
`,
  });
  const daemon = await startDaemon(program("pgbouncer"), ["pgbouncer.ini"], folder, /process up/);
  url.host = `127.0.0.1:${port}`;
  url.search = "";
  return { url: url.href, stop: () => daemon.stop("SIGKILL").then(() => rm(folder, { recursive: true })) };
}

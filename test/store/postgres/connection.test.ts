import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import fc from "fast-check";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { type ConnectionOptions, poolConfig } from "../../../src/store/postgres/connection.ts";
import { selfSigned } from "../../support/certificates.ts";
import { type PostgresServer, startPgBouncer, startPostgres } from "../../support/postgres.ts";
import { freePort, program } from "../../support/programs.ts";

async function ask(url: string, text: string, options?: ConnectionOptions) {
  const pool = new pg.Pool(poolConfig(url, options));
  try {
    return (await pool.query(text)).rows[0];
  } finally {
    await pool.end();
  }
}

const isEncrypted = async (url: string, options?: ConnectionOptions) =>
  (await ask(url, "select ssl from pg_stat_ssl where pid = pg_backend_pid()", options)).ssl;

describe("reading a URL", () => {
  it.each([
    [
      " postgresql://u:p%40ss@db.example:6543/shop?schema=public\r\n",
      { host: "db.example", port: 6543, password: "p@ss" },
    ],
    ["POSTGRES://me@server:a@b#100%@[::1]/my%20shop", { user: "me@server", password: "a@b#100%", host: "::1" }],
    [
      "postgres://u@/shop?host=/cloudsql/p:r:i&sslmode=require",
      { host: "/cloudsql/p:r:i", database: "shop", ssl: false },
    ],
    ["postgres://%2Frun%2Fpostgresql/shop", { host: "/run/postgresql" }],
    ["postgres://h/d?user=me@server&password=a+b", { user: "me@server", password: "a+b" }],
    ["postgres://h/d?options=endpoint%3Dep-1", { options: "endpoint=ep-1", application_name: "hookwright" }],
    ["postgres://h/d?connection_limit=25&connect_timeout=3&pool_timeout=4", { max: 25, connectionTimeoutMillis: 4000 }],
    ["postgres://h/d?connection_limit=1&pool_timeout=0", { max: 3, connectionTimeoutMillis: 10_000, keepAlive: true }],
    ["postgres://h/d", { stream: expect.any(Function) }],
  ])("%j", (url, expected) => {
    expect(poolConfig(url)).toMatchObject(expected);
  });

  it("lets the pool size setting win", () => {
    expect(poolConfig("postgres://h/d?connection_limit=25", { poolSize: 2 }).max).toBe(2);
  });

  it("returns any percent-encoded password", () => {
    const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (password) => {
      expect(poolConfig(`postgres://u:${encodeURIComponent(password)}@h/d`).password).toBe(password);
    });
    fc.assert(property, { seed: 1 });
  });

  it.each([
    ["mysql://u:hunter2@h/d", "begins with postgres://"],
    ["postgres://u:hunter2/x@h/d", "write / as %2F"],
    ["postgres://u:12/hunter2@h/d", "write / as %2F"],
    ["postgres://u:12?hunter2@h/d", "? as %3F"],
    ["postgres://u:hunter2@a:1,b:2/d", "several hosts"],
    ["postgres://u:hunter2@h/d?sslmode=yes", "sslmode that is none of"],
    ["postgres://u:hunter2@h/d?sslmode=verify-ca", "needs a CA"],
    ["postgres://u:hunter2@h/d?connect_timeout=soon", "connect_timeout that is not a whole number"],
    ["postgres://u:hunter2@h/d?sslrootcert=/no/such.pem", "sslrootcert file that cannot be read (ENOENT)"],
    ["postgres://u:hunter2@h/d?sslcert=package.json", "not PEM"],
  ])("refuses %s without showing the password", async (url, cause) => {
    const error = await (async () => poolConfig(url))().catch((thrown) => thrown);
    expect(error.message).toContain(cause);
    expect(inspect(error, { showHidden: true })).not.toContain("hunter2");
  });
});

describe("real servers", () => {
  const folder = mkdtempSync(join(tmpdir(), "hookwright-"));
  const own = selfSigned(folder, "server");
  const other = selfSigned(folder, "other", "DNS:other.example");
  let plain: PostgresServer;
  let secure: PostgresServer;
  let misnamed: PostgresServer;

  beforeAll(async () => {
    [plain, secure, misnamed] = await Promise.all([
      startPostgres(),
      startPostgres({ tls: { cert: own.cert, key: own.key } }),
      startPostgres({ tls: { cert: other.cert, key: other.key, clientCa: own.cert } }),
    ]);
  });
  afterAll(async () => {
    await Promise.all([plain, secure, misnamed].map((server) => server.remove()));
    rmSync(folder, { recursive: true });
  });

  it("encrypts in each way that a URL can ask for it", async () => {
    const queries = [
      "sslmode=prefer",
      "sslmode=require",
      "sslmode=require&sslaccept=accept_invalid_certs",
      `sslmode=verify-full&sslrootcert=${own.certPath}&channel_binding=require`,
      `sslcert=${own.certPath}&sslaccept=strict`,
    ];
    for (const query of queries) expect(await isEncrypted(`${secure.url}?${query}`), query).toBe(true);
  });

  it("takes a CA as editors and environment files hold it", async () => {
    for (const ca of [own.cert, `\uFEFF${own.cert.replaceAll("\n", "\r\n")}`, own.cert.replaceAll("\n", "\\n")]) {
      expect(await isEncrypted(secure.url, { ca })).toBe(true);
    }
  });

  it("refuses a certificate that it was asked to check and cannot trust", async () => {
    const checks = [
      "sslmode=verify-full",
      "ssl=true",
      "sslaccept=strict",
      "sslrootcert=system",
      "channel_binding=require",
    ];
    for (const query of [...checks, `sslcert=${other.certPath}`]) {
      await expect(isEncrypted(`${secure.url}?${query}`), query).rejects.toThrow("self-signed");
    }
    await expect(isEncrypted(`${secure.url}?sslmode=no-verify`, { ca: other.cert })).rejects.toThrow("self-signed");
  });

  it("shows a client certificate, and checks the server's name except under verify-ca", async () => {
    const url = `${misnamed.url}?sslcert=${own.certPath}&sslkey=${own.keyPath}`;
    await expect(isEncrypted(url, { ca: other.cert })).rejects.toThrow("does not match");
    expect(await isEncrypted(`${url}&sslmode=verify-ca`, { ca: other.cert })).toBe(true);

    const identity = join(folder, "identity.p12");
    const files = ["-in", own.certPath, "-inkey", own.keyPath, "-out", identity];
    execFileSync(program("openssl"), ["pkcs12", "-export", ...files, "-passout", "pass:word"]);
    expect(await isEncrypted(`${misnamed.url}?sslidentity=${identity}&sslpassword=word`)).toBe(true);
    await expect(isEncrypted(`${misnamed.url}?sslmode=require`)).rejects.toThrow("client certificate");
  });

  it("goes without TLS only where the URL allows it", async () => {
    expect(await isEncrypted(plain.url)).toBe(false);
    expect(await isEncrypted(`${plain.url}?sslmode=prefer`)).toBe(false);
    await expect(isEncrypted(`${plain.url}?sslmode=require`)).rejects.toThrow("does not support SSL");
    await expect(isEncrypted(`${plain.url}?sslmode=prefer`, { ca: own.cert })).rejects.toThrow("does not support SSL");
    await expect(isEncrypted(`${plain.url}?sslmode=disable`, { ca: own.cert })).rejects.toThrow("turns TLS off");
  });

  it("connects through a socket", async () => {
    const row = await ask(`${plain.url}?host=${plain.socketFolder}`, "select inet_client_addr() as address");
    expect(row).toEqual({ address: null });
  });

  it("passes PgBouncer with Prisma's URL", async () => {
    const bouncer = await startPgBouncer(plain.url);
    onTestFinished(bouncer.stop);
    const url = `${bouncer.url}?schema=shop&pgbouncer=true&connection_limit=5&pool_timeout=9&sslmode=prefer`;
    expect(await ask(url, "show application_name")).toEqual({ application_name: "hookwright" });
  });

  it("under sslmode=prefer, carries large values, notices a crash and reconnects", async () => {
    for (const server of [plain, secure]) {
      const pool = new pg.Pool(poolConfig(`${server.url}?sslmode=prefer`));
      const large = Buffer.alloc(3_000_000, "large");
      expect(large.equals((await pool.query("select $1::bytea as value", [large])).rows[0].value)).toBe(true);
      await Promise.all([once(pool, "error"), server.restart("immediate")]);
      expect((await pool.query("select 1 as one")).rows).toEqual([{ one: 1 }]);
      await pool.end();
    }
  });

  it("under sslmode=prefer, fails on a closed port and on a server that hangs up, babbles or says nothing", async () => {
    const at = (port: number) => ask(`postgres://127.0.0.1:${port}/d?sslmode=prefer&connect_timeout=1`, "select 1");
    await expect(at(await freePort())).rejects.toThrow("ECONNREFUSED");
    for (const [answer, cause] of [
      ["", "terminated"],
      ["HTTP/1.1 400", "did not answer as"],
      [undefined, "timeout"],
    ]) {
      const server = createServer((socket) => socket.once("data", () => answer === undefined || socket.end(answer)));
      await once(server.listen(0, "127.0.0.1"), "listening");
      await expect(at((server.address() as AddressInfo).port)).rejects.toThrow(cause);
      server.close();
    }
  });
});

import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Finding } from "../../../src/cli/upkeep/doctor/finding.ts";
import { checkClock } from "../../../src/cli/upkeep/doctor/postgres.ts";
import { checkFileLimit } from "../../../src/cli/upkeep/doctor/setup.ts";
import { checkDisk, checkFileSystem } from "../../../src/cli/upkeep/doctor/sqlite.ts";
import { keyAt } from "../../../src/model/ids.ts";
import { HOUR } from "../../../src/model/units.ts";
import { DATABASES, newDatabase, scratchFolder, startNode } from "../../support/harness.ts";
import { startPostgres } from "../../support/postgres.ts";
import { startReceiver } from "../../support/receiver.ts";
import { runCli } from "../run.ts";
import { databaseEnv, dump, OTHER_KEY, sql } from "./support.ts";

async function doctor(env: Record<string, string | undefined>) {
  const result = await runCli(["doctor", "--json"], { env });
  const findings: Finding[] = result.json().findings;
  expect(findings.filter(({ level, cure }) => level !== "ok" && !cure)).toEqual([]);
  const about = (check: string) =>
    findings.flatMap((finding) => (finding.check === check ? `${finding.level}: ${finding.message}` : [])).join("\n");
  return { code: result.code, stdout: result.stdout, about };
}

describe.each(DATABASES)("doctor on %s", (kind) => {
  test("passes a healthy installation", async () => {
    const server = kind === "postgres" ? await startPostgres() : undefined;
    if (server) onTestFinished(server.remove);
    const { database } = await startNode(kind, { database: server?.url });
    const { code, about } = await doctor(databaseEnv(database));
    expect(code).toBe(0);
    const checks = [
      "settings",
      "public URL",
      "database",
      "tables",
      "key",
      "delivering",
      "backlog",
      "dead letters",
      "outbox",
    ];
    for (const check of kind === "postgres" ? [...checks, "clock", "durability"] : checks)
      expect(about(check)).toMatch(/^ok/);
  });

  test("finds what is wrong, and changes nothing", async () => {
    const node = await startNode(kind, { logLevel: "silent" });
    const { database } = node;
    await node.endpoint((await startReceiver(() => 500)).url, { retrySchedule: [] });
    await node.send();
    await node.attempted(1);
    await node.hooks.close();
    const accepting = await startNode(kind, { database, start: false, logLevel: "silent" });
    await accepting.endpoint("http://127.0.0.1:9/", { uid: "paused" });
    await accepting.hooks.endpoints.pause("acme", "paused");
    await accepting.send();
    await accepting.hooks.close();
    const longAgo = Date.now() - 3 * HOUR;
    await sql(database, `update hookwright.queue set due_at = ${longAgo}`);
    await sql(
      database,
      `insert into hookwright.outbox (key, app_key, id, event_type, rejection)
      values (1, 2, 'msg_1', 'a', 'The eventId is taken'), (${keyAt(longAgo)}, 2, 'msg_2', 'a', null)`,
    );
    const before = await dump(database);

    const { code, about } = await doctor(databaseEnv(database, OTHER_KEY));
    expect(code).toBe(1);
    expect(about("key")).toMatch(/^problem.*is not the key/);
    expect(about("delivering")).toMatch(/^problem.*3 items/);
    expect(about("backlog")).toMatch(/2 deliveries pending; the oldest was due 3h ago\nwarning: 1 delivery held/);
    expect(about("dead letters")).toBe("warning: 1 dead letter");
    expect(about("outbox")).toMatch(/^warning: 1 send.*The eventId is taken\nproblem.*waited 3h/);
    expect(await dump(database)).toEqual(before);
  });
});

test("it creates no database, and --strict fails on a warning", async () => {
  const folder = scratchFolder();
  const env = databaseEnv(join(folder, "new", "x.db"), null);
  expect((await doctor(env)).about("database")).toMatch(/^warning: There is no database/);
  expect([(await runCli(["doctor"], { env })).code, (await runCli(["doctor", "--strict"], { env })).code]).toEqual([
    0, 1,
  ]);
  expect(readdirSync(folder)).toEqual([]);

  const database = await newDatabase("postgres");
  const { about } = await doctor({ ...databaseEnv(database, null), HOOKWRIGHT_MIGRATE: "false" });
  expect([about("tables"), about("key")]).toEqual([
    expect.stringMatching(/^problem/),
    expect.stringMatching(/required/),
  ]);
  expect(await sql(database, "select from pg_namespace where nspname = 'hookwright'")).toEqual([]);
});

test("it sees an exposed key file and a ruined database", async () => {
  const { database, hooks } = await startNode("sqlite", { encryptionKey: undefined });
  await hooks.close();
  chmodSync(`${database}.key`, 0o644);
  expect((await doctor(databaseEnv(database, null))).about("key")).toMatch(/^warning: Every user/);
  writeFileSync(database, "ruined".repeat(1000));
  expect((await doctor(databaseEnv(database, null))).about("database")).toMatch(/^problem.*damaged/);
});

test("it sees a PostgreSQL that does not flush, or is away, and never shows its password", async () => {
  const server = await startPostgres({ settings: { fsync: "off", autovacuum: "off" } });
  onTestFinished(server.remove);
  const { about } = await doctor(databaseEnv(server.url));
  expect([about("durability"), about("database")]).toEqual([
    expect.stringMatching(/^problem: fsync/),
    expect.stringMatching(/autovacuum/),
  ]);
  await server.stop();
  const away = await doctor(databaseEnv(server.url));
  expect(away.about("database")).toMatch(/^problem.*refused/i);
  expect(away.stdout).not.toContain(new URL(server.url).password);
}, 30_000);

test.each([
  [{ HOOKWRIGHT_RETENTION: "soon" }, "settings", /^problem: HOOKWRIGHT_RETENTION/],
  [{ HOOKWRIGHT_RETENSION: "5d" }, "settings", /^warning: HOOKWRIGHT_RETENSION is no setting/],
  [{ HOOKWRIGHT_ALLOW_NETWORKS: "everything" }, "settings", /^problem: HOOKWRIGHT_ALLOW_NETWORKS/],
  [{ HOOKWRIGHT_ALLOW_CUSTOMER_NETWORKS: "0.0.0.0/0" }, "settings", /every address/],
  [{ HOOKWRIGHT_EXTRA_CA: "missing.pem" }, "settings", /^problem.*missing.pem/],
  [{ HOOKWRIGHT_HOST: "0.0.0.0" }, "public URL", /^warning.*lead to http:\/\/localhost:8071/],
  [{ HOOKWRIGHT_PUBLIC_URL: "http://hooks.example.com" }, "public URL", /^warning.*plain HTTP/],
  [{ HOOKWRIGHT_PUBLIC_URL: "https://hooks.example.com/api/v1/" }, "public URL", /^problem/],
  [{ HOOKWRIGHT_PUBLIC_URL: "https://a:b@hooks.example.com" }, "public URL", /^problem: It has credentials/],
  [{ HOOKWRIGHT_PUBLIC_URL: "https://hooks.example.com" }, "public URL", /^ok/],
])("it judges %j", async (env, check, expected) => {
  expect((await doctor({ ...databaseEnv(await newDatabase("sqlite")), ...env })).about(check)).toMatch(expected);
});

test("it grades the machine", () => {
  const grades = ["ok", "warning", "problem"];
  expect([500, -5000, 400_000].map((skew) => checkClock(skew).level)).toEqual(grades);
  expect([5e10, 5e9, 5e7].map((free) => checkDisk(free, 1e11).level)).toEqual(grades);
  expect([0xef53, 0x01021994, 0x6969].map((type) => checkFileSystem(type).level)).toEqual(grades);
  expect([65_536, 1024].map((limit) => checkFileLimit(limit)[0]?.level)).toEqual(["ok", "warning"]);
});

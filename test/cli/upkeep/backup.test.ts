import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { ENCRYPTION_KEY, scratchFolder, startEngine } from "../../support/harness.ts";
import { CLI, startProcess } from "../../support/process.ts";
import { startReceiver } from "../../support/receiver.ts";
import { until } from "../../support/until.ts";
import { runCli } from "../run.ts";
import { databaseEnv, OTHER_KEY, SECRET, sql } from "./support.ts";

async function backedUp() {
  const node = await startEngine("sqlite", { start: false });
  await node.endpoint("http://127.0.0.1:9/hook");
  await node.send();
  const file = join(scratchFolder(), "backup.db");
  const env = databaseEnv(node.database);
  expect((await runCli(["backup", file], { env })).code).toBe(0);
  return { node, file, env };
}

test("a backup under load is one moment's state, and delivers after a restore", async () => {
  const live = await startEngine("sqlite", { encryptionKey: undefined, start: false });
  const receiver = await startReceiver();
  await live.endpoint(receiver.url, { secret: SECRET });
  // Large enough for the copy to take several steps.
  await sql(live.database, "create table ballast as select randomblob(40000000)");
  const acknowledged: string[] = [];
  let running = true;
  const load = (async () => {
    while (running)
      acknowledged.push((await live.api("POST", "app/acme/msg", { eventType: "a", payload: {} })).body.id);
  })();
  await until(() => acknowledged.length >= 20);
  const promised = [...acknowledged];
  const file = join(scratchFolder(), "new", "backup.db");
  const backup = startProcess([CLI, "backup", file, "--json"], databaseEnv(live.database, null));
  const code = await backup.exited;
  running = false;
  await load;
  expect([code, backup.output.stderr]).toEqual([0, ""]);
  const { messages, pending } = JSON.parse(backup.output.stdout);
  expect(pending).toBe(messages);
  expect(readdirSync(dirname(file))).toEqual(["backup.db", "backup.db.key"]);
  expect([file, `${file}.key`].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o600]);

  const database = join(scratchFolder(), "restored.db");
  expect((await runCli(["restore", file, "--database", database])).code).toBe(0);
  await startEngine("sqlite", { database, encryptionKey: undefined });
  const [first] = await receiver.received(messages);
  expect(receiver.ids().sort()).toEqual(acknowledged.slice(0, messages).sort());
  expect(messages).toBeGreaterThanOrEqual(promised.length);
  new Webhook(SECRET).verify(first?.body ?? "", first?.headers ?? {});
}, 30_000);

test("nothing is overwritten without --force, and never the database itself", async () => {
  const { node, file, env } = await backedUp();
  expect(readFileSync(`${file}.key`, "utf8").trim()).toBe(ENCRYPTION_KEY);
  await node.send();
  expect((await runCli(["backup", file], { env })).stderr).toContain("exists");
  expect((await runCli(["backup", node.database, "--force"], { env })).stderr).toContain("is being copied");
  expect((await runCli(["backup", file, "--force", "--json"], { env })).json().messages).toBe(2);
});

test("the key must be the right one, and can be left out", async () => {
  const { node, file, env } = await backedUp();
  const other = `${file}2`;
  expect((await runCli(["backup", other], { env: databaseEnv(node.database, OTHER_KEY) })).stderr).toContain(
    "is not the key",
  );
  await runCli(["backup", other, "--without-key"], { env });
  expect([existsSync(other), existsSync(`${other}.key`)]).toEqual([true, false]);
  const database = join(scratchFolder(), "restored.db");
  expect((await runCli(["restore", other, "--database", database])).stderr).toContain("is missing");
  expect((await runCli(["restore", other], { env: databaseEnv(database) })).code).toBe(0);
});

test("a restore waits for the server to stop, and ignores the log that a crash left", async () => {
  const { node, file, env } = await backedUp();
  await node.send();
  expect((await runCli(["restore", file, "--force"], { env })).stderr).toContain("Another process is using");
  const log = join(scratchFolder(), "log");
  copyFileSync(`${node.database}-wal`, log);
  await node.hooks.close();
  expect((await runCli(["restore", file], { env })).stderr).toContain("--force");

  writeFileSync(node.database, "ruined".repeat(1000));
  copyFileSync(log, `${node.database}-wal`);
  expect(await runCli(["restore", file, "--force"], { env })).toMatchObject({ code: 0, stderr: "" });
  const { hooks } = await startEngine("sqlite", { database: node.database, start: false });
  expect((await hooks.messages.list("acme")).data).toHaveLength(1);
});

test("a damaged backup replaces nothing", async () => {
  const { node, file, env } = await backedUp();
  await node.hooks.close();
  const [{ rootpage } = {}] = await sql(file, "select rootpage from sqlite_schema where name = 'hookwright_messages'");
  const start = (Number(rootpage) - 1) * 4096;
  writeFileSync(file, readFileSync(file).fill(0xff, start, start + 4096));
  const before = readFileSync(node.database);
  expect(await runCli(["restore", file, "--force"], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("damaged"),
  });
  expect(readFileSync(node.database).equals(before)).toBe(true);
  expect(readdirSync(dirname(node.database))).toEqual(["test.db"]);
});

test("PostgreSQL is pointed to its own tools", async () => {
  const result = await runCli(["backup", "x", "--database", "postgres://127.0.0.1/app"]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("pg_dump") });
});

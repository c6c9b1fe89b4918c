import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { DATABASES, newDatabase, startEngine } from "../../support/harness.ts";
import { queryOnce } from "../../support/postgres.ts";
import { startReceiver } from "../../support/receiver.ts";
import { runCli } from "../run.ts";
import { databaseEnv, OTHER_KEY } from "./support.ts";

describe.each(DATABASES)("migrate on %s", (kind) => {
  test("makes the tables once, and leaves the choice of key to the first start", async () => {
    const database = await newDatabase(kind);
    await expect(startEngine(kind, { database, migrate: false })).rejects.toThrow("hookwright migrate");
    const migrate = async () => (await runCli(["migrate", "--json", "--database", database])).json();
    expect(await migrate()).toMatchObject({ migrated: true });
    expect(await migrate()).toMatchObject({ migrated: false });
    expect(existsSync(`${database}.key`)).toBe(false);
    const node = await startEngine(kind, { database, migrate: false, encryptionKey: OTHER_KEY });
    expect((await node.api("POST", "app", { name: "Acme" })).status).toBe(201);
  });
});

const MANUAL = readFileSync(new URL("../../../docs/operations.md", import.meta.url), "utf8");
const ROLES = ["hookwright_owner", "hookwright_server", "shop", "billing"];

/** A database that a role without special powers has migrated, with the grants exactly as the manual gives them. */
async function grantedDatabase() {
  const suffix = randomBytes(6).toString("hex");
  const server = process.env.HOOKWRIGHT_TEST_POSTGRES as string;
  // Registered first, so that it runs after the database has gone.
  onTestFinished(async () => void (await queryOnce(server, `drop role ${ROLES.map((role) => `${role}_${suffix}`)}`)));
  for (const role of ROLES) await queryOnce(server, `create role ${role}_${suffix} login password 'password'`);
  const admin = await newDatabase("postgres");
  const as = (role: string) =>
    Object.assign(new URL(admin), { username: `${role}_${suffix}`, password: "password" }).href;
  const [first, ...others] = [...MANUAL.matchAll(/```sql\n(-- As .*?)```/gs)].map(([, block = ""]) =>
    block
      .replace(new RegExp(`\\b(${ROLES.join("|")})\\b`, "g"), `$1_${suffix}`)
      .replace("database app", `database ${new URL(admin).pathname.slice(1)}`),
  );
  await queryOnce(admin, first as string);
  expect(await runCli(["migrate", "--database", as("hookwright_owner")])).toMatchObject({ code: 0 });
  for (const block of others) await queryOnce(as("hookwright_owner"), block);
  return { as };
}

describe("the documented grants", () => {
  test.each([false, true])("let a server without DDL rights work (migrate: %s)", async (migrate) => {
    const { as } = await grantedDatabase();
    const database = as("hookwright_server");
    await expect(queryOnce(database, "create table hookwright.mine (a int)")).rejects.toThrow("permission denied");
    const node = await startEngine("postgres", { database, migrate });
    const receiver = await startReceiver();
    await node.endpoint(receiver.url, { ordered: true });
    const { id } = await node.send({ eventId: "one" });
    await node.attempted(1);
    expect(receiver.ids()).toEqual([id]);
    expect((await runCli(["doctor"], { env: databaseEnv(database) })).stdout).toMatch(/ok +tables/);
  });

  test("let other roles send, and read nothing", async () => {
    const { as } = await grantedDatabase();
    const node = await startEngine("postgres", { database: as("hookwright_server") });
    const receiver = await startReceiver();
    await node.endpoint(receiver.url);

    const [row] = await queryOnce(as("billing"), `select hookwright.send('acme', 'invoice.paid', '{"n":1}') as id`);
    const transaction = new pg.Client(as("shop"));
    await transaction.connect();
    await transaction.query("begin");
    const { id } = await node.hooks.messages.send("acme", { eventType: "order.placed", payload: {} }, { transaction });
    await transaction.query("commit");
    await transaction.end();

    await receiver.received(2);
    expect(receiver.ids().sort()).toEqual([row?.id, id].sort());
    for (const role of ["shop", "billing"]) {
      for (const secret of [
        "secrets from hookwright.endpoints",
        "secrets from hookwright.applications",
        "payload from hookwright.outbox",
      ]) {
        await expect(queryOnce(as(role), `select ${secret}`)).rejects.toThrow("permission denied");
      }
    }
  });

  test("doctor names a right that is missing", async () => {
    const { as } = await grantedDatabase();
    const database = as("hookwright_server");
    await queryOnce(as("hookwright_owner"), `revoke delete on hookwright.queue from ${new URL(database).username}`);
    const { code, stdout } = await runCli(["doctor"], { env: databaseEnv(database) });
    expect([code, stdout]).toEqual([1, expect.stringContaining("lacks 1 right, such as DELETE on queue")]);
  });
});

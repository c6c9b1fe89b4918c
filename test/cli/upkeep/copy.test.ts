import { readFileSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { newDatabase, startEngine } from "../../support/harness.ts";
import { startReceiver } from "../../support/receiver.ts";
import { runCli } from "../run.ts";
import { databaseEnv, dump, OTHER_KEY, SECRET, sql } from "./support.ts";

async function smallSource() {
  const node = await startEngine("sqlite", { start: false });
  await node.endpoint("http://127.0.0.1:9/hook");
  await node.send();
  await node.hooks.close();
  return node.database;
}

const copy = (source: string, target: string, key?: string) =>
  runCli(["copy", "--to", target], { env: databaseEnv(source, key) });

test("every row arrives unchanged, and the new installation carries on", async () => {
  const old = await startEngine("sqlite", { encryptionKey: undefined });
  const [healthy, held] = [await startReceiver(), await startReceiver()];
  await old.endpoint(healthy.url);
  await old.endpoint(held.url, { uid: "held", ordered: true, secret: SECRET });
  await old.hooks.endpoints.pause("acme", "held");
  await old.hooks.sources.create({ uid: "stripe", provider: "stripe", secret: "whsec_stripe" });
  await old.hooks.applications.create({ name: 'Ünï "quoted" \\ {a,b} NULL', uid: "gone" });
  await old.hooks.applications.delete("gone");
  const body = '{"big": 12345678901234567890, "f": 1.0, "text": "é\\u0000"}';
  const post = (node: typeof old) =>
    node.api("POST", "app/acme/msg", `{"eventType":"a","eventId":"first","payload":${body}}`, {
      "idempotency-key": "k",
    });
  const ids = [(await post(old)).body.id];
  for (let n = 0; n < 4; n++) ids.push((await old.send()).id);
  await old.attempted(5);
  await old.hooks.close();
  // What a node that crashed leaves behind, and more rows than one batch holds.
  await sql(old.database, "insert into hookwright.nodes values (77, 'node-crashed', 0)");
  await sql(old.database, "insert into hookwright.leases values ('endpoint 2', 77)");
  await sql(old.database, "update hookwright.queue set owner = 77");
  await sql(
    old.database,
    `with recursive n(i) as (select 1 union all select i + 1 from n where i < 11000)
    insert into hookwright.messages (key, app_key, id, event_type, payload)
    select 9007199254740993 + i, 2, 'msg_' || i, 'old', case i % 3 when 0 then null when 1 then x'' else randomblob(50) end from n`,
  );
  const before = await dump(old.database);

  const target = await newDatabase("postgres");
  const result = await runCli(["copy", "--to", target], { env: databaseEnv(old.database, null) });
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining(`contents of ${old.database}.key`) });
  expect(result.stdout).toMatch(/messages +11,005 +11,005/);
  const queue = before.queue?.map((row) => ({ ...row, owner: null }));
  expect(await dump(target)).toEqual({ ...before, nodes: [], leases: [], queue });
  expect(await dump(old.database)).toEqual(before);

  const node = await startEngine("postgres", {
    database: target,
    encryptionKey: readFileSync(`${old.database}.key`, "utf8"),
  });
  expect((await post(node)).body.id).toBe(ids[0]);
  ids.push((await node.send()).id);
  await node.endpoint(healthy.url, {}, "newcomer");
  await node.hooks.endpoints.resume("acme", "held");
  const [first] = await held.received(6);
  expect(held.ids()).toEqual(ids);
  expect(first?.body.toString()).toBe(body);
  new Webhook(SECRET).verify(body, first?.headers ?? {});
}, 30_000);

test("a source that any process has open is refused, even one that only accepts", async () => {
  const { database } = await startEngine("sqlite", { start: false });
  const target = await newDatabase("postgres");
  expect(await copy(database, target)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Another process is using"),
  });
  expect(await sql(target, "select from pg_namespace where nspname = 'hookwright'")).toEqual([]);
});

test("a wrong key and a used target are refused", async () => {
  const [source, target] = [await smallSource(), await newDatabase("postgres")];
  expect((await copy(source, target, OTHER_KEY)).stderr).toContain("is not the key");
  expect((await copy(source, target)).code).toBe(0);
  const before = await dump(target);
  expect(await copy(source, target)).toMatchObject({ code: 1, stderr: expect.stringContaining("not empty") });
  expect(await dump(target)).toEqual(before);
});

test.each([
  ["fails", "raise exception 'disk trouble'", "because queue failed: disk trouble"],
  ["loses rows", "return null", "queue has 1 rows and 0 arrived"],
])("a copy that %s leaves nothing, and can be repeated", async (_, action, message) => {
  const [source, target] = [await smallSource(), await newDatabase("postgres")];
  await runCli(["migrate", "--database", target]);
  const empty = await dump(target);
  await sql(
    target,
    `create function sabotage() returns trigger language plpgsql as $$ begin ${action}; end $$;
    create trigger sabotage before insert on hookwright.queue for each row execute function sabotage()`,
  );
  expect(await copy(source, target)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(await dump(target)).toEqual(empty);
  await sql(target, "drop function sabotage cascade");
  expect((await copy(source, target)).code).toBe(0);
});

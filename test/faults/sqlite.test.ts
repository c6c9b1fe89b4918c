import { readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { MIB } from "../../src/model/units.ts";
import { newDatabase, scratchFolder, startNode } from "../support/harness.ts";
import { startProcess, startServer } from "../support/process.ts";

/** Never without a snapshot for longer than it takes to begin the next. */
const RESTLESS_READER = `
  const connection = require("better-sqlite3")(process.argv[1]);
  console.log("reading");
  for (;;) {
    connection.exec("begin; select count(*) from hookwright_nodes");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
    connection.exec("commit");
  }`;

function connectTo(path: string) {
  const connection = new Database(path);
  onTestFinished(() => void connection.close());
  return connection;
}

async function nodeWithLargeMessages() {
  const node = await startNode("sqlite", { start: false });
  await node.hooks.applications.create({ name: "acme", uid: "acme" });
  const payload = { text: "x".repeat(MIB - 100) };
  return { ...node, send: () => node.send({ payload }), logSize: () => statSync(`${node.database}-wal`).size };
}

test("the log stays bounded while reads follow each other without a gap", { timeout: 120_000 }, async () => {
  const { database, send, logSize } = await nodeWithLargeMessages();
  await startProcess(["-e", RESTLESS_READER, database]).printed(/reading/);
  let largest = 0;
  for (let sent = 0; sent < 160; sent++) {
    await send();
    largest = Math.max(largest, logSize());
  }
  expect(largest).toBeLessThan(140 * MIB);
});

test("a reader that never ends holds up no send, and the log shrinks after it", { timeout: 120_000 }, async () => {
  const { database, send, logSize } = await nodeWithLargeMessages();
  const reader = connectTo(database).exec("begin; select count(*) from hookwright_nodes");
  while (logSize() < 80 * MIB) await send();
  reader.exec("commit");
  for (let sent = 0; sent < 3; sent++) await send();
  expect(logSize()).toBeLessThanOrEqual(64 * MIB);
});

test("requests behind another writer's lock are refused together, not one time-out after another", async () => {
  const database = await newDatabase("sqlite");
  const { api } = await startServer(database);
  const other = connectTo(database).exec("begin immediate");
  const answers = await Promise.all(Array.from({ length: 20 }, () => api("POST", "app", { name: "acme" })));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([503]));
  other.exec("rollback");
  expect((await api("POST", "app", { name: "acme" })).status).toBe(201);
});

test("an epoch that could not be written leaves no lock file", async () => {
  const { core, database } = await startNode("sqlite", { start: false });
  connectTo(database).exec(
    "create trigger refuse before insert on hookwright_nodes begin select raise(abort, 'no'); end",
  );
  await expect(core.store.write("joinNodes", { presence: "node-a", previous: 0, silence: 1 })).rejects.toThrow("no");
  expect(readdirSync(dirname(database)).filter((name) => name.includes("node-"))).toEqual([]);
});

test("a node that opens the file through a symbolic link does not take the others for dead", async () => {
  const { core, database } = await startNode("sqlite");
  const { owner } = core.dispatcher;
  const link = join(scratchFolder(), "link.db");
  symlinkSync(database, link);
  await startNode("sqlite", { database: link });
  expect((await core.store.write("heartbeat", { owner, silence: 60_000 })).result).toEqual({ alive: true, retired: 0 });
});

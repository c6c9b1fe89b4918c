import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { newDatabase, scratchFolder } from "../support/harness.ts";
import { serverEnvironment, startProcess } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { numbered, ORDER_TYPE, range, startShop } from "./support.ts";

const EVEN = range(500).map((half) => half * 2);

function open(path: string) {
  const db = new Database(path);
  onTestFinished(() => void db.close());
  return db;
}

test.each(["deferred", "immediate"])(
  "of 1,000 %s transactions beside the engine's thread, exactly the committed ones are delivered, in order",
  { timeout: 90_000 },
  async (mode) => {
    const receiver = await startReceiver();
    const script = fileURLToPath(new URL("sqlite-shop.js", import.meta.url));
    const { exited, output } = startProcess(
      [script, mode, receiver.url],
      serverEnvironment(await newDatabase("sqlite")),
    );
    expect({ code: await exited, stderr: output.stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(output.stdout)).toEqual(EVEN);
    expect(receiver.requests.map(({ body }) => JSON.parse(body.toString()).n)).toEqual(EVEN);
  },
);

test("bad input throws and leaves the transaction usable, and a savepoint takes its message back", async () => {
  const shop = await startShop("sqlite");
  await shop.hooks.eventTypes.create(ORDER_TYPE);
  const db = open(shop.database).defaultSafeIntegers();
  const send = (message, app = "acme") => shop.hooks.messages.sendSync(app, message, { transaction: db });
  const nested = db.transaction(() => {
    send(numbered(1));
    throw new Error("taken back");
  });
  const sent = db.transaction(() => {
    expect(() => send(numbered(1), "nobody")).toThrow(/"nobody" not found/);
    expect(() => send(numbered(1, { eventType: "two words" }))).toThrow(/eventType/);
    expect(() => send(numbered(1, { payload: { n: "one" } }))).toThrow(/payload\.n/);
    expect(nested).toThrow("taken back");
    return send(numbered(2, { eventId: "evt-2", tags: ["a"], payloadRetentionHours: 1 }));
  })();
  await until(shop.drained);
  expect(shop.numbers()).toEqual([2]);
  expect(await shop.hooks.messages.get("acme", "evt-2")).toEqual(sent);
});

test("takes a transaction on its own file, by any path, and nothing else", async () => {
  const shop = await startShop("sqlite");
  const send = (transaction) => shop.hooks.messages.sendSync("acme", numbered(1), { transaction });
  const sendInside = (db) => db.transaction(() => send(db))();
  expect(() => send(undefined)).toThrow(/better-sqlite3 connection/);
  expect(() => send(open(shop.database))).toThrow(/would commit alone/);
  for (const path of [":memory:", await newDatabase("sqlite"), (await startShop("sqlite")).database]) {
    expect(() => sendInside(open(path))).toThrow(/another database/);
  }
  const transaction = open(shop.database);
  await expect(shop.hooks.messages.send("acme", numbered(1), { transaction })).rejects.toThrow(/use messages.sendSync/);
  const link = join(scratchFolder(), "link.db");
  symlinkSync(shop.database, link);
  sendInside(open(link));
  await until(shop.drained);
  expect(shop.numbers()).toEqual([1]);
});

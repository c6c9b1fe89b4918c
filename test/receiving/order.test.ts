import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileOrder } from "../../src/service/receiving/order.ts";
import { DATABASES } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { gate, ledger, shop } from "./support.ts";

const resource = ({ payload }) => payload.of;
const measure = ({ payload }) => payload.at;

async function oneByOne(node, events) {
  for (const [id, fields, type = "order.updated"] of events) {
    const count = node.attempts.length;
    await node.event(id, type, { of: "o_1", ...fields });
    await node.attempted(count + 1);
  }
}

describe.each(DATABASES)("order on %s", (kind) => {
  test("an outdated snapshot is skipped, recorded and counted, across a group and on replay", async () => {
    const node = await shop(kind);
    const ran = [];
    const order = { kind: "snapshot", resource, version: measure, group: "orders" };
    node.hooks.on("shop", "order.updated", ({ id }) => ran.push(id), { order });
    node.hooks.on("shop", "order.created", ({ id }, { transaction }) => transaction(() => ran.push(id)), { order });
    await node.hooks.start();
    await oneByOne(node, [
      ["v9", { at: 9 }],
      ["v10", { at: "10" }],
      ["v1", { at: 1 }, "order.created"],
      ["v10 again", { at: 10 }],
      ["elsewhere", { of: "o_2", at: 1 }, "order.created"],
      ["no resource", { of: undefined }],
      ["no version", {}],
    ]);
    await node.hooks.inbox.attempts.resend("shop", "v9", "order.updated");
    await node.attempted(8);
    expect(ran).toEqual(["v9", "v10", "elsewhere", "no resource"]);
    expect(node.answers()[2]).toMatch(/^Skipped/);
    expect(node.answers()[6]).toMatch(/version is missing/);
    expect((await node.hooks.sources.stats("shop")).superseded).toBe(3);
  });

  test("equal times both run, and an earlier one does not", async () => {
    const node = await shop(kind);
    const ran = [];
    const handler = ({ id }, { transaction }) => transaction(() => ran.push(id));
    node.hooks.on("shop", "*", handler, { order: { kind: "snapshot", resource, time: measure } });
    await node.hooks.start();
    await oneByOne(node, [
      ["a", { at: 1800000000 }],
      ["b", { at: "2027-01-15T08:00:00Z" }],
      ["c", { at: 1799999999999 }],
    ]);
    expect(ran).toEqual(["a", "b"]);
  });

  test("the transaction itself stops an old snapshot that another node has overtaken", async () => {
    const slow = await shop(kind);
    const fast = await shop(kind, { database: slow.database });
    const books = await ledger(kind, slow.database);
    const { opened, open } = gate();
    let began = false;
    const handler = async ({ payload }, { transaction }) => {
      began = true;
      if (payload.resource.version === 1) await opened;
      await transaction((tx) => tx.query("update account set balance = $1", [payload.resource.version]));
    };
    const order = { kind: "snapshot", group: "orders" };
    slow.hooks.on("shop", "old", handler, { order });
    fast.hooks.on("shop", "new", handler, { order });
    await Promise.all([slow.hooks.start(), fast.hooks.start()]);
    await slow.event("old", "old", { resource: { id: "o_1", version: 1 }, version: "9" });
    await until(() => began);
    await fast.event("new", "new", { resource: { id: "o_1", version: 2 }, version: "1" });
    await fast.attempted(1);
    open();
    await slow.attempted(1);
    expect([await books.balance(), (await slow.hooks.sources.stats("shop")).superseded]).toEqual([2, 1]);
  });

  test("the wait for a resource's turn is not counted in a handler's time-out", async () => {
    const node = await shop(kind);
    const running = [];
    const handler = () => new Promise((resolve) => running.push(resolve));
    const queued = [];
    const version = (event) => queued.push(event.id) && 1;
    const order = { kind: "snapshot", resource, time: version };
    node.hooks.on("shop", "*", handler, { order, timeout: "30s", retrySchedule: [] });
    await node.hooks.start();
    for (const id of ["a", "b"]) await node.event(id, "order.updated", { of: "o_1" });
    await until(() => queued.length === 2);
    for (const index of [0, 1]) {
      await until(() => running[index]);
      node.clock.advance(20_000);
      running[index]();
    }
    expect((await node.attempted(2)).map(({ attempt }) => attempt.cause)).toEqual([null, null]);
  });

  test("actions wait for their predecessors without using attempts, for a bounded time, and none is skipped", async () => {
    const node = await shop(kind);
    const ran = [];
    const handler = ({ payload }, { transaction }) => transaction(() => ran.push(payload.at));
    const order = { kind: "action", resource, sequence: measure, wait: "1h" };
    node.hooks.on("shop", "*", handler, { order, retrySchedule: [], concurrency: 2 });
    await node.hooks.start();
    const send = (at) => node.event(`e${at}`, "move", { of: "o_1", at });
    for (const at of [9, 8, 7, 5, 4, 3, 2, 1]) await send(at);
    await node.attempted(5);
    expect(ran).toEqual([1, 2, 3, 4, 5]);
    node.clock.advance(3_600_000);
    await node.attempted(8);
    await send(6);
    await node.attempted(9);
    expect(ran).toEqual([1, 2, 3, 4, 5, 7, 8, 9, 6]);
  });
});

test("versions sort as their numbers do, and times as their instants", () => {
  const versionOf = (name, at) =>
    compileOrder({ kind: "snapshot", resource, [name]: measure }, "h")({ payload: { of: 1, at } }).version;
  const number = fc.bigInt(0n, 10n ** 30n);
  fc.assert(
    fc.property(number, number, (a, b) => versionOf("version", a) < versionOf("version", `${b}`) === a < b),
    { seed: 1 },
  );
  const same = [1800000000.5, "1800000000.500", 1800000000500, new Date(1800000000500), "2027-01-15T09:00:00.5+01:00"];
  expect(new Set(same.map((at) => versionOf("time", at))).size).toBe(1);
  expect(versionOf("time", "2027-01-15T08:00:00.500002Z")).toBe(versionOf("time", "1800000000.500002"));
  expect(versionOf("time", "1800000000.500002") > versionOf("time", same[0])).toBe(true);
  for (const bad of ["v10", -1, null, 2 ** 53]) expect(() => versionOf("version", bad)).toThrow(/version/);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { orms } from "../support/orms.ts";
import { until } from "../support/until.ts";
import { credit, gate, ledger, shop } from "./support.ts";

test("a PostgreSQL transaction that hangs is rolled back at its time-out, so that the retry can run", async () => {
  const node = await shop("postgres");
  const books = await ledger("postgres", node.database);
  let isInside = false;
  const handler = (_, { attempt, transaction }) =>
    transaction(async (tx) => {
      await credit(tx);
      isInside = true;
      if (attempt === 1) await gate().opened;
    });
  node.hooks.on("shop", "*", handler, { timeout: "3s", retrySchedule: ["1ms"] });
  await node.hooks.start();
  await node.event("a");
  await until(() => isInside);
  node.clock.advance(3000);
  expect((await node.attempted(2))[1].attempt.cause).toBeNull();
  expect(await books.balance()).toBe(1);
});

test("a mistake in a handler's declaration shows at once", async () => {
  const { hooks, core } = await shop("sqlite");
  const on =
    (options, pattern = "a") =>
    () =>
      hooks.on("shop", pattern, () => {}, options);
  on({})();
  expect(on({})).toThrow(/own name/);
  expect(on({}, "")).toThrow(/pattern/);
  expect(on({ name: "b", timeout: "5" })).toThrow(/timeout/);
  expect(on({ name: "b", retries: 3 })).toThrow(/retrySchedule/);
  expect(on({ name: "b", schema: {} })).toThrow(/Standard Schema/);
  expect(on({ name: "b", order: { version: () => 1 } })).toThrow(/snapshot/);
  expect(on({ name: "b", order: { kind: "action", time: () => 1 } })).toThrow(/sequence/);
  hooks.on("shpo", "*", () => {});
  await expect(hooks.start()).rejects.toThrow('Source "shpo" not found');
  expect(core.dispatcher.stopping).toBe(true);
  await hooks.sources.create({ uid: "shpo", provider: "stripe", secret: "s" });
  await hooks.start();
  expect(core.dispatcher.stopping).toBe(false);
});

test("a handler that was never started is pointed out, once", async () => {
  const node = await shop("sqlite");
  const warn = vi.spyOn(node.core.log, "warn");
  node.hooks.on("shop", "order.*", () => {});
  await node.event("other", "user.created");
  expect(warn).not.toHaveBeenCalled();
  for (const id of ["a", "b"]) await node.event(id);
  expect(warn.mock.calls).toEqual([[expect.anything(), expect.stringContaining("hooks.start()")]]);
});

test.each(orms)("a transaction of $name carries the mark and the order", async (orm) => {
  const node = await shop("postgres");
  const connection = await orm.connect(node.database);
  onTestFinished(connection.close);
  const verdicts = [];
  const handler = async (_, context) => {
    await connection.inTransaction(async (tx) => {
      verdicts.push(await context.mark(tx));
      if (context.attempt === 1) throw new Error("rolled back");
    });
    if (context.attempt === 2) throw new Error("committed");
  };
  node.hooks.on("shop", "*", handler, { retrySchedule: ["1ms", "1ms"], order: { kind: "snapshot" } });
  await node.hooks.start();
  await node.event("a", "order.paid", { resource: { id: "o_1", version: 1 } });
  await node.attempted(3);
  expect(verdicts).toEqual([true, true, false]);
});

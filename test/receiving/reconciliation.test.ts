import { describe, expect, test } from "vitest";
import { DATABASES } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { gate, shop } from "./support.ts";

const lastRun = async ({ hooks }) => (await hooks.sources.stats("shop")).reconciliations[0];

describe.each(DATABASES)("reconciliation on %s", (kind) => {
  test("only the gaps are stored, handled and counted", async () => {
    const node = await shop(kind);
    const handled = [];
    const order = { kind: "snapshot", resource: ({ payload }) => payload.of, version: ({ payload }) => payload.at };
    node.hooks.on("shop", "*", ({ payload, reconciled }) => handled.push([payload.of, reconciled]), { order });
    await node.hooks.start();
    await node.event("e1", "order.paid", { of: "a", at: 2 });
    await node.attempted(1);
    let gaps = 0;
    node.hooks.reconcile("shop", async ({ emit }) => {
      gaps = await emit([
        { id: "e1", type: "order.paid", payload: { of: "a", at: 2 } },
        { type: "order.state", payload: { of: "a", at: 2 } },
        { id: "e0", type: "order.state", payload: { of: "a", at: 1 } },
        { id: 2, type: "order.paid", payload: { of: "b", at: 1 } },
      ]);
    });
    await node.attempted(2);
    await node.event("2", "order.paid", { of: "b", at: 1 });
    expect([gaps, handled]).toEqual([
      1,
      [
        ["a", false],
        ["b", true],
      ],
    ]);
    expect(await node.stored()).toHaveLength(2);
    expect(await node.hooks.sources.stats("shop")).toMatchObject({ gaps: 1, duplicates: 1 });
  });

  test("one node runs it on schedule, and another goes on from its cursor", async () => {
    const first = await shop(kind);
    const second = await shop(kind, { database: first.database, dependencies: { clock: first.clock } });
    const runs = [];
    for (const [name, { hooks }] of Object.entries({ first, second })) {
      hooks.reconcile("shop", ({ cursor }) => ({ page: runs.push([name, cursor]) }), { every: "5s" });
      await hooks.start();
      await until(async () => (await lastRun(first))?.lastRunAt);
    }
    first.clock.advance(5000);
    await until(async () => Date.parse((await lastRun(first)).lastRunAt) > Date.now() + 2500);
    await first.hooks.close();
    first.clock.advance(5000);
    await until(() => runs.length === 3);
    expect(runs).toEqual([
      ["first", undefined],
      ["first", { page: 1 }],
      ["second", { page: 2 }],
    ]);
  });

  test("a run that fails, hangs or loses an event leaves the cursor where it was, and says why", async () => {
    const node = await shop(kind, { logLevel: "silent" });
    const cursors = [];
    let late = async (_: object) => 0;
    const runs = [
      async ({ saveCursor }) => {
        await saveCursor("saved");
        throw new Error("API is down");
      },
      ({ emit }) => {
        emit({ type: "", payload: {} }).catch(() => {});
        return "past a lost event";
      },
      ({ emit }) => {
        late = emit;
        node.clock.advance(2000);
        return gate().opened;
      },
      () => gate().opened,
    ];
    const reconcile = (context) => runs[cursors.push(context.cursor) - 1](context);
    node.hooks.reconcile("shop", reconcile, { every: "5s", timeout: "2s" });
    await node.hooks.start();
    for (const cause of ["API is down", "type", "longer than 2s"]) {
      await until(async () => (await lastRun(node))?.lastError?.includes(cause));
      node.clock.advance(5000);
    }
    await expect(late({ type: "a", payload: {} })).rejects.toThrow(/longer/);
    await until(() => cursors.length === 4);
    await node.hooks.close();
    expect(cursors).toEqual([undefined, "saved", "saved", "saved"]);
  });
});

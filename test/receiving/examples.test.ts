import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/harness.ts";
import { startProcess } from "../support/process.ts";

const example = (name) => fileURLToPath(new URL(`../../examples/${name}.js`, import.meta.url));

test("the receiver can be started twice, and credits each event once", async () => {
  const folder = scratchFolder();
  for (const [ids, last] of [
    [["evt_1"], "evt_1: cus_1 has paid 500"],
    [["evt_1", "evt_2"], "evt_2: cus_1 has paid 1000"],
  ]) {
    const receiver = startProcess([example("receiver")], { PORT: "0" }, folder);
    const [, PORT] = await receiver.printed(/127\.0\.0\.1:(\d+)/);
    for (const id of ids) await startProcess([example("receiver-send"), id], { PORT }).printed(/^200/);
    await receiver.printed(/has paid/);
    expect(await receiver.stop()).toBe(0);
    expect(receiver.output.stdout.trim().split("\n").slice(1)).toEqual([last]);
  }
});

test.each([
  [
    "receiver-thin-payloads",
    ["After order.created, the order is shipped", "After order.shipped, the order is shipped"],
  ],
  ["receiver-polling", ["A task ended, learned by its callback", "A task ended, learned by polling"]],
])("%s runs to its end, twice", async (name, lines) => {
  const folder = scratchFolder();
  for (let run = 0; run < 2; run++) {
    const { exited, output } = startProcess([example(name)], {}, folder);
    expect(await exited, output.stderr).toBe(0);
    expect(output.stdout.trim().split("\n").sort()).toEqual(lines);
  }
});

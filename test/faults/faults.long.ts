import { afterAll, describe, expect, onTestFailed, test } from "vitest";
import { DATABASES } from "../support/harness.ts";
import { runFaults } from "./run.ts";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.ROUNDS ?? 8) }, (_, round) => FIRST_SEED + round);
/** The longest faults outlast the silence after which a node's work is taken from it. */
const ROUND = { faults: 13, messagesPerFault: 5000, longestFault: 12_000, pause: 20 };

const totals: Record<string, number> = {};
afterAll(() => console.table(totals));

describe.each(SEEDS)("with seed %i", (seed) => {
  test.each(DATABASES)("%s loses nothing", async (kind) => {
    // Vitest would hold the error back until the last round has ended.
    onTestFailed(({ task }) => console.error(kind, seed, task.result?.errors?.[0]?.stack));
    const { struck, counts, lost, pending, violations } = await runFaults(kind, { ...ROUND, seed });
    const round = { faults: struck.length, ...counts, lost: lost.length };
    console.log(JSON.stringify({ kind, seed, ...round, struck }));
    for (const [name, count] of [...Object.entries(round), ...struck.map((name) => [name, 1] as const)]) {
      totals[name] = (totals[name] ?? 0) + count;
    }
    expect({ lost: lost.slice(0, 20), pending, violations }).toEqual({ lost: [], pending: 0, violations: [] });
  });
});

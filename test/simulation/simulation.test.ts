import { describe, expect, test } from "vitest";
import { type Plan, planOf } from "./plan.ts";
import { RACES } from "./races.ts";
import { explain, shrink } from "./shrink.ts";
import { simulate } from "./world.ts";

const SEEDS = 30;
const SEEDS_PER_RACE = 3;
const SLOW = { timeout: 300_000 };

async function check(plan: Plan) {
  const { violation, counts } = await simulate(plan);
  if (violation) expect.fail(await explain(plan, violation.rule));
  return counts;
}

describe("the simulation", () => {
  test("random plans break no promise", SLOW, async () => {
    const runs = [];
    for (let seed = 1; seed <= SEEDS; seed++) runs.push(await check(planOf(seed)));
    for (const name of ["messages", "received", "requests", "faults", "kills"]) {
      expect(
        runs.some((counts) => counts[name] > 0),
        name,
      ).toBe(true);
    }
  });

  test.each(Object.entries(RACES))("%s", SLOW, async (_, plan) => {
    for (let seed = 1; seed <= SEEDS_PER_RACE; seed++)
      expect((await check({ ...plan, seed })).requests).toBeGreaterThan(0);
  });

  test("a seed replays exactly", SLOW, async () => {
    const plans = Array.from({ length: 100 }, (_, index) => planOf(index + 1));
    const busy = plans.filter(({ nodes, handlers }) => nodes > 1 && handlers).slice(0, 2);
    expect(busy).toHaveLength(2);
    for (const plan of busy) {
      const { trace } = await simulate(plan);
      expect((await simulate(plan)).trace).toEqual(trace);
      expect((await simulate({ ...plan, seed: -plan.seed })).trace).not.toEqual(trace);
    }
  });

  test("a plan shrinks to the steps that matter", async () => {
    const plan = planOf(1);
    const culprits = [plan.steps[2], plan.steps[7]];
    const smallest = await shrink(plan, async ({ steps }) => culprits.every((step) => steps.includes(step)));
    expect(smallest.steps).toEqual(culprits);
  });
});

import type { Plan } from "./plan.ts";
import { simulate } from "./world.ts";

/** Leaves out ever smaller stretches of steps for as long as the plan still `fails`. */
export async function shrink(plan: Plan, fails: (plan: Plan) => Promise<boolean>) {
  let best = plan;
  for (let size = plan.steps.length >> 1; size > 0; ) {
    const before = best;
    for (let from = 0; from < best.steps.length; ) {
      const shorter = { ...best, steps: best.steps.toSpliced(from, size) };
      if (await fails(shorter)) best = shorter;
      else from += size;
    }
    if (size > 1 || best === before) size >>= 1;
  }
  return best;
}

/** The smallest plan found that breaks the same rule, and the end of its trace. */
export async function explain(plan: Plan, rule: string, lines = 40) {
  const smallest = await shrink(plan, async (shorter) => (await simulate(shorter)).violation?.rule === rule);
  const { violation, trace } = await simulate(smallest);
  return [`Seed ${plan.seed}: ${violation?.message}`, JSON.stringify(smallest), ...trace.slice(-lines)].join("\n");
}

// The long run: npm run simulate -- --seeds 10000 [--from 1] [--minutes 5] [--keep-going] [--lines 40]
import { parseArgs } from "node:util";
import { planOf } from "./plan.ts";
import { explain } from "./shrink.ts";
import { NO_COUNTS, simulate } from "./world.ts";

const REPORT_EVERY = 250;

const { values } = parseArgs({
  options: {
    seeds: { type: "string", default: "1000" },
    from: { type: "string", default: "1" },
    minutes: { type: "string", default: "Infinity" },
    lines: { type: "string", default: "40" },
    "keep-going": { type: "boolean" },
  },
});
const [seeds, from, lines] = [values.seeds, values.from, values.lines].map(Number);
if (![seeds, from, lines].every(Number.isInteger)) throw new Error("--seeds, --from and --lines take whole numbers");

const minutes = Number(values.minutes);
if (!(minutes > 0)) throw new Error("--minutes takes a number above 0");

const totals = { seeds: 0, failed: 0, ...NO_COUNTS };
for (let seed = from; seed < from + seeds && performance.now() < minutes * 60_000; seed++) {
  const plan = planOf(seed);
  const { violation, counts } = await simulate(plan);
  totals.seeds++;
  for (const [name, count] of Object.entries(counts)) totals[name] += Math.round(count);
  if (totals.seeds % REPORT_EVERY === 0 && totals.seeds < seeds) console.error(JSON.stringify(totals));
  if (!violation) continue;
  totals.failed++;
  process.exitCode = 1;
  console.log(values["keep-going"] ? `Seed ${seed}: ${violation.message}` : await explain(plan, violation.rule, lines));
  if (!values["keep-going"]) break;
}
console.log(JSON.stringify(totals));

import { systems } from "../systems.js";

/** Interpolates between neighbours, so that 0.5 is the median. */
export function quantile(values, fraction) {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

const spread = (values) => ({ median: quantile(values, 0.5), min: Math.min(...values), max: Math.max(...values) });

const combine = (values) => (typeof values[0] === "string" ? [...new Set(values)].join("; ") : spread(values));

/**
 * Turns each system's runs (figures, or `{ error }`) into the median, least and greatest of each figure.
 * A ratio compares runs of the same round. A system with a failed run gets no figures.
 */
export function summarize(runsBySystem) {
  const summary = {};
  for (const [name, runs] of Object.entries(runsBySystem)) {
    const figures = Object.entries(runs[0])
      .filter(([, value]) => typeof value !== "object")
      .map(([figure]) => [figure, combine(runs.map((run) => run[figure]))]);
    summary[name] = runs.find((run) => run.error) ?? Object.fromEntries(figures);
  }

  const rated = Object.keys(summary).filter((name) => summary[name].eventsPerSecond);
  const rate = (name) => summary[name].eventsPerSecond.median;
  const best = (role) => rated.filter((name) => systems[name].role === role).sort((a, b) => rate(b) - rate(a))[0];
  for (const [figure, other] of Object.entries({ toBestPeer: best("peers"), toRelay: best("relay") })) {
    if (!other) continue;
    for (const name of rated) {
      const ratio = (run, round) => run.eventsPerSecond / runsBySystem[other][round].eventsPerSecond;
      summary[name][figure] = spread(runsBySystem[name].map(ratio));
    }
  }
  return summary;
}

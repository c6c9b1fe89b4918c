import { formatDate } from "../model/dates.ts";
import type { OverviewCounts, OverviewOut, OverviewQuery } from "../model/schemas/insight.ts";
import { DAY, HOUR, MINUTE } from "../model/units.ts";
import type { Measures, Subject } from "../store/schema/rollups.ts";
import { Backlog } from "./backlog.ts";
import type { Core } from "./core.ts";
import { emptyRollup, merge, SPANS, startOf } from "./tallies.ts";

const RANGES = {
  "1h": { length: HOUR, step: MINUTE },
  "6h": { length: 6 * HOUR, step: 5 * MINUTE },
  "24h": { length: DAY, step: HOUR },
  "7d": { length: 7 * DAY, step: 6 * HOUR },
  "30d": { length: 30 * DAY, step: DAY },
};

function countsOf(measures: Measures): OverviewCounts {
  const { accepted, delivered, failed, dead, rejected, attempts } = measures;
  const mean = (sum: number): number | null => (attempts ? Math.round(sum / attempts) : null);
  return {
    accepted,
    delivered,
    failed,
    dead,
    rejected,
    durationAvgMs: mean(measures.durationMs),
    durationMaxMs: attempts ? measures.longestMs : null,
    delayAvgMs: mean(measures.delayMs),
  };
}

function series(first: number, step: number, length: number): number[] {
  return Array.from({ length: length / step }, (_, index) => first + index * step);
}

export async function overviewOf(
  core: Core,
  subject: Subject,
  range: NonNullable<OverviewQuery["range"]>,
): Promise<OverviewOut> {
  const { length, step: finest } = RANGES[range];
  const short = subject.appKey === 0 ? SPANS.installation : SPANS.subject;
  const span = finest < SPANS.long ? short : SPANS.long;
  const step = Math.max(finest, span);
  const now = core.clock.now();
  const first = startOf(now, step) + step - length;
  const [rows, { size, ageMs, capped }] = await Promise.all([
    core.store.read("readRollups", { ...subject, span, starts: series(first, span, length) }),
    core.one(Backlog).measure(subject),
  ]);
  const steps = series(first, step, length).map((start) => emptyRollup(subject, step, start));
  const totals = emptyRollup(subject, length, first);
  for (const row of rows) {
    merge(steps[Math.floor((row.start - first) / step)] as Measures, row);
    merge(totals, row);
  }
  // More than a request may count: the latest census got further, unless the backlog has shrunk since.
  const backlog = { size, ageMs, capped };
  if (capped) {
    const starts = [startOf(now, short), startOf(now, short) - short];
    const samples = await core.store.read("readRollups", { ...subject, span: short, starts });
    const latest = samples.sort((a, b) => b.start - a.start).find((sample) => sample.backlog > 0);
    backlog.size = Math.max(size, latest?.backlog ?? 0);
    backlog.ageMs = Math.max(ageMs, latest?.backlogAgeMs ?? 0);
  }
  merge(steps.at(-1) as Measures, {
    ...emptyRollup(subject, 0, 0),
    backlog: backlog.size,
    backlogAgeMs: backlog.ageMs,
  });
  const points = steps.map((point) => ({
    time: formatDate(point.start),
    ...countsOf(point),
    backlog: point.backlog,
    backlogAgeMs: point.backlogAgeMs,
  }));
  return { range, stepMs: step, points, totals: countsOf(totals), backlog };
}

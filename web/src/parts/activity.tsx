import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { EVERY, useApi } from "../api/queries.ts";
import type { Overview, Schemas } from "../api/types.ts";
import {
  DAY,
  formatCompact,
  formatCount,
  formatDuration,
  formatShare,
  HOUR,
  MINUTE,
  plural,
  SECOND,
} from "../lib/format.ts";
import { setQuery, usePlace } from "../lib/router.ts";
import { Segments } from "../ui/button.tsx";
import { Chart, type Series } from "../ui/chart.tsx";
import { Stat, Stats } from "../ui/surfaces.tsx";

const RANGES = ["1h", "6h", "24h", "7d", "30d"] as const;
type Range = (typeof RANGES)[number];

const DURATION_TOPS = [
  ...[10, 20, 50, 100, 200, 400, 600, 1000],
  ...[2, 4, 10, 20, 40].map((seconds) => seconds * SECOND),
  ...[1, 2, 4, 10, 20, 40].map((minutes) => minutes * MINUTE),
  ...[1, 2, 4, 8, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 10, 30, 90].map((days) => days * DAY),
];

interface Scope {
  app?: string;
  endpoint?: string;
}

export function useOverview(scope: Scope, range: Range, every = EVERY.often): UseQueryResult<Overview> {
  const query = { ...scope, range };
  return useApi(["overview", query], () => api.GET("/api/v1/overview", { params: { query } }), every);
}

function hasOnlyJustBegun({ points }: Overview): boolean {
  return points.findIndex(({ accepted, delivered, failed }) => accepted + delivered + failed > 0) === points.length - 1;
}

/** The range in the address. Without one it is the last day, or the last hour if a day's chart would be one point. */
export function useActivity(scope: Scope = {}): { range: Range; overview: UseQueryResult<Overview> } {
  const { query } = usePlace();
  const chosen = RANGES.find((one) => one === query.range);
  const { data } = useOverview(scope, chosen ?? "24h", EVERY.seldom);
  const range = chosen ?? (data && hasOnlyJustBegun(data) ? "1h" : "24h");
  return { range, overview: useOverview(scope, range) };
}

export function RangePicker({ range }: { range: Range }): ReactNode {
  return <Segments label="Time range" options={RANGES} value={range} onChange={(range) => setQuery({ range })} />;
}

interface Props {
  overview: Overview;
  /** An endpoint accepts nothing itself. */
  ofEndpoint?: boolean;
}

export function Totals({ overview: { totals, backlog }, ofEndpoint }: Props): ReactNode {
  const { accepted, rejected, delivered, failed, dead, durationAvgMs, durationMaxMs } = totals;
  return (
    <Stats>
      {!ofEndpoint && (
        <Stat
          label="Accepted"
          value={formatCount(accepted)}
          note={rejected > 0 ? `${formatCount(rejected)} rejected` : "messages"}
        />
      )}
      <Stat
        label="Delivered"
        value={formatCount(delivered)}
        note={delivered + failed > 0 ? `${formatShare(delivered, delivered + failed)} of attempts` : "No attempts"}
      />
      <Stat label="Failed attempts" value={formatCount(failed)} note={plural(dead, "dead letter")} />
      <Stat
        label="Mean latency"
        value={durationAvgMs === null ? "–" : formatDuration(durationAvgMs)}
        note={durationMaxMs !== null && `Slowest ${formatDuration(durationMaxMs)}`}
      />
      <Stat
        label="Backlog"
        value={formatCount(backlog.size) + (backlog.capped ? "+" : "")}
        note={backlog.size > 0 ? `Oldest ${formatDuration(backlog.ageMs)}` : "Nothing waits"}
      />
    </Stats>
  );
}

type Measure = Exclude<keyof Schemas["OverviewPoint"], "time">;

function seriesOf(
  { points }: Overview,
  ...wanted: Array<[Measure, string, Series["colour"]]>
): { times: string[]; series: Series[] } {
  return {
    times: points.map(({ time }) => time),
    series: wanted.map(([measure, name, colour]) => ({ name, colour, values: points.map((point) => point[measure]) })),
  };
}

export function TrafficChart({ overview, ofEndpoint }: Props): ReactNode {
  const { times, series } = seriesOf(
    overview,
    ["accepted", "Accepted", "main"],
    ["delivered", "Delivered", "good"],
    ["failed", "Failed", "bad"],
  );
  const title = `Traffic per ${formatDuration(overview.stepMs)
    .replace(/^1 min$/, "minute")
    .replace(/^1 h$/, "hour")
    .replace(/^1 d$/, "day")}`;
  return (
    <Chart
      title={title}
      times={times}
      series={ofEndpoint ? series.slice(1) : series}
      format={formatCompact}
      height={ofEndpoint ? 120 : 160}
    />
  );
}

export function LatencyChart({ overview }: Props): ReactNode {
  const lines = seriesOf(overview, ["durationAvgMs", "Mean", "main"], ["durationMaxMs", "Slowest", "warn"]);
  return <Chart title="Latency" {...lines} format={formatDuration} tops={DURATION_TOPS} />;
}

export function Charts({ overview }: Props): ReactNode {
  const backlog = seriesOf(overview, ["backlogAgeMs", "Oldest pending delivery", "warn"]);
  return (
    <>
      <TrafficChart overview={overview} />
      <div className="halves">
        <LatencyChart overview={overview} />
        <Chart title="Backlog age" {...backlog} format={formatDuration} tops={DURATION_TOPS} />
      </div>
    </>
  );
}

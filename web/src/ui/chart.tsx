import { type PointerEvent, type ReactNode, useState } from "react";
import { DAY } from "../lib/format.ts";
import { Card } from "./surfaces.tsx";

export interface Series {
  name: string;
  colour: "main" | "good" | "bad" | "warn";
  /** One for each time; null where nothing was measured. */
  values: Array<number | null>;
}

interface ChartProps {
  title: string;
  times: string[];
  series: Series[];
  format(value: number): string;
  /** Round values for the top of the axis, ascending. Powers of ten and their simple multiples unless given. */
  tops?: number[];
  height?: number;
}

const COUNT_TOPS = Array.from({ length: 12 }, (_, power) =>
  [2, 4, 6, 8, 10].map((digit) => digit * 10 ** power),
).flat();
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const both = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** The line through the values, the area under it, and dots for those between gaps. x is the index, y 0 to 100. */
function pathsOf(values: Series["values"], top: number): { line: string; area: string; dots: string } {
  let line = "";
  let area = "";
  let dots = "";
  for (const [x, value] of values.entries()) {
    if (value === null) continue;
    const point = `${x},${(100 - (100 * value) / top).toFixed(2)}`;
    const starts = (values[x - 1] ?? null) === null;
    const ends = (values[x + 1] ?? null) === null;
    line += starts ? `M${point}` : `L${point}`;
    area += `${starts ? `M${x},100` : ""}L${point}${ends ? "V100Z" : ""}`;
    if (starts && ends) dots += `M${point}h0`;
  }
  return { line, area, dots };
}

function Key({ series, children }: { series: Series; children?: ReactNode }): ReactNode {
  return (
    <span className="series">
      <i style={{ color: `var(--series-${series.colour})` }} />
      {series.name}
      {children}
    </span>
  );
}

/** Lines over time. An unseen slider lies over them, so that the keyboard and screen readers can read each point. */
export function Chart({ title, times, series, format, tops = COUNT_TOPS, height = 120 }: ChartProps): ReactNode {
  const [cursor, setCursor] = useState<number>();
  const last = Math.max(1, times.length - 1);
  const highest = Math.max(0, ...series.flatMap(({ values }) => values.map((value) => value ?? 0)));
  const top = tops.find((value) => value >= highest) ?? highest;
  const timeAt = (index: number): number => Date.parse(times[index] ?? "") || 0;
  const axis = timeAt(last) - timeAt(0) > 2 * DAY ? day : clock;
  const at = Math.min(cursor ?? last, last);
  const reading = ({ values }: Series): string => (typeof values[at] === "number" ? format(values[at]) : "–");
  const follow = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    setCursor(Math.max(0, Math.round(((clientX - left) / width) * last)));
  };
  return (
    <Card
      title={title}
      actions={
        <span className="legend">
          {series.map((one) => (
            <Key key={one.name} series={one} />
          ))}
        </span>
      }
    >
      <div className="chart">
        <div className="chart-y" aria-hidden>
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{value && format(value)}</span>
          ))}
        </div>
        <div className="chart-plot" style={{ height }}>
          <svg viewBox={`0 0 ${last} 100`} preserveAspectRatio="none" aria-hidden="true">
            {[0, 50, 100].map((y) => (
              <line key={y} x2={last} y1={y} y2={y} />
            ))}
            {series.map(({ name, colour, values }) => {
              const { line, area, dots } = pathsOf(values, top);
              return (
                <g key={name} style={{ color: `var(--series-${colour})` }}>
                  <path className="area" d={area} />
                  <path className="stroke" d={pathsOf(values.slice(0, -1), top).line} />
                  {/* Dashed, since the last step is not over yet. */}
                  <path className="stroke" d={line} strokeDasharray="2 4" />
                  <path className="stroke dots" d={dots} />
                </g>
              );
            })}
            {cursor !== undefined && <line className="cursor" x1={at} x2={at} y2={100} />}
          </svg>
          <input
            type="range"
            max={last}
            value={at}
            aria-label={`${title}, over time`}
            aria-valuetext={`${both.format(timeAt(at))}: ${series.map((one) => `${one.name} ${reading(one)}`).join(", ")}`}
            onChange={(event) => setCursor(event.target.valueAsNumber)}
            onFocus={() => setCursor(at)}
            onBlur={() => setCursor(undefined)}
            onPointerMove={follow}
            onPointerLeave={() => setCursor(undefined)}
          />
          {cursor !== undefined && (
            <div
              className="chart-tip"
              style={at > last / 2 ? { right: `${100 - (100 * at) / last}%` } : { left: `${(100 * at) / last}%` }}
            >
              <span className="muted">{both.format(timeAt(at))}</span>
              {series.map((one) => (
                <Key key={one.name} series={one}>
                  <strong className="push">{reading(one)}</strong>
                </Key>
              ))}
            </div>
          )}
        </div>
        <div className="chart-x" aria-hidden>
          {[0, 1, 2, 3].map((third) => (
            <span key={third}>{axis.format(timeAt(Math.round((third * last) / 3)))}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}

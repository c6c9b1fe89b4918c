import { formatDuration } from "../../model/units.ts";
import type { Output } from "../frame/output.ts";
import {
  bold,
  dim,
  formatCount,
  formatSpan,
  formatTime,
  green,
  plural,
  red,
  shorten,
  type Text,
} from "../frame/text.ts";
import { CAUSES } from "../outcome.ts";
import type { Fate, MatchReport } from "./attempts.ts";
import type { AccessLogReport, Counts } from "./summary.ts";

const MOST_PATHS = 20;
const BAR_WIDTH = 24;

/** The statuses that nginx often gives by itself. */
const PROXY_STATUSES: Record<number, string> = {
  301: "a redirect, which senders do not follow",
  302: "a redirect, which senders do not follow",
  403: "a deny rule, or the receiver",
  413: "the body is over client_max_body_size",
  429: "a rate limit",
  444: "nginx closed the connection",
  499: "the sender gave up before the answer",
  502: "the receiver behind the proxy was down",
  503: "a rate limit, or an overloaded receiver",
  504: "the receiver took longer than proxy_read_timeout",
};

function statusesOf({ statuses }: Counts): Text {
  return Object.entries(statuses).map(([status, count], index) => [
    index > 0 && "  ",
    (status.startsWith("2") ? green : red)(status),
    `×${formatCount(count)}`,
  ]);
}

export function showSummary(out: Output, report: AccessLogReport, lines: number): void {
  const { requests, firstTime, lastTime, paths, otherPaths, buckets } = report;
  const span = firstTime !== undefined && `, from ${formatTime(firstTime)} to ${formatTime(lastTime ?? firstTime)}`;
  out.line(bold(plural(requests, "request")), ` counted among ${formatCount(lines)}`, span);
  if (requests === 0) return;

  out.line();
  const listed = otherPaths.requests > 0 ? [...paths, { ...otherPaths, path: "(others)" }] : paths;
  const isTimed = report.slowestMs !== undefined;
  out.table(
    ["path", "requests", ...(isTimed ? ["slowest"] : []), "statuses"],
    listed
      .slice(0, MOST_PATHS)
      .map((counts) => [
        shorten(counts.path, 70),
        formatCount(counts.requests),
        ...(isTimed ? [formatSpan(counts.slowestMs ?? 0)] : []),
        statusesOf(counts),
      ]),
  );
  if (listed.length > MOST_PATHS)
    out.line(dim(`and ${plural(listed.length - MOST_PATHS, "more path")}, which --json lists`));
  for (const status of Object.keys(report.statuses).map(Number)) {
    if (PROXY_STATUSES[status]) out.line(dim(`${status}: ${PROXY_STATUSES[status]}`));
  }

  out.line();
  const most = Math.max(...buckets.map((bucket) => bucket.requests));
  out.table(
    [`time, by ${formatDuration(report.bucketMs)}`, "requests", "", "statuses"],
    buckets.map((bucket) => [
      formatTime(bucket.start),
      formatCount(bucket.requests),
      "▇".repeat(Math.ceil((bucket.requests / most) * BAR_WIDTH)),
      statusesOf(bucket),
    ]),
  );
}

function storyOf({ verdict, status, cause, logged = 0 }: Fate): Text {
  const recorded = status > 0 || !cause ? `got ${status}` : CAUSES[cause];
  const meaning = PROXY_STATUSES[logged] && `: ${PROXY_STATUSES[logged]}`;
  if (verdict === "delivered") return green(`delivered with ${logged}`);
  if (verdict === "refused") return [red(`refused with ${logged}`), meaning];
  if (verdict === "differs") return [red(`logged as ${logged}`), meaning, ` (the attempt: ${recorded})`];
  return [red("never seen by the proxy"), ` (the attempt: ${recorded}${status > 0 ? ", from something else" : ""})`];
}

export function showMatch(out: Output, { byId, fates, strangers }: MatchReport): void {
  const attempts = fates.reduce((sum, { count }) => sum + count, 0);
  out.line();
  out.line(
    bold(plural(attempts, "attempt")),
    ` in the log's time span, matched by ${byId ? "webhook id" : "path and time"}`,
  );
  if (attempts > 0) {
    out.table(
      ["endpoint", "attempts", "for example", "what happened"],
      fates.map((fate) => [fate.endpoint, formatCount(fate.count), fate.messages[0], storyOf(fate)]),
    );
  }
  if (strangers > 0)
    out.line(
      `${plural(strangers, "request")} to these paths matched no attempt: another sender, or a clock off by more than --skew.`,
    );
  if (!byId) out.line(dim("Add $http_webhook_id to the log_format to tell apart the attempts of one second."));
}

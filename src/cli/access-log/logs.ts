import { HookwrightError } from "../../model/errors.ts";
import { HOUR } from "../../model/units.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { asUtf8, openInput, readText } from "../frame/input.ts";
import { plural } from "../frame/text.ts";
import { duration, optional, time } from "../frame/values.ts";
import { startMatching } from "./attempts.ts";
import { type AccessLogEntry, lineParser } from "./entry.ts";
import { type BadLine, readAccessLog } from "./read.ts";
import { showMatch, showSummary } from "./show.ts";
import { AccessLogSummary, looksLikeWebhook } from "./summary.ts";

interface LogsInput {
  files: string[];
  format: string;
  path?: string;
  allRequests?: boolean;
  since?: string;
  until?: string;
  app?: string;
  endpoint?: string;
  skew: string;
}

interface BadLines {
  count: number;
  /** The first few, each with its file and number. */
  messages: string[];
}

const NAMED_BAD_LINES = 10;
/** A log that begins with this many bad lines is in another format. */
const HOPELESS = 1000;

async function readLog(
  cli: Cli,
  file: string,
  format: string,
  bad: BadLines,
  take: (entry: AccessLogEntry) => void,
): Promise<void> {
  const { name, size, stream } = await openInput(cli, file);
  const progress = cli.out.progress(`Reading ${name}`, { total: size, unit: "bytes" });
  let [read, unread] = [0, 0];
  let wrongFormat: CliError | undefined;
  function onBadLine({ message, misfit }: BadLine): void {
    const hint = misfit ? "Give nginx.conf's log_format with --format." : undefined;
    wrongFormat ??= new CliError(`${name}: ${message}`, { hint });
    if (++unread === HOPELESS && read === 0) throw wrongFormat;
    if (bad.count++ < NAMED_BAD_LINES) bad.messages.push(`${name}: ${message}`);
  }
  try {
    for await (const entries of readAccessLog(asUtf8(progress.counting(stream)), { format, onBadLine })) {
      read += entries.length;
      for (const entry of entries) take(entry);
    }
  } catch (error) {
    throw error instanceof HookwrightError ? new CliError(`${name}: ${error.message}`) : error;
  }
  progress.end();
  if (read === 0 && wrongFormat) throw wrongFormat;
}

export async function logs(cli: Cli, input: LogsInput): Promise<number> {
  const { out } = cli;
  const { app, endpoint, path: prefix, allRequests } = input;
  if (endpoint !== undefined && app === undefined) throw usageError("--endpoint needs --app");
  const format = input.format.startsWith("@") ? await readText(cli, input.format.slice(1)) : input.format;
  // A format that cannot work is refused before any file is blamed.
  lineParser(format);
  const since = optional(time, "--since", input.since) ?? -Infinity;
  const until = optional(time, "--until", input.until) ?? Infinity;
  const skew = duration("--skew", input.skew);
  if (skew > HOUR) throw usageError("--skew may be at most 1h");
  const wantsPath = (path: string | undefined): boolean => prefix === undefined || path?.startsWith(prefix) === true;
  const matching = app === undefined ? undefined : await startMatching(cli, app, endpoint, skew, wantsPath);

  const summary = new AccessLogSummary();
  const bad: BadLines = { count: 0, messages: [] };
  let [lines, first, last] = [0, Infinity, -Infinity];
  for (const file of input.files) {
    await readLog(cli, file, format, bad, (entry) => {
      lines++;
      if (entry.time < since || entry.time >= until) return;
      first = Math.min(first, entry.time);
      last = Math.max(last, entry.time);
      if (!wantsPath(entry.path)) return;
      const isWebhook = looksLikeWebhook(entry);
      if (isWebhook || allRequests) summary.add(entry);
      if (isWebhook) matching?.addLine(entry);
    });
  }

  const report = summary.report();
  // Most formats log whole seconds, so the last line stands for all of its second.
  const match = first <= last ? await matching?.report(first, last - (last % 1000) + 999) : undefined;
  showSummary(out, report, lines);
  if (match) showMatch(out, match);
  out.json({ lines, ...report, badLines: bad, match });
  if (bad.count === 0) return EXIT.ok;
  for (const message of bad.messages) out.warn(message);
  throw new CliError(`${plural(bad.count, "line")} could not be read, and the counts leave that out`);
}

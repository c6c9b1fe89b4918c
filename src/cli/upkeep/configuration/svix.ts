import { hash } from "node:crypto";
import { LIMITS } from "../../../model/limits.ts";
import type { ApplicationOut } from "../../../model/schemas/applications.ts";
import { formatDuration, parseDuration } from "../../../model/units.ts";
import type { Cli } from "../../frame/cli.ts";
import { EXIT } from "../../frame/command.ts";
import { CliError, usageError } from "../../frame/errors.ts";
import { parseUrl, shownUrl } from "../../frame/http.ts";
import { APPLICATIONS } from "../../frame/routes.ts";
import { plural } from "../../frame/text.ts";
import { concurrencyOf, eachAtOnce } from "./at-once.ts";
import { Journal } from "./journal.ts";
import { ALERTS, holderOf } from "./read.ts";
import { Report } from "./report.ts";
import { applicationOf, SvixApi, SvixReader } from "./svix-reader.ts";
import { Target } from "./target.ts";

interface Input {
  from: string;
  svixToken?: string;
  timeout: string;
  journal: string;
  dryRun?: boolean;
  concurrency: string;
}

const ALWAYS = [
  "Messages, attempts and pending retries stay at Svix: keep it running until its retries have ended",
  "API tokens and portal links are not copied. During a rotation, only an endpoint's newest secret is",
  "Requests come from this server's addresses and with its User-Agent: tell customers who filter by either",
];

function timeoutOf(text: string): string {
  const ms = parseDuration(text);
  if (ms && ms <= LIMITS.requestTimeout) return formatDuration(ms);
  throw usageError(`--timeout must be a duration such as 30s, up to ${formatDuration(LIMITS.requestTimeout)}`);
}

export async function importSvix(cli: Cli, input: Input): Promise<number> {
  const { api, out } = cli;
  const dryRun = input.dryRun === true;
  const token = (input.svixToken ?? cli.env.SVIX_AUTH_TOKEN)?.trim();
  if (!token || /[^!-~]/.test(token))
    throw usageError("no usable token for Svix", "Set SVIX_AUTH_TOKEN or give --svix-token.");
  const svix = new SvixApi(parseUrl("--from", input.from), token);
  const [from, to] = [shownUrl(svix.url), shownUrl(api.url)];
  if (from === to) throw usageError("--from and --url name the same server");
  const concurrency = concurrencyOf(input.concurrency);
  const timeout = timeoutOf(input.timeout);
  // One address serves all of an account's environments, and the token chooses among them.
  const environment = hash("sha256", token).slice(0, 12);
  const journal = dryRun ? undefined : new Journal(input.journal, { from, environment, to, timeout });

  const reader = new SvixReader(svix, timeout);
  const target = new Target(api, dryRun);
  const report = new Report();
  const bar = out.progress(dryRun ? "Reading applications" : "Importing applications");
  let resumed = 0;

  await target.catalog.apply(await reader.eventTypes(report), report);
  const interruption = cli.interruption();
  await eachAtOnce(svix.list<ApplicationOut>(APPLICATIONS), concurrency, async (app) => {
    if (interruption.aborted) {
      throw new CliError(`interrupted after ${plural(bar.done, "application")}`, {
        hint: "Run the same command to go on from here.",
        exitCode: EXIT.interrupted,
      });
    }
    const earlier = journal?.done.get(app.id);
    const part = new Report();
    if (earlier) resumed++;
    else {
      const holder = holderOf(APPLICATIONS, app);
      await part.attempt("applications", holder.label, async () => {
        const endpoints = await reader.endpoints(holder, true, part);
        await reader.noteExtras(holder, part);
        await target.application(applicationOf(app), endpoints, part);
      });
      if (!part.hasFailures) journal?.add(app.id, part);
    }
    report.add(earlier ?? part);
    bar.done++;
  });
  await target.alertEndpoints(await reader.endpoints(ALERTS, false, report), report);
  await target.catalog.archiveRevived();
  await reader.noteSources(report);
  journal?.remove();
  bar.end();

  for (const message of ALWAYS) report.note("differs", "", message);
  if (resumed > 0) {
    report.note(
      "action",
      "",
      `The earlier run did ${plural(resumed, "application")}. Run this once more to catch what has changed in them since`,
    );
  }
  out.json({ dryRun, resumed, counts: report.counts, notes: report.notes });
  return report.conclude(out, dryRun);
}

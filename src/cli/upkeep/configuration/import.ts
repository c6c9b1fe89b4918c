import { HookwrightError } from "../../../model/errors.ts";
import type { Cli } from "../../frame/cli.ts";
import { CliError } from "../../frame/errors.ts";
import { readJson } from "../../frame/input.ts";
import { dim } from "../../frame/text.ts";
import { concurrencyOf, eachAtOnce } from "./at-once.ts";
import { type Configuration, checkedConfiguration } from "./document.ts";
import { Report } from "./report.ts";
import { Target } from "./target.ts";

interface Input {
  file: string;
  dryRun?: boolean;
  concurrency: string;
}

async function readConfiguration(cli: Cli, file: string): Promise<Configuration> {
  const value = await readJson(cli, file);
  try {
    return checkedConfiguration(value);
  } catch (error) {
    if (!(error instanceof HookwrightError)) throw error;
    throw new CliError(`${file}: ${error.message}`, {
      hint: "Nothing was changed. `hookwright export` shows the format.",
    });
  }
}

export async function importConfiguration(cli: Cli, { file, dryRun = false, concurrency }: Input): Promise<number> {
  const { api, out } = cli;
  const atOnce = concurrencyOf(concurrency);
  const { eventTypes, applications, sources, alertEndpoints } = await readConfiguration(cli, file);
  const target = new Target(api, dryRun);
  const report = new Report();

  const bar = out.progress("Importing", { total: (applications?.length ?? 0) + (sources?.length ?? 0) });
  await target.catalog.apply(eventTypes ?? [], report);
  await eachAtOnce(applications ?? [], atOnce, async ({ endpoints, ...fields }) => {
    await target.application(fields, endpoints ?? [], report);
    bar.done++;
  });
  await eachAtOnce(sources ?? [], atOnce, async ({ endpoints, ...fields }) => {
    await target.source(fields, endpoints ?? [], report);
    bar.done++;
  });
  await target.alertEndpoints(alertEndpoints ?? [], report);
  await target.catalog.archiveRevived();
  bar.end();

  const { counts, changes, notes } = report;
  out.json({ dryRun, counts, changes, notes });
  if (dryRun && changes.length > 0) {
    const rows = changes.toSorted((a, b) => a.subject.localeCompare(b.subject));
    out.table(
      [],
      rows.map(({ outcome, subject, fields }) => [outcome.slice(0, -1), subject, dim(fields.join(", "))]),
    );
    out.line();
  }
  return report.conclude(out, dryRun);
}

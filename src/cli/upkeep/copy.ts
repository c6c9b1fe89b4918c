import { resolve } from "node:path";
import { copyToPostgres } from "../../store/copy.ts";
import { KeyFile } from "../../store/key-file.ts";
import { findKey, isPostgres } from "../../store/open.ts";
import { readPem } from "../../store/pem.ts";
import { FORMAT_VERSION } from "../../store/schema/migrations.ts";
import { SqliteFile } from "../../store/sqlite/file.ts";
import type { Cli } from "../frame/cli.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { formatCount, plural } from "../frame/text.ts";
import { bringUpToDate } from "./connect.ts";

export async function copy(cli: Cli, { to }: { to: string }): Promise<void> {
  const settings = cli.settings();
  const url = to.trim();
  if (!isPostgres(url)) throw usageError("--to must be a postgres:// URL");
  if (isPostgres(settings.database)) throw usageError("the source must be a SQLite file", "Name it with --database.");

  const source = SqliteFile.alone(resolve(settings.database));
  try {
    const format = Number(source.fact("format"));
    if (format !== FORMAT_VERSION) {
      const hint = format < FORMAT_VERSION ? "Run `hookwright migrate` on it first." : "Upgrade Hookwright.";
      throw new CliError(`${source.path} has format ${format}, and this release copies ${FORMAT_VERSION}`, { hint });
    }
    const check = source.keyCheck;
    if (check === undefined) throw new CliError(`${source.path} has never been used, so there is nothing to copy`);
    const { staged } = findKey(settings, check);
    const keyFile = settings.encryptionKey ? null : (staged ?? new KeyFile(source.path).path);

    await bringUpToDate({ ...settings, database: url });
    const { out } = cli;
    const bar = out.progress("Copying");
    const target = { url, ca: readPem("databaseCa", settings.databaseCa) };
    const tables = await copyToPostgres(source, target, (done, total) => Object.assign(bar, { done, total }));
    bar.end();

    out.json({ tables, keyFile });
    out.table(
      ["table", "SQLite", "PostgreSQL"],
      tables.map(({ table, source, target }) => [table, formatCount(source), formatCount(target)]),
    );
    out.line();
    out.line(
      `Copied ${plural(
        tables.reduce((sum, { target }) => sum + target, 0),
        "row",
      )}, and every count matches.`,
    );
    out.line(
      "Start Hookwright with HOOKWRIGHT_DATABASE set to the new URL and HOOKWRIGHT_ENCRYPTION_KEY ",
      keyFile ? `set to the contents of ${keyFile}.` : "as it is.",
    );
    out.line("Do not start it on the SQLite file again: it would send the same pending deliveries.");
  } finally {
    source.close();
  }
}

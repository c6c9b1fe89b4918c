import type { Settings } from "../../model/settings.ts";
import { type Duplicate, type Duplication, duplicate } from "../../store/backup.ts";
import { isPostgres } from "../../store/open.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { formatBytes, plural } from "../frame/text.ts";

interface Input {
  file: string;
  force?: boolean;
  withoutKey?: boolean;
}

function sqliteSettings(cli: Cli): Settings {
  const settings = cli.settings();
  if (!isPostgres(settings.database)) return settings;
  throw usageError(
    "this command is for SQLite",
    "On PostgreSQL use pg_dump --schema=hookwright and pg_restore, and keep HOOKWRIGHT_ENCRYPTION_KEY.",
  );
}

async function run(cli: Cli, label: string, duplication: Omit<Duplication, "onProgress">): Promise<Duplicate> {
  const interruption = cli.interruption();
  const bar = cli.out.progress(label, { total: 1 });
  bar.detail = "";
  const result = await duplicate({
    ...duplication,
    onProgress(share) {
      if (interruption.aborted) throw new CliError("nothing was written", { exitCode: EXIT.interrupted });
      bar.done = share;
    },
  });
  bar.end();
  const { file, keyFile, bytes, messages, pending } = result;
  const contents = [
    formatBytes(bytes),
    plural(messages, "message"),
    plural(pending, "pending delivery", "pending deliveries"),
  ];
  cli.out.line(`Wrote and checked ${file}: ${contents.join(", ")}.`);
  if (keyFile) cli.out.line(`Its key is in ${keyFile}.`);
  cli.out.json(result);
  return result;
}

export async function backup(cli: Cli, { file, force = false, withoutKey }: Input): Promise<void> {
  const { database, encryptionKey } = sqliteSettings(cli);
  await run(cli, "Backing up", { from: database, to: file, encryptionKey, withKey: !withoutKey, replace: force });
  if (withoutKey) cli.out.line("It cannot be restored without the key that the database has today.");
}

export async function restore(cli: Cli, { file, force = false }: Input): Promise<void> {
  const { database, encryptionKey } = sqliteSettings(cli);
  // An operator who keeps the key in the environment does not want it on disk.
  const withKey = !encryptionKey;
  await run(cli, "Restoring", {
    from: file,
    to: database,
    encryptionKey,
    withKey,
    replace: force,
    keepOwner: true,
  });
}

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { systemClock } from "../../model/clock.ts";
import type { Settings } from "../../model/settings.ts";
import { connectStore, isPostgres } from "../../store/open.ts";
import { MigrationNeeded } from "../../store/schema/migrations.ts";
import type { Store } from "../../store/store.ts";
import { CliError } from "../frame/errors.ts";

/** For commands that would otherwise make a new, empty one. */
export function requireDatabase({ database }: Settings): void {
  if (isPostgres(database) || existsSync(database)) return;
  throw new CliError(`there is no database at ${resolve(database)}`, {
    hint: "Name the server's own with --database.",
  });
}

/** A store for work that seals nothing, so it takes no key and leaves none behind. */
export function connectKeyless(settings: Settings, migrate: boolean): Promise<Store> {
  return connectStore({ ...settings, migrate }, Buffer.alloc(32), { clock: systemClock, inThread: true });
}

/** True when the tables had to be created or upgraded. */
export async function bringUpToDate(settings: Settings): Promise<boolean> {
  try {
    await (await connectKeyless(settings, false)).close();
    return false;
  } catch (error) {
    if (!(error instanceof MigrationNeeded)) throw error;
  }
  await (await connectKeyless(settings, true)).close();
  return true;
}

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SILENCE } from "../../delivery/membership.ts";
import { systemClock } from "../../model/clock.ts";
import { parseEncryptionKey, type Settings } from "../../model/settings.ts";
import { changeKey as changeStoredKey } from "../../store/change-key.ts";
import { connectStore, isPostgres } from "../../store/open.ts";
import { FORMAT_VERSION } from "../../store/schema/migrations.ts";
import type { Store } from "../../store/store.ts";
import type { Cli } from "../frame/cli.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { plural } from "../frame/text.ts";

/** A store for work that seals nothing, so it takes no key and leaves none behind. */
export function connectKeyless(settings: Settings, migrate: boolean): Promise<Store> {
  return connectStore({ ...settings, migrate }, Buffer.alloc(32), { clock: systemClock, inThread: true });
}

export function isMigrationNeeded(error: unknown): boolean {
  return error instanceof Error && error.message.includes("`hookwright migrate`");
}

/** True when the tables had to be created or upgraded. */
export async function bringUpToDate(settings: Settings): Promise<boolean> {
  try {
    await (await connectKeyless(settings, false)).close();
    return false;
  } catch (error) {
    if (!isMigrationNeeded(error)) throw error;
  }
  await (await connectKeyless(settings, true)).close();
  return true;
}

export async function migrate(cli: Cli): Promise<void> {
  const migrated = await bringUpToDate(cli.settings());
  cli.out.line(`The database ${migrated ? "now has" : "already has"} format ${FORMAT_VERSION}.`);
  cli.out.json({ format: FORMAT_VERSION, migrated });
}

export async function changeKey(cli: Cli, { newKey }: { newKey?: string }): Promise<void> {
  const settings = cli.settings();
  const given = (newKey ?? cli.env.HOOKWRIGHT_NEW_ENCRYPTION_KEY)?.trim();
  const wanted = given ? parseEncryptionKey(given) : undefined;
  if (given && !wanted) throw usageError("the new key must be 32 bytes in base64", "Make one: openssl rand -base64 32");
  if (!isPostgres(settings.database) && !existsSync(settings.database)) {
    throw new CliError(`there is no database at ${resolve(settings.database)}`);
  }

  const store = await connectKeyless(settings, false);
  const change = await changeStoredKey(store, settings, { wanted, silence: SILENCE }).finally(() => store.close());
  const { resealed, keyFile } = change;
  const { out } = cli;
  out.json(change);
  if (!resealed) out.line("The database is encrypted with the new key already. Nothing was changed.");
  else {
    const { endpoints, applications, claims } = resealed;
    const parts = [plural(endpoints, "endpoint"), plural(applications, "source"), plural(claims, "stored answer")];
    out.line(`Encrypted under the new key: ${parts.join(", ")}.`);
  }
  if (keyFile) out.line(`The key is in ${keyFile}.`);
  if (!keyFile || settings.encryptionKey) out.line("Set HOOKWRIGHT_ENCRYPTION_KEY to it for every process.");
  out.line("Restart whatever still runs with the old key. Earlier backups still need the old key.");
}

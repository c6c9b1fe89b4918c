import { SILENCE } from "../../delivery/membership.ts";
import { parseEncryptionKey } from "../../model/settings.ts";
import { changeKey as changeStoredKey } from "../../store/change-key.ts";
import { FORMAT_VERSION } from "../../store/schema/migrations.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { plural } from "../frame/text.ts";
import { bringUpToDate, connectKeyless, requireDatabase } from "./connect.ts";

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
  requireDatabase(settings);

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

import type { Settings } from "../../../model/settings.ts";
import { KeyFile } from "../../../store/key-file.ts";
import { findKey, isPostgres } from "../../../store/open.ts";
import { messageOf } from "../../frame/errors.ts";
import { type Finding, faultsOr, ok, problem, warning } from "./finding.ts";
import { exposure } from "./sqlite.ts";

/** `keyCheck` is undefined until the first start. */
export function checkKey(settings: Settings, keyCheck: string | undefined): Finding[] {
  const { database, encryptionKey } = settings;
  if (keyCheck === undefined) {
    if (encryptionKey || !isPostgres(database)) return [ok("key", "Nothing is encrypted yet")];
    return [
      problem("key", "HOOKWRIGHT_ENCRYPTION_KEY is required on PostgreSQL", "Make one with: openssl rand -base64 32"),
    ];
  }
  try {
    const { staged } = findKey(settings, keyCheck);
    if (encryptionKey) return [ok("key", "HOOKWRIGHT_ENCRYPTION_KEY opens the stored secrets")];
    const { path } = new KeyFile(database);
    return faultsOr(ok("key", `${path} opens the stored secrets`), [
      staged !== undefined &&
        warning(
          "key",
          `A change of key was cut short, and the key is in ${staged}`,
          `The next start moves it to ${path}.`,
        ),
      exposure("key", path),
    ]);
  } catch (error) {
    return [
      problem(
        "key",
        messageOf(error),
        "Bring back the key that the database was last used with. Nothing else opens its secrets.",
      ),
    ];
  }
}

import { existsSync, rmSync } from "node:fs";
import { Cipher, generateEncryptionKey } from "../model/cipher.ts";
import { badRequest } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { KEY_CHECK, opens } from "./key-check.ts";
import { giveToOwnerOf, KeyFile } from "./key-file.ts";
import { findKey, isPostgres } from "./open.ts";
import type { Resealed } from "./operations/reseal.ts";
import type { Store } from "./store.ts";

export interface KeyChange {
  /** Null when the database had the new key already. */
  resealed: Resealed | null;
  /** The file that now holds the key, where the installation keeps one. */
  keyFile: string | null;
}

/**
 * Without `wanted`, makes the new key, which it can only do where it has a key file to keep it in. `silence` is how
 * long a node counts as alive after its last heartbeat.
 */
export async function changeKey(
  store: Store,
  settings: Settings,
  { wanted, silence }: { wanted: Buffer | undefined; silence: number },
): Promise<KeyChange> {
  const check = await store.read("readFact", KEY_CHECK);
  if (check === undefined) throw badRequest("The database has no key yet: it takes the one that its first start gives");
  const beside = isPostgres(settings.database) ? undefined : new KeyFile(settings.database);
  const file = beside && existsSync(beside.path) ? beside : undefined;
  if (wanted && opens(new Cipher(wanted), check)) {
    const cutShort = file?.find((key) => key.equals(wanted));
    if (cutShort?.staged) file?.promote(cutShort.staged);
    return { resealed: null, keyFile: (cutShort && file?.path) ?? null };
  }
  const from = findKey(settings, check).key;
  if (!wanted && (settings.encryptionKey || !file)) {
    throw badRequest("Set HOOKWRIGHT_NEW_ENCRYPTION_KEY to the new key. Make one with: openssl rand -base64 32");
  }
  const to = wanted ?? Buffer.from(generateEncryptionKey(), "base64");

  const leftovers = file?.staged() ?? [];
  const staged = file?.stage(to);
  if (file && staged) giveToOwnerOf(file.path, staged);
  const { result } = await store.write("changeKey", { from, to, silence }).catch(async (error: unknown) => {
    // After a failed commit only the database knows which key it has.
    const now = await store.read("readFact", KEY_CHECK).catch(() => undefined);
    if (staged && now !== undefined && !opens(new Cipher(to), now)) rmSync(staged, { force: true });
    throw error;
  });
  if (staged) file?.promote(staged);
  for (const leftover of leftovers) rmSync(leftover, { force: true });
  return { resealed: result, keyFile: file?.path ?? null };
}

import type { Cipher } from "../model/cipher.ts";
import { unavailable } from "../model/errors.ts";
import type { Session } from "./session.ts";

/** The fact that tells the right key from a wrong one. */
export const KEY_CHECK = "keyCheck";

export function opens(cipher: Cipher, sealed: string): boolean {
  try {
    cipher.openBytes(sealed);
    return true;
  } catch {
    return false;
  }
}

/**
 * Fails a write of a process that was opened before the key changed. The lock makes a change of key wait for a write
 * that has passed, and then see its rows.
 */
export async function requireCurrentKey({ db }: Session, cipher: Cipher): Promise<void> {
  const check = await db
    .selectFrom("facts")
    .select("value")
    .where("name", "=", KEY_CHECK)
    .forShare()
    .executeTakeFirst();
  if (check && !opens(cipher, check.value)) {
    throw unavailable("The encryption key has been changed: restart this process with the new key");
  }
}

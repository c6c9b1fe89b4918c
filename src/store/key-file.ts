import {
  chownSync,
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseEncryptionKey, SettingError } from "../model/settings.ts";

export const OWNER_ONLY = 0o600;

/** Makes the names in a folder survive a power cut. Windows cannot open a folder, and journals names by itself. */
export function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** What root writes beside a server's database must stay readable to the server. */
export function giveToOwnerOf(model: string, file: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(model);
  chownSync(file, uid, gid);
}

/**
 * The key beside a SQLite database. A new key is staged in a file of its own before the database takes it, and promoted
 * after, so that after a crash one of the files always fits.
 */
export class KeyFile {
  readonly path: string;

  constructor(database: string) {
    this.path = `${resolve(database)}.key`;
  }

  read(): Buffer | undefined {
    if (!existsSync(this.path)) return undefined;
    const key = parseEncryptionKey(readFileSync(this.path, "utf8"));
    if (!key) throw new SettingError("encryptionKey", `is not set and ${this.path} does not hold 32 bytes in base64`);
    return key;
  }

  /** The file appears whole or not at all, and never replaces one that another process made meanwhile. */
  create(key: Buffer): void {
    const draft = this.stage(key);
    try {
      linkSync(draft, this.path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft, { force: true });
    }
    flushFolder(dirname(this.path));
  }

  stage(key: Buffer): string {
    const staged = `${this.path}.${crypto.randomUUID()}`;
    writeFileSync(staged, `${key.toString("base64")}\n`, { mode: OWNER_ONLY, flush: true });
    flushFolder(dirname(this.path));
    return staged;
  }

  promote(staged: string): void {
    try {
      renameSync(staged, this.path);
    } catch (error) {
      // A process that was starting has found it and done the same.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
    flushFolder(dirname(this.path));
  }

  staged(): string[] {
    const [folder, name] = [dirname(this.path), `${basename(this.path)}.`];
    return readdirSync(folder)
      .filter((file) => file.startsWith(name) && /^[\da-f-]{36}$/.test(file.slice(name.length)))
      .map((file) => join(folder, file));
  }

  /** The key that fits, and the staged file that holds it if a change was cut short. */
  find(fits: (key: Buffer) => boolean): { key: Buffer; staged?: string } | undefined {
    // The key file comes last, since a staged one may be promoted at any moment.
    for (const staged of this.staged()) {
      const key = existsSync(staged) ? parseEncryptionKey(readFileSync(staged, "utf8")) : undefined;
      if (key && fits(key)) return { key, staged };
    }
    const key = this.read();
    return key && fits(key) ? { key } : undefined;
  }
}

import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { badRequest, conflict, HookwrightError } from "../model/errors.ts";
import { flushFolder, giveToOwnerOf, KeyFile, OWNER_ONLY } from "./key-file.ts";
import { findKey } from "./open.ts";
import { SqliteFile } from "./sqlite/file.ts";

export interface Duplication {
  from: string;
  to: string;
  /** Without it, the key is the one beside `from`. */
  encryptionKey: Buffer | undefined;
  /** Writes the key beside `to`. */
  withKey: boolean;
  replace: boolean;
  /** Root gives what it writes to the owner of the file that it replaces, or else of the folder. */
  keepOwner?: boolean;
  onProgress(share: number): void;
}

export interface Duplicate {
  file: string;
  keyFile: string | null;
  bytes: number;
  messages: number;
  pending: number;
}

const COMPANIONS = ["-wal", "-shm", "-journal"];

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [statSync(one), statSync(other, { throwIfNoEntry: false })];
  return a.dev === b?.dev && a.ino === b.ino;
}

function refuseOccupied(to: string, replace: boolean): void {
  if (!replace) {
    const taken = ["", ".key", ...COMPANIONS].map((ending) => to + ending).find(existsSync);
    if (taken) throw conflict(`${taken} exists. Choose another name, or give --force to replace it`);
  } else if (existsSync(to)) {
    try {
      SqliteFile.alone(to).close();
    } catch (error) {
      // A damaged database is what a restore is for. One that is in use, or another program's, stays.
      if (!(error instanceof HookwrightError) || error.code !== "damaged") throw error;
    }
  }
}

function verify(draft: string, from: string): Pick<Duplicate, "messages" | "pending"> {
  const copy = SqliteFile.snapshot(draft);
  try {
    const damage = copy.findDamage();
    if (damage) throw badRequest(`${from} is damaged, so nothing was written: ${damage}`);
    return { messages: copy.count("messages"), pending: copy.count("queue") };
  } finally {
    copy.close();
  }
}

/**
 * Copies a SQLite installation as it is at one moment: a backup one way, a restore the other. The target gets its name
 * only once it is whole, checked and on disk.
 */
export async function duplicate(duplication: Duplication): Promise<Duplicate> {
  const { encryptionKey, withKey, replace } = duplication;
  const [from, to] = [resolve(duplication.from), resolve(duplication.to)];
  const draft = `${to}.partial-${crypto.randomUUID()}`;
  const source = SqliteFile.snapshot(from);
  try {
    if (isSameFile(from, to)) throw badRequest(`${to} is the file that is being copied`);
    if (statSync(to, { throwIfNoEntry: false })?.isDirectory())
      throw badRequest(`${to} is a folder. Name a file in it`);
    const check = source.keyCheck;
    const key = check === undefined ? undefined : findKey({ database: from, encryptionKey }, check).key;
    refuseOccupied(to, replace);
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    closeSync(openSync(draft, "wx", OWNER_ONLY));
    await source.copyTo(draft, duplication.onProgress);
    // Until its snapshot ends, the live database's log can only grow.
    source.close();
    const counts = verify(draft, from);

    refuseOccupied(to, replace);
    const keyFile = new KeyFile(to);
    const staged = withKey && key ? keyFile.stage(key) : undefined;
    const model = existsSync(to) ? to : dirname(to);
    if (duplication.keepOwner) for (const file of [draft, staged]) if (file) giveToOwnerOf(model, file);
    // SQLite would replay the old database's log into the new one.
    for (const ending of COMPANIONS) rmSync(to + ending, { force: true });
    renameSync(draft, to);
    if (staged) keyFile.promote(staged);
    else flushFolder(dirname(to));
    return { file: to, keyFile: staged ? keyFile.path : null, bytes: statSync(to).size, ...counts };
  } finally {
    source.close();
    for (const ending of ["", ...COMPANIONS]) rmSync(draft + ending, { force: true });
  }
}

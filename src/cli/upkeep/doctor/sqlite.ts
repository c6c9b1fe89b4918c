import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { formatBytes } from "../../frame/text.ts";
import { type Finding, faultsOr, ok, problem, warning } from "./finding.ts";

/** By the number that Linux gives each kind of file system. */
const NETWORK_FILE_SYSTEMS: Record<number, string> = { 26985: "NFS", 4266872130: "SMB", 4283649346: "SMB" };
const TMPFS = 16914836;
const LOW_DISK = 1e9;
const NO_DISK = 1e8;

export function checkDisk(free: number, databaseBytes: number): Finding {
  const message = `${formatBytes(free)} free; the database takes ${formatBytes(databaseBytes)}`;
  const cure = "Free some space or shorten HOOKWRIGHT_RETENTION. On a full disk every send is answered with 503.";
  if (free < NO_DISK) return problem("disk", message, cure);
  return free < Math.max(LOW_DISK, databaseBytes / 5) ? warning("disk", message, cure) : ok("disk", message);
}

export function checkFileSystem(type: number): Finding {
  const network = NETWORK_FILE_SYSTEMS[type];
  const cure = "Move the database to a local disk, or to PostgreSQL with `hookwright copy`.";
  if (network) return problem("durability", `The database is on ${network}, where SQLite's locks are not safe`, cure);
  if (type === TMPFS) return warning("durability", "The database is in memory (tmpfs), so a reboot loses it", cure);
  return ok("durability", "Commits are flushed to disk");
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function exposure(check: string, path: string): Finding | false {
  const isExposed = process.platform !== "win32" && existsSync(path) && (statSync(path).mode & 0o004) !== 0;
  return isExposed && warning(check, `Every user of this machine may read ${path}`, `Run: chmod 600 ${path}`);
}

export async function checkSqlite(database: string): Promise<Finding[]> {
  const path = resolve(database);
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  const { type, bavail, bsize } = statfsSync(folder);
  const bytes = [path, `${path}-wal`].reduce(
    (sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  const place = [checkFileSystem(type), checkDisk(bavail * bsize, bytes)];

  const locked = [folder, path].find((file) => existsSync(file) && !isWritable(file));
  if (locked)
    return [
      problem("database", `This user may not write ${locked}`, "Run as the server's user, or change the owner."),
      ...place,
    ];
  if (bytes === 0) {
    const cure = "The first start makes one. If you expected one, set HOOKWRIGHT_DATABASE or change folder.";
    return [warning("database", `There is no database at ${path}`, cure), ...place];
  }
  const file = (await import("../../../store/sqlite/file.ts")).SqliteFile.snapshot(path);
  const { version } = file;
  file.close();
  return [...faultsOr(ok("database", `SQLite ${version}, ${path}`), [exposure("database", path)]), ...place];
}

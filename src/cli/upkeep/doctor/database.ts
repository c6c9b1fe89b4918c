import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Settings } from "../../../model/settings.ts";
import { SECOND } from "../../../model/units.ts";
import { KeyFile } from "../../../store/key-file.ts";
import { findKey, isPostgres } from "../../../store/open.ts";
import type { PostgresFacts } from "../../../store/postgres/admin.ts";
import { messageOf } from "../../frame/errors.ts";
import { formatSpan, plural } from "../../frame/text.ts";
import { type Finding, faultsOr, ok, problem, warning } from "./finding.ts";
import { checkDisk } from "./setup.ts";

const OLDEST_POSTGRES = 15;
/** By the number that Linux gives each kind of file system. */
const NETWORK_FILE_SYSTEMS: Record<number, string> = { 26985: "NFS", 4266872130: "SMB", 4283649346: "SMB" };
const TMPFS = 16914836;

export function checkPostgres(facts: PostgresFacts): Finding[] {
  const { version, missingRights, freeConnections, poolSize } = facts;
  const off = (setting: string): Finding =>
    problem(
      "durability",
      `${setting} is off, so a power cut can lose accepted messages`,
      `Set ${setting} = on in PostgreSQL.`,
    );
  return [
    ...faultsOr(ok("database", `PostgreSQL ${version}`), [
      facts.major < OLDEST_POSTGRES &&
        problem("database", `PostgreSQL ${version} is too old`, `Upgrade to ${OLDEST_POSTGRES} or newer.`),
      facts.standby && problem("database", "The server is read-only", "Point HOOKWRIGHT_DATABASE at the primary."),
      missingRights.length > 0 &&
        problem(
          "database",
          `The role lacks ${plural(missingRights.length, "right")}, such as ${missingRights.slice(0, 3).join(", ")}`,
          "Grant it USAGE on the schema and its sequences, and SELECT, INSERT, UPDATE and DELETE on its tables.",
        ),
      !facts.autovacuum &&
        warning("database", "autovacuum is off, so the queue slows as it churns", "Set autovacuum = on."),
      freeConnections < poolSize &&
        warning(
          "database",
          `${plural(freeConnections, "connection")} left, and one more node takes up to ${poolSize}`,
          "Raise max_connections, lower HOOKWRIGHT_DATABASE_POOL_SIZE, or use PgBouncer.",
        ),
      facts.transport === "unverified" &&
        warning(
          "database",
          "The server's certificate is not checked, so an impostor could pose as the database",
          "Add sslmode=verify-full to the URL, or set HOOKWRIGHT_DATABASE_CA.",
        ),
    ]),
    ...faultsOr(ok("durability", "Commits are flushed to disk"), [
      !facts.fsync && off("fsync"),
      !facts.fullPageWrites &&
        warning(
          "durability",
          "full_page_writes is off, so a power cut can damage the database",
          "Turn it on, unless the storage never writes half a page, as on ZFS and some managed services.",
        ),
    ]),
  ];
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

function exposure(check: string, path: string): Finding | false {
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

/** `skew` is how far this machine is ahead of the database. */
export function checkClock(skew: number): Finding {
  const size = Math.abs(skew);
  if (size < 2 * SECOND) return ok("clock", "This machine and the database agree");
  const message = `This machine is ${formatSpan(size)} ${skew > 0 ? "ahead of" : "behind"} the database`;
  const cure = "Run NTP on both. Receivers refuse signatures that are five minutes off.";
  return (size < 60 * SECOND ? warning : problem)("clock", message, cure);
}

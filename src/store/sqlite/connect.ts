import Database from "better-sqlite3";

export const BUSY_TIMEOUT = 5000;

export function connect(path: string, options: Database.Options = {}): Database.Database {
  const connection = new Database(path, { timeout: BUSY_TIMEOUT, ...options });
  // The driver's default in WAL mode is NORMAL, which loses commits when the power fails.
  connection.pragma("synchronous = FULL");
  connection.pragma("fullfsync = ON");
  return connection;
}

export function sqliteCode(error: unknown): string {
  return error instanceof Database.SqliteError ? error.code : "";
}

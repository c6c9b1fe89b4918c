import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Cipher, generateEncryptionKey } from "../model/cipher.ts";
import type { Clock } from "../model/clock.ts";
import { SettingError, type Settings } from "../model/settings.ts";
import { KEY_CHECK, opens } from "./key-check.ts";
import { KeyFile, OWNER_ONLY } from "./key-file.ts";
import { readPem } from "./pem.ts";
import type { Store } from "./store.ts";

export interface StoreDependencies {
  clock: Clock;
  inThread?: boolean;
}

export interface OpenedStore {
  store: Store;
  cipher: Cipher;
}

export function isPostgres(database: string): boolean {
  return /^postgres(ql)?:/i.test(database);
}

/** Loads only the driver in use. */
export async function connectStore(
  settings: Settings,
  encryptionKey: Uint8Array,
  { clock, inThread }: StoreDependencies,
): Promise<Store> {
  const { database, migrate } = settings;
  if (isPostgres(database)) {
    const { PostgresStore } = await import("./postgres/store.ts");
    const ca = readPem("databaseCa", settings.databaseCa);
    return PostgresStore.open({
      url: database,
      poolSize: settings.databasePoolSize,
      ca,
      encryptionKey,
      clock,
      migrate,
    });
  }
  const path = resolve(database);
  mkdirSync(dirname(path), { recursive: true });
  // Closing any descriptor of a file drops this process's locks on it, so an existing one is left alone.
  if (!existsSync(path)) closeSync(openSync(path, "a", OWNER_ONLY));
  const { SqliteStore } = await import("./sqlite/store.ts");
  return SqliteStore.open({ path, encryptionKey, clock, migrate, inThread });
}

/** Connects, and makes sure that the encryption key is the one that the stored secrets were sealed with. */
export async function openStore(settings: Settings, dependencies: StoreDependencies): Promise<OpenedStore> {
  const { database, encryptionKey } = settings;
  if (!encryptionKey && isPostgres(database)) throw keyRequired();
  const file = encryptionKey ? undefined : new KeyFile(database);
  const key = encryptionKey ?? file?.read() ?? Buffer.from(generateEncryptionKey(), "base64");
  const store = await connectStore(settings, key, dependencies);
  try {
    if ((await settleKey(store, settings, key, file)).equals(key)) return { store, cipher: new Cipher(key) };
  } catch (error) {
    await store.close();
    throw error;
  }
  await store.close();
  return openStore(settings, dependencies);
}

/** The database's key, which `offered` becomes if it has none. Afterwards the key file, where one is used, holds it. */
async function settleKey(store: Store, settings: Settings, offered: Buffer, file?: KeyFile): Promise<Buffer> {
  let check = await store.read("readFact", KEY_CHECK);
  if (check === undefined) {
    // In this order: a process that starts beside this one writes the file before the fact.
    file?.create(offered);
    const value = new Cipher(file?.read() ?? offered).seal("hookwright");
    check = (await store.write("keepFact", { name: KEY_CHECK, value })).result;
  }
  const { key, staged } = findKey(settings, check);
  if (staged) file?.promote(staged);
  return key;
}

function keyRequired(): SettingError {
  return new SettingError("encryptionKey", "is required on PostgreSQL. Make one with: openssl rand -base64 32");
}

/** The key that opens `check`, from the setting or else from beside a SQLite database. Changes nothing. */
export function findKey(
  { database, encryptionKey }: Pick<Settings, "database" | "encryptionKey">,
  check: string,
): { key: Buffer; staged?: string } {
  const fits = (key: Buffer): boolean => opens(new Cipher(key), check);
  if (encryptionKey) {
    if (fits(encryptionKey)) return { key: encryptionKey };
    throw new SettingError("encryptionKey", "is not the key that this database was encrypted with");
  }
  if (isPostgres(database)) throw new SettingError("encryptionKey", "is not set, but the database was encrypted");
  const file = new KeyFile(database);
  const found = file.find(fits);
  if (found) return found;
  const problem = existsSync(file.path)
    ? "is not the key that this database was encrypted with"
    : "is missing, but the database was encrypted";
  throw new SettingError("encryptionKey", `is not set and ${file.path} ${problem}`);
}

import { closeSync, existsSync, linkSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Cipher, generateEncryptionKey, parseEncryptionKey } from "../model/cipher.ts";
import type { Clock } from "../model/clock.ts";
import { SettingError, type SettingName, type Settings } from "../model/settings.ts";
import type { Store } from "./store.ts";

export interface StoreDependencies {
  clock: Clock;
  inThread?: boolean;
}

export interface OpenedStore {
  store: Store;
  cipher: Cipher;
}

const OWNER_ONLY = 0o600;

export function isPostgres(database: string): boolean {
  return /^postgres(ql)?:/i.test(database);
}

export function keyFileOf(database: string): string {
  return `${resolve(database)}.key`;
}

/** A setting that holds PEM text, or names a file that does. */
export function readPem(name: SettingName, value: string | undefined): string | undefined {
  if (value === undefined || value.includes("-----BEGIN")) return value;
  if (!existsSync(value)) throw new SettingError(name, `names a file that does not exist: ${value}`);
  const text = readFileSync(value, "utf8");
  if (!text.includes("-----BEGIN CERTIFICATE")) throw new SettingError(name, `names no PEM certificate: ${value}`);
  return text;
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
  const { database } = settings;
  const given = settings.encryptionKey ?? (isPostgres(database) ? undefined : readKeyFile(keyFileOf(database)));
  if (!given && isPostgres(database)) {
    throw new SettingError("encryptionKey", "is required on PostgreSQL. Make one with: openssl rand -base64 32");
  }
  const key = given ?? Buffer.from(generateEncryptionKey(), "base64");
  const store = await connectStore(settings, key, dependencies);
  try {
    if (given) return await checked(store, new Cipher(key));
    const file = keyFileOf(database);
    // In this order: a process that starts beside this one writes the file before the fact.
    if ((await store.read("readFact", "keyCheck")) !== undefined && !existsSync(file)) {
      throw new SettingError("encryptionKey", `is not set and ${file} is missing, but the database was encrypted`);
    }
    createKeyFile(file, key);
    if (readKeyFile(file)?.equals(key)) return await checked(store, new Cipher(key));
  } catch (error) {
    await store.close();
    throw error;
  }
  await store.close();
  return openStore(settings, dependencies);
}

async function checked(store: Store, cipher: Cipher): Promise<OpenedStore> {
  const { result } = await store.write("keepFact", { name: "keyCheck", value: cipher.seal("hookwright") });
  try {
    cipher.open(result);
  } catch {
    throw new SettingError("encryptionKey", "is not the key that this database was encrypted with");
  }
  return { store, cipher };
}

function readKeyFile(file: string): Buffer | undefined {
  if (!existsSync(file)) return undefined;
  const key = parseEncryptionKey(readFileSync(file, "utf8"));
  if (!key) throw new SettingError("encryptionKey", `is not set and ${file} does not hold 32 bytes in base64`);
  return key;
}

/** The file appears whole or not at all, and never replaces one that another process made meanwhile. */
function createKeyFile(file: string, key: Buffer): void {
  const draft = `${file}.${crypto.randomUUID()}`;
  writeFileSync(draft, `${key.toString("base64")}\n`, { mode: OWNER_ONLY, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
}

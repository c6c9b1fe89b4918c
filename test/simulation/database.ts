import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { Hookwright } from "../../src/index.ts";
import { Dice } from "./dice.ts";
import { Process, Time } from "./time.ts";

export const SOURCE_SECRET = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;
export const SETTINGS = { encryptionKey: Buffer.alloc(32, 7).toString("base64"), allowNetworks: "127.0.0.0/8" };

let template: Promise<Buffer> | undefined;

function newFolder() {
  return mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "hookwright-simulation-"));
}

async function makeTemplate() {
  const folder = newFolder();
  const database = join(folder, "template.db");
  const dependencies = { inThread: true, clock: new Process(new Time()), random: new Dice(1) };
  const hooks = await Hookwright.open({ ...SETTINGS, database }, dependencies);
  await hooks.applications.create({ name: "Acme", uid: "acme" });
  await hooks.sources.upsert({ uid: "shop", provider: "standard-webhooks", secret: SOURCE_SECRET });
  await hooks.close();
  new Database(database).exec("create table effects (handler text, event text)").close();
  const bytes = readFileSync(database);
  rmSync(folder, { recursive: true });
  return bytes;
}

/** A migrated database with the application "acme" and the source "shop", and a connection of the test's own. */
export async function newDatabase() {
  template ??= makeTemplate();
  const folder = newFolder();
  const path = join(folder, "simulation.db");
  writeFileSync(path, await template);
  const connection = new Database(path, { timeout: 0 });
  const version = connection.prepare("pragma data_version").pluck();
  const changes = connection.prepare("select total_changes()").pluck();
  return {
    path,
    connection,
    /** Differs after any write. */
    version: () => `${version.get()} ${changes.get()}`,
    remove() {
      connection.close();
      rmSync(folder, { recursive: true });
    },
  };
}

export type ScratchDatabase = Awaited<ReturnType<typeof newDatabase>>;

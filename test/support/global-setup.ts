import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemClock } from "../../src/model/clock.ts";
import { PostgresStore } from "../../src/store/postgres/store.ts";
import { scratchDatabase, startPostgres } from "./postgres.ts";
import { generatePrismaClient } from "./prisma/generate.ts";

/** A database as `hookwright migrate` leaves it. Copying it costs a fifth of making the tables again. */
async function createTemplate() {
  const template = await scratchDatabase();
  const options = { url: template.url, poolSize: 1, encryptionKey: Buffer.alloc(32), clock: systemClock };
  await (await PostgresStore.open({ ...options, migrate: true })).close();
  return template;
}

/** Sets up what all test files share. They inherit the variables. */
export default async function setup() {
  generatePrismaClient();
  const settings = { fsync: "off", full_page_writes: "off" };
  const server = process.env.HOOKWRIGHT_TEST_POSTGRES ? undefined : await startPostgres({ settings });
  if (server) process.env.HOOKWRIGHT_TEST_POSTGRES = server.url;
  const template = await createTemplate();
  process.env.HOOKWRIGHT_TEST_TEMPLATE = template.name;
  // From Node 22 on, this shortens the start of every process that a test spawns.
  const compileCache = mkdtempSync(join(tmpdir(), "hookwright-compiled-"));
  process.env.NODE_COMPILE_CACHE = compileCache;
  return async () => {
    await (server ? server.remove() : template.drop());
    rmSync(compileCache, { recursive: true, force: true });
  };
}

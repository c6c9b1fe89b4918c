import { startPostgres } from "./postgres.ts";
import { generatePrismaClient } from "./prisma/generate.ts";

/** Starts the PostgreSQL server that all test files share. They inherit the variable. */
export default async function setup() {
  generatePrismaClient();
  if (process.env.HOOKWRIGHT_TEST_POSTGRES) return;
  const server = await startPostgres({ settings: { fsync: "off", full_page_writes: "off" } });
  process.env.HOOKWRIGHT_TEST_POSTGRES = server.url;
  return server.remove;
}

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Prisma has no client until one is generated. That happens once per installation. */
export function generatePrismaClient() {
  if (existsSync(pathOf("../../../node_modules/.prisma/client/schema.prisma"))) return;
  const cli = pathOf("../../../node_modules/prisma/build/index.js");
  // No update check, and no download of the migration engine, which generating does not run.
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  execFileSync(process.execPath, [cli, "generate", "--no-hints", "--schema", pathOf("schema.prisma")], { env });
}

import { defineConfig } from "vitest/config";

/** The runs that take too long for CI. Each starts a PostgreSQL server of its own, which flushes. */
export default defineConfig({
  test: { include: ["test/faults/*.long.ts"], testTimeout: 0, hookTimeout: 180_000, disableConsoleIntercept: true },
});

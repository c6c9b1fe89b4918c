import { defineConfig } from "rolldown";

/** Node 20 runs no TypeScript, and under Vitest a seed takes longer. */
export default defineConfig({
  platform: "node",
  input: "test/simulation/main.ts",
  external: (id) => !/^[./\0]/.test(id),
  output: { dir: ".simulation", cleanDir: true },
});

import { readFileSync } from "node:fs";
import { defineConfig } from "rolldown";

/** These come as hundreds of small modules, which took longer to load, and more memory, than all the rest. */
const INLINED = ["kysely", "typebox"];

const licences = INLINED.map((name) => {
  const file = `node_modules/${name}/${name === "kysely" ? "LICENSE" : "license"}`;
  return `${name}\n\n${readFileSync(file, "utf8")}`;
});

export default defineConfig({
  platform: "node",
  input: {
    index: "src/index.ts",
    "signing/index": "src/signing/index.ts",
    "cli/main": "src/cli/main.ts",
    // Beside the chunk that starts it.
    "chunks/worker": "src/store/sqlite/worker.ts",
  },
  external: (id) => !/^[./\0]/.test(id) && !INLINED.includes(id),
  treeshake: { moduleSideEffects: (id) => !id.includes("node_modules") },
  output: {
    dir: "dist",
    cleanDir: true,
    chunkFileNames: "chunks/[name]-[hash].js",
    comments: false,
    minifyInternalExports: false,
  },
  plugins: [
    {
      name: "licences",
      generateBundle() {
        this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source: licences.join("\n\n") });
      },
    },
  ],
});

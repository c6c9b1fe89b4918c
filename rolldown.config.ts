import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type OutputOptions, type Plugin, type RolldownOptions } from "rolldown";

/** Every other package is built in: finding and loading their hundreds of small files took a third of the start. */
const EXTERNAL = [
  // Native, or shared with the application that embeds the library.
  /^(better-sqlite3|pg|@opentelemetry\/.*)$/,
  // Loaded on first use.
  /^(@fastify\/swagger|light-my-request|prom-client|yaml)$/,
  // Never loaded: see `WITHOUT_COMPILERS`.
  /^@fastify\/.*-compiler$/,
];

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
    "\n\n",
  );
}

const licences: Plugin = {
  name: "licences",
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
    const folders = new Set(modules.flatMap((id) => id.match(/^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/) ?? []));
    const source = [...folders].sort().map(licenceOf).join("\n\n");
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source });
  },
};

const commonJsFolder: Plugin = {
  name: "commonjs-folder",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "cli/package.json", source: '{ "type": "commonjs" }\n' });
  },
};

function build(input: Record<string, string>, output: OutputOptions, plugins: Plugin[] = []): RolldownOptions {
  return {
    input,
    plugins,
    platform: "node",
    external: EXTERNAL,
    treeshake: { moduleSideEffects: (id) => !/node_modules.(kysely|typebox)/.test(id) },
    output: {
      dir: "dist",
      strict: true,
      comments: false,
      minifyInternalExports: false,
      // Node keeps each file's text, at two bytes a character if a single one is beyond Latin-1.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
      ...output,
    },
  };
}

// The library is an ES module. The command and the thread are CommonJS, which Node loads faster.
export default defineConfig([
  build(
    { index: "src/index.ts", "signing/index": "src/signing/index.ts" },
    { cleanDir: true, chunkFileNames: "chunks/[name]-[hash].js" },
  ),
  build({ "cli/main": "src/cli/main.ts" }, { format: "cjs", chunkFileNames: "chunks/[name]-[hash].cjs" }, [
    commonJsFolder,
    licences,
  ]),
  // Beside the chunks that start it.
  build({ worker: "src/store/sqlite/worker.ts" }, { format: "cjs", entryFileNames: "chunks/[name].cjs" }),
]);

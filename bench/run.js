#!/usr/bin/env node
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const USAGE = `node bench/run.js [case...] [options]      (no case: main; "all", or a group's name, runs several)

  --systems a,b      only these; "hookwright" and "peers" name several
  --rounds N         runs of each system in each case (3; 1 in the long cases)
  --seconds N        length of the measured load, after half as long a warm-up (4; 8 in the main case)
  --scale N          multiplies the stored histories, backlogs and files; 0.01 tries a case quickly (1)
  --json FILE        also write every run and the summary there
  --node-flag=FLAG   pass a flag to the Node under test, such as --cpu-prof; may be repeated
  --dist FOLDER      the build of Hookwright to measure (dist)
  --scratch FOLDER   where the databases go; it must be on a disk (the temporary folder)
  --list             show the cases and the systems
`;

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      systems: { type: "string" },
      rounds: { type: "string" },
      seconds: { type: "string" },
      scale: { type: "string", default: "1" },
      json: { type: "string" },
      "node-flag": { type: "string", multiple: true, default: [] },
      dist: { type: "string", default: join(import.meta.dirname, "../dist") },
      scratch: { type: "string", default: tmpdir() },
      list: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const [rounds, seconds, scale] = ["rounds", "seconds", "scale"].map((name) => {
    if (values[name] === undefined) return undefined;
    const value = Number(values[name]);
    if (!Number.isFinite(value) || value <= 0) throw new Error(`--${name} must be a number above 0.`);
    return value;
  });
  if (rounds % 1) throw new Error("--rounds must be a whole number.");
  return {
    ...values,
    rounds,
    seconds,
    scale,
    nodeFlags: values["node-flag"],
    dist: resolve(values.dist),
    cases: positionals.length > 0 ? positionals : ["main"],
  };
}

function installPackages() {
  const manifest = (...folder) => {
    const path = join(import.meta.dirname, ...folder, "package.json");
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  };
  const { dependencies } = manifest();
  if (Object.entries(dependencies).some(([name, version]) => manifest("node_modules", name).version !== version)) {
    console.error("Installing the benchmark's packages.");
    execFileSync("npm", ["ci", "--ignore-scripts", "--loglevel=error"], {
      cwd: import.meta.dirname,
      stdio: ["ignore", 2, 2],
    });
  }
  return dependencies;
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  const packages = installPackages();
  // Loaded only now: it needs those packages.
  const { benchmark, list } = await import("./harness/benchmark.js");
  if (options.list) return console.log(list());
  const result = await benchmark(options, packages);
  if (result.failed) process.exitCode = 1;
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});

import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { cpus, release } from "node:os";
import { join, resolve } from "node:path";
import { cases } from "../cases.js";
import { systems } from "../systems.js";
import { divideCores } from "./machine.js";
import { stopAll } from "./processes.js";
import { describeCase, describeRun } from "./report.js";
import { newCredentials } from "./server.js";
import { summarize } from "./summary.js";

const TMPFS = 0x01021994;

export function list() {
  const rows = Object.entries(cases).map(([name, { about }]) => `  ${name.padEnd(16)}${about}`);
  return ["Cases:", ...rows, "", `Systems: ${Object.keys(systems).join(", ")}`].join("\n");
}

/** The rows of a table that the words name: by their name, by their role, or "all". */
function choose(table, words, kind) {
  const chosen = words.flatMap((word) => {
    const names = Object.keys(table).filter((name) => ["all", name, table[name].role].includes(word.trim()));
    if (names.length === 0) throw new Error(`There is no ${kind} "${word}".\n\n${list()}`);
    return names;
  });
  return [...new Set(chosen)];
}

function makeFolder(parent) {
  const folder = mkdtempSync(join(resolve(parent), "hookwright-bench-"));
  // PostgreSQL may run as another user, who must be able to pass through.
  chmodSync(folder, 0o711);
  return folder;
}

const removeFolder = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

function makeScratch(parent) {
  if (statfsSync(parent).type === TMPFS) {
    throw new Error(`${parent} is in memory, where a flush costs nothing. Name a folder on a disk with --scratch.`);
  }
  const scratch = makeFolder(parent);
  process.on("exit", () => {
    stopAll();
    removeFolder(scratch);
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
  return scratch;
}

/** One run of one system, on a database of its own. */
async function runOnce(system, scenario, { options, cores, scratch }) {
  const folder = makeFolder(scratch);
  const cleanups = [() => removeFolder(folder)];
  const systemCores = scenario.bothCores ? [cores.generator, cores.system] : [cores.system];
  const defer = (cleanup) => cleanups.unshift(cleanup);
  const context = { system, scenario, options, cores, systemCores, folder, defer, ...newCredentials() };
  try {
    context.database = await system.database.start({ folder, scratch, cores: systemCores });
    defer(context.database.stop);
    return await scenario.measure(context);
  } catch (error) {
    return { error: `${error.message}\n${context.lastOutput?.() ?? ""}`.trim() };
  } finally {
    for (const cleanup of cleanups) await cleanup?.();
  }
}

async function runCase(caseName, names, bench) {
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < bench.options.rounds; round++) {
    // Every other round runs backwards, so that a machine that drifts favours nobody.
    for (const name of round % 2 === 0 ? names : names.toReversed()) {
      if (runs[name].at(-1)?.error) continue;
      runs[name].push(await runOnce(systems[name], cases[caseName], bench));
      console.error(`${caseName}, round ${round + 1}, ${name}: ${describeRun(runs[name].at(-1))}`);
    }
  }
  return { about: cases[caseName].about, summary: summarize(runs), runs };
}

export async function benchmark(options, packages) {
  const caseNames = choose(cases, options.cases, "case");
  const systemNames = choose(systems, (options.systems ?? "all").split(","), "system");
  for (const name of systemNames) {
    const [entry] = systems[name].command(options);
    if (!existsSync(entry)) throw new Error(`${entry} is missing. Build it with: npm run build`);
  }
  const databases = systemNames.map((name) => systems[name].database.version());
  const versions = Object.assign({ node: process.versions.node }, ...databases, packages);
  const machine = `${cpus()[0].model}, ${cpus().length} cores, Linux ${release()}`;
  const bench = { options, cores: divideCores(), scratch: makeScratch(options.scratch) };
  const { rounds, seconds, nodeFlags } = options;
  const result = { date: new Date().toISOString(), machine, versions, rounds, seconds, nodeFlags, cases: {} };

  const named = Object.entries(versions).map((entry) => entry.join(" "));
  console.log(`${machine}\n${named.join(", ")}\nMedian (least-greatest) of ${rounds} x ${seconds} s`);
  for (const caseName of caseNames) {
    const able = choose(systems, cases[caseName].systems ?? ["all"], "system");
    const names = systemNames.filter((name) => able.includes(name));
    result.cases[caseName] = await runCase(caseName, names, bench);
    console.log(describeCase(caseName, cases[caseName], result.cases[caseName].summary));
  }
  const summaries = Object.values(result.cases).flatMap(({ summary }) => Object.values(summary));
  return { ...result, failed: summaries.some((summary) => summary.error) };
}

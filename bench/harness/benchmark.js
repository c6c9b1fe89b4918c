import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { cpus, release } from "node:os";
import { join, resolve } from "node:path";
import { cases } from "../cases.js";
import { systems } from "../systems.js";
import { templateOf } from "./history.js";
import { divideCores } from "./machine.js";
import { stopAll } from "./processes.js";
import { describeCase, describeRun, describeSetting } from "./report.js";
import { newCredentials } from "./server.js";
import { summarize } from "./summary.js";

const TMPFS = 0x01021994;

export function list() {
  const rows = Object.entries(cases).map(([name, { about }]) => `  ${name.padEnd(22)}${about}`);
  const groups = new Set(Object.values(cases).map(({ group }) => group));
  return [
    "Cases:",
    ...rows,
    "",
    `Groups: ${[...groups].join(", ")}`,
    `Systems: ${Object.keys(systems).join(", ")}`,
  ].join("\n");
}

/** The rows of a table that the words name: by their name, by their role or group, or "all". */
function choose(table, words, kind) {
  const chosen = words.flatMap((word) => {
    const names = Object.keys(table).filter((name) =>
      ["all", name, table[name].role, table[name].group].includes(word.trim()),
    );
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

/** Runs `work(context)` with a folder and a database of its own, and cleans up after it. */
async function withContext(system, scenario, bench, work) {
  const { cores, scratch } = bench;
  const folder = makeFolder(scratch);
  const cleanups = [() => removeFolder(folder)];
  const systemCores = scenario.bothCores ? [cores.generator, cores.system] : [cores.system];
  const defer = (cleanup) => cleanups.unshift(cleanup);
  const context = { ...bench, system, scenario, systemCores, folder, defer, seconds: secondsOf(scenario, bench) };
  try {
    context.stored = scenario.history && (await storedHistory(system, scenario.history, bench));
    const { filling } = scenario;
    const template = context.stored?.path;
    context.database = await system.database.start({ folder, scratch, cores: systemCores, template, filling });
    defer(context.database.stop);
    return await work(context);
  } catch (error) {
    throw new Error(`${error.message}\n${context.lastOutput?.() ?? ""}`.trim());
  } finally {
    for (const cleanup of cleanups) await cleanup?.();
  }
}

const secondsOf = (scenario, { options }) => options.seconds ?? scenario.seconds;
const templates = new Map();

/** Each history is built once for each database, and the runs get copies. */
function storedHistory(system, history, bench) {
  const key = JSON.stringify([system.database.name, history]);
  if (!templates.has(key)) {
    const scenario = { name: "history", bothCores: true, filling: true };
    const path = join(bench.scratch, `history-${templates.size}`);
    templates.set(
      key,
      withContext(system, scenario, bench, (context) => templateOf(context, history, path)),
    );
  }
  return templates.get(key);
}

/** One run of one system. A baseline is measured right beside it, since the machine drifts. */
async function runOnce(system, scenario, bench) {
  const measure = (variant) => withContext(system, variant, bench, variant.measure);
  try {
    const figures = await measure(scenario);
    if (!scenario.baseline || system.role !== "hookwright") return figures;
    const { title, ...differences } = scenario.baseline;
    const { eventsPerSecond } = await measure({ ...scenario, ...differences });
    return { ...figures, [`x ${title}`]: figures.eventsPerSecond / eventsPerSecond };
  } catch (error) {
    return { error: error.message };
  }
}

async function runCase(scenario, names, bench) {
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  const rounds = bench.options.rounds ?? scenario.rounds;
  for (let round = 0; round < rounds; round++) {
    // Every other round runs backwards, so that a machine that drifts favours nobody.
    for (const name of round % 2 === 0 ? names : names.toReversed()) {
      if (runs[name].at(-1)?.error) continue;
      const startedAt = performance.now();
      runs[name].push(await runOnce(systems[name], scenario, bench));
      const took = Math.round((performance.now() - startedAt) / 1000);
      console.error(`${scenario.name}, round ${round + 1}, ${name} (${took} s): ${describeRun(runs[name].at(-1))}`);
    }
  }
  const { about, bothCores } = scenario;
  const { scale } = bench.options;
  return { about, bothCores, rounds, seconds: secondsOf(scenario, bench), scale, summary: summarize(runs), runs };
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
  const bench = { options, cores: divideCores(), scratch: makeScratch(options.scratch), ...newCredentials() };
  const result = { date: new Date().toISOString(), machine, versions, nodeFlags: options.nodeFlags, cases: {} };

  console.log(describeSetting(result));
  for (const caseName of caseNames) {
    const able = choose(systems, cases[caseName].systems ?? ["all"], "system");
    const names = systemNames.filter((name) => able.includes(name));
    if (names.length === 0) continue;
    result.cases[caseName] = await runCase(cases[caseName], names, bench);
    console.log(describeCase(caseName, result.cases[caseName]));
    // After every case, so that an interrupted run keeps what it has.
    if (options.json) writeFileSync(options.json, `${JSON.stringify(result, null, 2)}\n`);
  }
  const summaries = Object.values(result.cases).flatMap(({ summary }) => Object.values(summary));
  return { ...result, failed: summaries.some((summary) => summary.error) };
}

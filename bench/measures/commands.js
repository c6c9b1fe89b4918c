import { equal, match } from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { scaled, setUp } from "../harness/measure.js";
import { payloadHead } from "../harness/payloads.js";
import { quantile } from "../harness/summary.js";
import { millisecondsOf } from "../harness/time.js";

const LINES_TO_SEND = 100_000;
const LINES_PER_BLOCK = 1000;
const HELP_STARTS = 31;
const PRINT_PEAK = `data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))`;

const median = (values) => quantile(values, 0.5);
const cliOf = ({ options }) => join(options.dist, "cli/main.js");

/** Runs Node to its end, and fails unless it exits with 0. */
async function runNode(core, args, env) {
  const startedAt = performance.now();
  const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
  const output = await promisify(execFile)("taskset", ["-c", `${core}`, process.execPath, ...args], options);
  return { ...output, ms: performance.now() - startedAt };
}

export async function measureUnwrap({ cores, options }) {
  const { stdout } = await runNode(cores.system, [join(import.meta.dirname, "../apps/unwrap.js"), options.dist]);
  return Object.fromEntries(
    JSON.parse(stdout).flatMap(({ kilobytes, rival, slices }) => [
      [`${kilobytes} KB: x ${rival}`, median(slices.map(([ours, theirs]) => theirs / ours))],
      [`${kilobytes} KB: our µs, as ${rival}`, median(slices.map(([ours]) => ours))],
    ]),
  );
}

export async function measureHelp(context) {
  const [empty, help] = [[], []];
  await writeFile(join(context.folder, "empty.js"), "");
  while (help.length < HELP_STARTS) {
    empty.push((await runNode(context.cores.system, [join(context.folder, "empty.js")])).ms);
    const { stdout, ms } = await runNode(context.cores.system, [cliOf(context), "--help"]);
    match(stdout, /serve/);
    help.push(ms);
  }
  return { "--help ms": median(help), "empty Node ms": median(empty), "x empty Node": median(help) / median(empty) };
}

export async function measureLogs(context) {
  const path = join(context.folder, "access.log");
  const block = Array.from({ length: LINES_PER_BLOCK }, (_, line) => {
    const request = line % 4 === 0 ? `GET /orders/${line}?page=2` : `POST /hooks/customer-${line}`;
    const answer = `${line % 50 === 1 ? 502 : 200} ${line} "-" "Hookwright/0.1 (webhook delivery; Linux x86_64)"`;
    return `192.0.2.${line % 250} - - [TIME +0000] "${request} HTTP/1.1" ${answer}\n`;
  }).join("");
  const blockAt = (second) => {
    const [, day, month, year, time] = new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toUTCString().split(" ");
    return block.replaceAll("TIME", `${day}/${month}/${year}:${time}`);
  };
  const blocks = scaled(1e9 / blockAt(0).length, context.options);
  function* contents() {
    for (let index = 0; index < blocks; index++) yield blockAt(index * 10);
  }
  await writeFile(path, contents(), { flush: true });

  const args = ["--import", PRINT_PEAK, cliOf(context), "logs", path, "--json"];
  const { stdout, stderr, ms } = await runNode(context.cores.system, args);
  const { lines, requests, statuses } = JSON.parse(stdout);
  equal(lines, blocks * LINES_PER_BLOCK, "lines were not read");
  equal(requests, (lines * 3) / 4, "webhooks were miscounted");
  equal(statuses[502], lines / 50, "statuses were miscounted");
  return {
    seconds: ms / 1000,
    "lines/s": (lines * 1000) / ms,
    serverMegabytes: stderr.trim().split("\n").at(-1) / 1024,
  };
}

/** The command runs on the generator's core, and its start-up counts. */
export async function measureSendFile(context) {
  const { ledger, server, tenants } = await setUp(context);
  const lines = scaled(LINES_TO_SEND, context.options, 1000);
  const path = join(context.folder, "messages.jsonl");
  const lineOf = (_, number) =>
    `{"eventType":"invoice.paid","payload":${payloadHead(number)}${ledger.tailOf(number)}}\n`;
  await writeFile(path, Array.from({ length: lines }, lineOf).join(""), { flush: true });
  ledger.expect(lines);

  const env = { HOOKWRIGHT_URL: `http://127.0.0.1:${server.port}`, HOOKWRIGHT_TOKEN: server.token };
  const args = [cliOf(context), "send", tenants[0].uid, "--file", path, "--json"];
  const { stdout, ms } = await runNode(context.cores.generator, args, env);
  equal(JSON.parse(stdout).sent, lines, "lines were not sent");
  await ledger.settled();
  return { eventsPerSecond: (lines * 1000) / ms, duplicates: ledger.duplicates };
}

export async function measureBatches(context) {
  const { ledger, generator } = await setUp(context);
  const lines = scaled(LINES_TO_SEND, context.options, 1000);
  const ms = await millisecondsOf(() => generator.fill(lines / context.scenario.messagesPerRequest));
  await ledger.settled();
  return { eventsPerSecond: (lines * 1000) / ms };
}

import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import { apiClient, type DatabaseKind } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { until } from "../support/until.ts";
import { faultsOn, LONGEST_JUMP } from "./faults.ts";
import { Ledger } from "./ledger.ts";
import { type Node, PATIENCE, type Stage, setStage } from "./stage.ts";
import { APPS, createEndpoints, ORDERED_APP, Sender, startLedgerReceiver } from "./traffic.ts";

export interface Plan {
  seed: number;
  /** Without it, each fault happens once. */
  faults?: number;
  messagesPerFault: number;
  /** In milliseconds. Most faults are far shorter. */
  longestFault: number;
  /** Milliseconds between one stream's single sends. Batches go a third as often. */
  pause: number;
}

const MOST_OWED = 20_000;

/** The seed decides the faults, their order, victims and lengths. What they interrupt is up to the machine. */
function seeded(seed: number) {
  let draws = 0;
  return () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

/** Single messages, batches and an ordered stream, until the returned function is called. */
function startLoad(ledger: Ledger, sender: Sender, pause: number) {
  let running = true;
  onTestFinished(() => {
    running = false;
  });
  async function repeat(every: number, send: (turn: number) => Promise<void> | false) {
    for (let turn = 0; running; turn++) await Promise.all([send(turn), sleep(every)]);
  }
  const sendAny = (turn: number, count: number) =>
    sender.send(APPS[turn % APPS.length] as string, count, turn % 4 === 0 ? "own_" : "auto_");
  const streams = [
    repeat(pause, () => sender.send(ORDERED_APP)),
    ...Array.from({ length: 8 }, () => repeat(pause, (turn) => sendAny(turn, 1))),
    ...[37, 53].map((step) =>
      repeat(3 * pause, (turn) => ledger.owed < MOST_OWED && sendAny(turn, 2 + ((turn * step) % 200))),
    ),
  ];
  return async () => {
    running = false;
    await Promise.all(streams);
  };
}

async function countPending({ postgres, database }: Stage) {
  if (postgres) return Number((await queryOnce(database, "select count(*) from hookwright.queue"))[0]?.count);
  const connection = new Database(database, { readonly: true });
  const count = connection.prepare("select count(*) from hookwright_queue").pluck().get();
  connection.close();
  return count as number;
}

/** Whether it reads and writes again. The application has no endpoint, so the ledger is not concerned. */
async function isWell({ url, process }: Node) {
  if (process.child.exitCode !== null || process.child.signalCode !== null) {
    throw new Error(`A node ended by itself:\n${process.output.stderr.slice(-3000)}`);
  }
  const api = apiClient(url);
  const message = { eventType: "probe", payload: {}, application: { name: "probe", uid: "probe" } };
  const answers = await Promise.all([api("POST", "app/probe/msg", message), api("GET", "app")]).catch(() => []);
  return answers[0]?.status === 202 && answers[1]?.status === 200;
}

/** Strikes two loaded nodes with one fault after another, and then waits for everything that was acknowledged. */
export async function runFaults(kind: DatabaseKind, plan: Plan) {
  const fraction = seeded(plan.seed);
  const stage = await setStage(kind);
  const { nodes } = stage;
  const urls = nodes.map(({ url }) => url);
  const ledger = new Ledger();
  const receiver = await startLedgerReceiver(ledger, (n, refusals) => n % 50 === 0 && refusals === 0);
  await createEndpoints(urls[0] as string, receiver.url);
  const sender = new Sender(ledger, urls);
  const stopLoad = startLoad(ledger, sender, plan.pause);

  const faults = faultsOn(stage);
  const struck: string[] = [];
  const deck: string[] = [];
  const waitFor = (what: string, condition: () => unknown) =>
    until(condition, PATIENCE).catch((cause) => {
      const logs = nodes.map(({ process }) => process.output.stderr.slice(-1500)).join("\n");
      throw new Error(`Waited in vain for ${what}, after ${struck.join(", ")}\n${logs}`, { cause });
    });
  await waitFor("the first delivery", () => ledger.delivered > 0);
  while (struck.length < (plan.faults ?? Object.keys(faults).length)) {
    if (deck.length === 0) deck.push(...Object.keys(faults));
    const [name = ""] = deck.splice(Math.floor(fraction() * deck.length), 1);
    const index = Math.floor(fraction() * nodes.length);
    const length = 200 + (plan.longestFault - 200) * fraction() ** 4;
    const { refused } = sender.tries;
    const lasting = () => sleep(length);
    const biting = () => waitFor("a refusal", () => sender.tries.refused > refused).then(lasting);
    struck.push(name);
    await faults[name]?.({ node: nodes[index] as Node, index, receiver: receiver.server, fraction, lasting, biting });
    for (const node of nodes) await waitFor("a node to recover", () => isWell(node));
    await waitFor("more messages", () => ledger.acknowledged >= struck.length * plan.messagesPerFault);
  }
  await stopLoad();

  // A retry that was planned while the clock was ahead waits for that time to come.
  for (const node of nodes) node.shiftClock(LONGEST_JUMP);
  for (const deadline = performance.now() + PATIENCE; performance.now() < deadline; await sleep(200)) {
    if ((await countPending(stage)) === 0) break;
  }
  const { acknowledged, duplicates, violations } = ledger;
  const counts = { acknowledged, duplicates, ...sender.tries };
  return { struck, counts, lost: ledger.missing(), pending: await countPending(stage), violations };
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DATABASES, newDatabase, scratchFolder } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { startServer } from "../support/process.ts";
import { program } from "../support/programs.ts";
import { until } from "../support/until.ts";
import { ownPostgres } from "./stage.ts";

const LOG_FILE = /^\w+\(\d+<([^>]*(?:-wal|\/pg_wal\/\w+))>/;

interface Call {
  text: string;
  /** Line numbers of the trace, which is in the order that things happened. */
  began: number;
  ended: number;
}

/** strace splits a call in two when another thread's comes between its start and its end. */
function callsIn(trace: string) {
  const calls: Call[] = [];
  const unfinished = new Map<string, Call>();
  for (const [at, line] of trace.split("\n").entries()) {
    const [, thread = "", text = ""] = /^(\d+) +(.*)/.exec(line) ?? [];
    const resumed = text.startsWith("<... ") && unfinished.get(thread);
    if (resumed) Object.assign(resumed, { text: resumed.text + text, ended: at });
    else {
      const call = { text, began: at, ended: at };
      calls.push(call);
      unfinished.set(thread, call);
    }
  }
  return calls;
}

/** Follows these processes and their children, from when it resolves until the returned function is called. */
async function trace(pids: number[]) {
  const file = join(scratchFolder(), "trace");
  const calls = "trace=write,writev,pwrite64,pwritev,fsync,fdatasync";
  const strace = spawn(program("strace"), ["-fy", "-s", "65536", "-e", calls, "-o", file, "-p", pids.join()]);
  onTestFinished(() => void strace.kill());
  let said = "";
  strace.stderr.on("data", (text) => (said += text));
  await until(() => {
    if (strace.exitCode !== null) throw new Error(said);
    return pids.every((pid) => said.includes(`Process ${pid} attached`));
  });
  return async () => {
    strace.kill();
    await once(strace, "exit");
    return callsIn(readFileSync(file, "utf8"));
  };
}

/** Any of PostgreSQL's processes may write or flush the log on a backend's behalf. */
async function processesOf(url: string) {
  const folder = (await queryOnce(url, "show data_directory"))[0]?.data_directory;
  const others = await queryOnce(url, "select pid from pg_stat_activity where backend_type <> 'client backend'");
  const backends = await queryOnce(url, "select pid from pg_stat_activity where application_name = 'hookwright'");
  const postmaster = Number.parseInt(readFileSync(join(folder, "postmaster.pid"), "utf8"), 10);
  return [postmaster, ...[...others, ...backends].map(({ pid }) => pid as number)];
}

test.each(DATABASES)("%s flushes a message's bytes before its 202 is written", { timeout: 60_000 }, async (kind) => {
  // The server's own default is not to wait for the flush.
  const settings = { synchronous_commit: "off", autovacuum: "off" };
  const database = kind === "sqlite" ? await newDatabase(kind) : (await ownPostgres({ settings })).url;
  const { api, child } = await startServer(database);
  await api("POST", "app", { name: "acme", uid: "acme" });
  const stop = await trace([Number(child.pid), ...(kind === "postgres" ? await processesOf(database) : [])]);
  const ids: string[] = [];
  for (let round = 0; round < 5; round++) {
    const sends = [1, 2, 3, 4].map(() => api("POST", "app/acme/msg", { eventType: "a", payload: {} }));
    ids.push(...(await Promise.all(sends)).map(({ body }) => body.id));
  }
  const calls = await stop();

  for (const id of ids) {
    // A page boundary may cut the id in two. The first characters of an id are its time, which others share.
    const holdsId = ({ text }: Call) => text.includes(id.slice(4, 17)) || text.includes(id.slice(17));
    const answer = calls.find(({ text }) => text.includes("HTTP/1.1 202") && text.includes(id)) as Call;
    const write = calls.find((call) => LOG_FILE.test(call.text) && holdsId(call));
    expect(write, `${id} is written to the log`).toBeDefined();
    const flush = calls.find(
      ({ text, began }) =>
        /^f(data)?sync\(.* = 0$/.test(text) &&
        LOG_FILE.exec(text)?.[1] === LOG_FILE.exec(write?.text ?? "")?.[1] &&
        began > (write as Call).ended,
    );
    expect(flush?.ended ?? Number.POSITIVE_INFINITY, `${id} is flushed first`).toBeLessThan(answer.began);
  }
});

import { setTimeout as sleep } from "node:timers/promises";
import type { TaskOut } from "../../model/schemas/tasks.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { CliError } from "../frame/errors.ts";
import { plural } from "../frame/text.ts";

interface TaskResult {
  messagesSent?: number;
  messagesDiscarded?: number;
  skipped?: Record<string, number>;
}

export const BLOCKS: Record<string, string> = {
  disabled: "the endpoint is disabled",
  deleted: "the endpoint is deleted",
  expunged: "the payload is expunged",
};

/** Waits for a replay or a discard, and says what it did. Fails when it had to leave some out. */
export async function followTask(cli: Cli, started: TaskOut, wait: boolean): Promise<number> {
  const { api, out } = cli;
  const signal = cli.interruption();
  const progress = out.progress("Working");
  let task = started;
  for (let pause = 20; wait && task.status === "running" && !signal.aborted; pause = Math.min(pause * 2, 500)) {
    Object.assign(progress, { done: task.progress.done, total: task.progress.total ?? undefined });
    await sleep(pause);
    task = await api.get(path`background-task/${task.id}`);
  }
  progress.end();
  out.json(task);
  if (task.status === "failed") throw new CliError(`task ${task.id} failed: ${task.error}`);
  if (task.status === "running") {
    out.line(`The server goes on with it, as task ${task.id}.`);
    return signal.aborted ? EXIT.interrupted : EXIT.ok;
  }
  const { messagesSent = 0, messagesDiscarded, skipped = {} } = task.data as TaskResult;
  if (messagesDiscarded !== undefined) out.line(`Discarded ${plural(messagesDiscarded, "dead letter")}.`);
  else out.line(`Queued ${plural(messagesSent, "delivery", "deliveries")} again.`);
  const left = Object.entries(skipped).filter(([, count]) => count > 0);
  for (const [why, count] of left)
    out.line(`Skipped ${plural(count, "delivery", "deliveries")}: ${BLOCKS[why] ?? why}.`);
  return left.length > 0 ? EXIT.failed : EXIT.ok;
}

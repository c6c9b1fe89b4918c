import { setTimeout as sleep } from "node:timers/promises";
import type { MessageSummaryOut } from "../../model/schemas/insight.ts";
import type { Query } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { CliError } from "../frame/errors.ts";
import { dim, type Text } from "../frame/text.ts";
import { list, windowOf } from "../frame/values.ts";
import { scopeOf } from "../manage/owner.ts";
import { stateText } from "../outcome.ts";

export interface FeedInput {
  app?: string;
  endpoint?: string;
  type?: string[];
  state?: string;
  since?: string;
  until?: string;
}

const RECONNECT_MS = 2000;

export async function feedQuery({ api }: Cli, input: FeedInput): Promise<Query> {
  const { app, endpoint, type, state } = input;
  return { ...(await scopeOf(api, app)), endpoint, event_types: list(type), state, ...windowOf(input) };
}

/** "succeeded", or with several deliveries "1 dead, 2 succeeded". */
export function standingOf({ state, deliveries }: MessageSummaryOut): Text {
  const counts = Object.entries(deliveries).filter(([, count]) => count > 0);
  if (counts.length <= 1) return stateText(state);
  return counts.map(([name, count], index) => [index > 0 && ", ", `${count} `, stateText(name)]);
}

export function clockTime(time: string | number): Text {
  return dim(new Date(time).toISOString().slice(11, 19));
}

/** Runs `step` over and over until Ctrl-C, and rides out a server that goes away after the first. */
export async function untilInterrupted(cli: Cli, step: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = cli.interruption();
  let state: "new" | "connected" | "lost" = "new";
  while (!signal.aborted && !cli.out.closed) {
    try {
      if (state === "lost") await sleep(RECONNECT_MS, undefined, { signal });
      await step(signal);
      if (state === "lost") cli.out.note("The server is back.");
      state = "connected";
    } catch (error) {
      if (signal.aborted) return;
      if (state === "new" || !(error instanceof CliError) || error.exitCode !== EXIT.unreachable) throw error;
      if (state === "connected") cli.out.warn(error.message, ". Trying on.");
      state = "lost";
    }
  }
}

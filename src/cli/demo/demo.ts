import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hookwright } from "../../index.ts";
import { generateToken } from "../../service/token-issue.ts";
import type { Cli } from "../frame/cli.ts";
import { bold, cyan, dim, formatCount } from "../frame/text.ts";
import { listenOn } from "../serve.ts";
import { Receivers } from "./receivers.ts";
import { openShop } from "./shop.ts";
import { type Stage, tellStory } from "./story.ts";
import { addCustomers, describeEvents, makeTraffic } from "./traffic.ts";

interface DemoInput {
  stay?: boolean;
  port?: string;
}

async function stayUp(stage: Stage, url: string, token: string): Promise<void> {
  const { hooks, out } = stage;
  await addCustomers(stage);
  const dashboard = `${url}/#token=${token}`;
  out.line(bold("Now watch it live, with healthy, flaky and dead receivers:"));
  out.line("   ", cyan(dashboard));
  out.line();
  out.line("Or from another terminal:");
  out.line(`   export HOOKWRIGHT_URL=${url} HOOKWRIGHT_TOKEN=${token}`);
  out.line(`   node ${JSON.stringify(process.argv[1])} tail`);
  out.line();
  out.json({ url, token, dashboard });

  const status = out.progress("Ctrl-C stops it and cleans up.");
  const counts = { delivered: 0, failed: 0 };
  Hookwright.coreOf(hooks).events.on("attempted", ({ attempt }) => {
    counts[attempt.cause === null ? "delivered" : "failed"]++;
    status.detail = `${formatCount(counts.delivered)} delivered, ${formatCount(counts.failed)} failed attempts`;
  });
  await makeTraffic(stage);
}

export async function demo(cli: Cli, { stay = cli.out.isTerminal, port = "0" }: DemoInput): Promise<void> {
  const { out, host } = cli;
  const signal = cli.interruption();
  // They could point the demo at real data, a proxy or a port in use.
  for (const name of Object.keys(cli.env)) if (name.startsWith("HOOKWRIGHT_")) delete cli.env[name];
  const folder = mkdtempSync(join(tmpdir(), "hookwright-demo-"));
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  host.on("exit", removeFolder);
  const receivers = new Receivers();
  const token = generateToken("hw_");
  const options = {
    database: join(folder, "demo.db"),
    port,
    token,
    allowNetworks: "127.0.0.1/32",
    allowCustomerNetworks: "127.0.0.1/32",
    retrySchedule: "500ms,1s,5s",
    logLevel: "error",
  };
  let hooks: Hookwright | undefined;
  try {
    hooks = await cli.open(options);
    await hooks.start();
    const { url } = await listenOn(hooks, cli.settings(options));
    out.line(bold("Hookwright demo"), dim(`: a real server on ${url}, with a scratch database`));
    const stage = { hooks, receivers, out, signal, playStripe: await openShop(hooks, receivers) };
    await describeEvents(hooks);
    await tellStory(stage);
    out.line();
    if (stay) await stayUp(stage, url, token);
    else out.line("`hookwright demo --stay` keeps it up, with a live dashboard.");
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    out.endProgress();
    await hooks?.close();
    receivers.close();
    removeFolder();
    host.off("exit", removeFolder);
  }
}

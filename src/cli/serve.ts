import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import type { Hookwright, Listening } from "../index.ts";
import type { Settings } from "../model/settings.ts";
import { exportTraces } from "../telemetry/otlp.ts";
import type { Cli } from "./frame/cli.ts";
import { CliError, messageOf } from "./frame/errors.ts";
import { bold, cyan, dim } from "./frame/text.ts";

const LISTEN_HINTS: Record<string, string> = {
  EADDRINUSE: "Is Hookwright running already? Choose another port with --port.",
  EACCES: "Ports below 1024 need privileges. Choose another with --port.",
};

export async function listenOn(hooks: Hookwright, { host, port }: Settings): Promise<Listening> {
  try {
    return await hooks.listen();
  } catch (error) {
    const { syscall, code = "" } = error as NodeJS.ErrnoException;
    if (syscall !== "listen" && syscall !== "getaddrinfo") throw error;
    const hint = LISTEN_HINTS[code] ?? "--host (HOOKWRIGHT_HOST) must be an address of this machine.";
    throw new CliError(`cannot listen on ${host} port ${port}: ${messageOf(error)}`, { hint });
  }
}

export async function serve(cli: Cli): Promise<void> {
  // A request waits for its commit, which V8 can take for a long life. It then keeps them all until a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const { out } = cli;
  const stopped = once(cli.interruption(), "abort");
  const settings = cli.settings();
  // As from Node 21 on. Without it, `pg` loads all of `fetch` to find out what it runs on.
  Object.assign(globalThis, "navigator" in globalThis ? {} : { navigator: { userAgent: "Node.js/20" } });
  const stopTracing = await exportTraces(cli.env);
  let hooks: Hookwright | undefined;
  try {
    hooks = await cli.open({ logLevel: settings.logLevel ?? "info" });
    if (settings.role !== "accept") await hooks.start();
    // The first token is made last of all, so a start that fails leaves it for the next.
    const { url, token } = await listenOn(hooks, settings);
    const tokenLine = token && ["Admin token (shown only this once): ", bold(token)];
    out.line("Hookwright is listening on ", cyan(url));
    if (tokenLine) out.line(tokenLine);
    out.json({ url, token });
    await out.flushed();
    if (tokenLine && out.closed) out.note(tokenLine);
    await stopped;
    if (out.isTerminal) out.note(dim(" Finishing what is in flight. Ctrl-C again ends it at once."));
  } finally {
    await hooks?.close();
    await stopTracing();
  }
}

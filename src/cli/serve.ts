import { once } from "node:events";
import type { Cli } from "./frame/cli.ts";

export async function serve(cli: Cli): Promise<void> {
  const stopped = once(cli.interruption(), "abort");
  const { role } = cli.settings();
  const hooks = await cli.open();
  try {
    if (role !== "accept") await hooks.start();
    const { url, token } = await hooks.listen();
    cli.out.line(`Hookwright is listening on ${url}`);
    if (token) cli.out.line(`Admin token (shown only this once): ${token}`);
    await stopped;
  } finally {
    await hooks.close();
  }
}

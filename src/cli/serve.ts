import { once } from "node:events";
import { Hookwright, type HookwrightOptions } from "../index.ts";

export async function serve(options: HookwrightOptions): Promise<void> {
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  const hooks = await Hookwright.open(options);
  try {
    if (Hookwright.coreOf(hooks).settings.role !== "accept") await hooks.start();
    const { url, token } = await hooks.listen();
    console.log(`Hookwright is listening on ${url}`);
    if (token) console.log(`Admin token (shown only this once): ${token}`);
    await stopped;
  } finally {
    await hooks.close();
  }
}

import type { Cli } from "../frame/cli.ts";
import { showNew } from "../manage/tokens.ts";
import { requireDatabase } from "./connect.ts";

export async function recover(cli: Cli): Promise<void> {
  // It may hold what is left of the lost token, which would not pass as a setting.
  delete cli.env.HOOKWRIGHT_TOKEN;
  requireDatabase(cli.settings());
  const hooks = await cli.open({ migrate: false });
  try {
    showNew(cli, await hooks.tokens.create({ name: "Recovered admin token", role: "admin" }));
  } finally {
    await hooks.close();
  }
}

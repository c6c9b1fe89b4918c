// Credits 1 for each event, and kills itself at the given point of its nth handler run.
import { createServer } from "node:http";
import { Hookwright } from "hookwright";

const [secret, point, nth] = process.argv.slice(2);
const hooks = await Hookwright.open();
await hooks.sources.upsert({ uid: "shop", provider: "standard-webhooks", secret });

let runs = 0;
hooks.on("shop", "*", async (_, context) => {
  const isLast = ++runs === Number(nth);
  const dieAt = (here) => isLast && here === point && process.kill(process.pid, "SIGKILL");
  dieAt("before");
  await context.transaction((tx) => {
    const result = tx.query("update account set balance = balance + 1");
    return result instanceof Promise ? result.then(() => dieAt("inside")) : dieAt("inside");
  });
  // A run whose transaction was skipped never got inside.
  dieAt("inside");
  dieAt("after");
});
await hooks.start();
const server = createServer(hooks.receiver("shop").node);
server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));

// Scrapeless calls back, unsigned, when a task ends. A reconciliation polls for the tasks whose callback never came.
//   node examples/receiver-polling.js
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Database from "better-sqlite3";
import { Hookwright } from "hookwright";

// Stands in for the provider's API, where every task has ended.
const resultOf = (taskId) => ({ taskId, success: true });
const api = createServer((request, response) => response.end(JSON.stringify(resultOf(request.url.slice(1)))));
await once(api.listen(0, "127.0.0.1"), "listening");
const apiUrl = `http://127.0.0.1:${api.address().port}`;

const database = "tasks.db";
const db = new Database(database);
db.exec("create table if not exists tasks (id text primary key, learned_by text)");
const openTasks = db.prepare("select id from tasks where learned_by is null").pluck();

const hooks = await Hookwright.open({ database });
// Nothing is signed, so the URL ends in a token that nobody can guess.
const { ingestToken } = await hooks.sources.upsert({ uid: "scrapeless", provider: "scrapeless" });
const server = createServer(hooks.receiver("scrapeless").node);
await once(server.listen(0, "127.0.0.1"), "listening");
const callbackUrl = `http://127.0.0.1:${server.address().port}/callbacks/${ingestToken}`;

const progress = new EventTarget();
hooks.on("scrapeless", "task.*", async (event, context) => {
  const way = event.reconciled ? "polling" : "its callback";
  await context.transaction((tx) => tx.query("update tasks set learned_by = $1 where id = $2", [way, event.id]));
  console.log(`A task ended, learned by ${way}`);
  if (openTasks.all().length === 0) progress.dispatchEvent(new Event("done"));
});

hooks.reconcile(
  "scrapeless",
  async ({ emit, signal }) => {
    for (const id of openTasks.all()) {
      const response = await fetch(`${apiUrl}/${id}`, { signal });
      // The callback's own id, so that whichever of the two comes second is a duplicate.
      if (response.status === 200) await emit({ id, type: "task.completed", payload: await response.json() });
    }
  },
  { every: "1s" },
);

// Two tasks are started, and only one calls back.
const tasks = [randomUUID(), randomUUID()];
for (const id of tasks) db.prepare("insert into tasks (id) values (?)").run(id);
await fetch(callbackUrl, { method: "POST", body: JSON.stringify(resultOf(tasks[0])) });

await Promise.all([once(progress, "done"), hooks.start()]);
server.close();
await hooks.close();
db.close();
api.close();

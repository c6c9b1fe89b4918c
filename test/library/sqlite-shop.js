// An application with Hookwright's tables in its own file: 1,000 transactions in a row, the odd ones rolled back.
import { setTimeout as sleep, setImmediate as turn } from "node:timers/promises";
import Database from "better-sqlite3";
import { Hookwright } from "hookwright";

const [mode, url] = process.argv.slice(2);
const db = new Database(process.env.HOOKWRIGHT_DATABASE);
db.exec("create table orders (n integer primary key)");
const hooks = await Hookwright.open();
await hooks.applications.upsert({ uid: "acme", name: "Acme" });
await hooks.endpoints.upsert("acme", { uid: "main", url, ordered: true });
await hooks.start();

const rollback = new Error("rolled back");
const insert = db.prepare("insert into orders values (?)");
const send = (n) => hooks.messages.sendSync("acme", { eventType: "a", payload: { n } }, { transaction: db });
const place = db.transaction((n) => {
  for (const step of n % 4 < 2 ? [send, (n) => insert.run(n)] : [(n) => insert.run(n), send]) step(n);
  // Held for two seconds, while the engine's thread waits for the lock.
  if (n === 500) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
  if (n % 2 === 1) throw rollback;
})[mode];

for (let n = 0; n < 1000; n++) {
  try {
    place(n);
  } catch (error) {
    if (error !== rollback) throw error;
  }
  if (n % 3 === 0) await turn();
}

const waiting = db.prepare("select 1 from hookwright_outbox union all select 1 from hookwright_queue");
while (waiting.get()) await sleep(20);
await hooks.close();
console.log(JSON.stringify(db.prepare("select n from orders").pluck().all()));

// Sends in the application's own SQLite transaction. It brings its own receiver, so it needs nothing else.
//   node examples/orders-sqlite.js
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import Database from "better-sqlite3";
import { Hookwright } from "hookwright";

const receiver = createServer().listen(0, "127.0.0.1");
await once(receiver, "listening");

const db = new Database("orders.db");
// In WAL mode the driver would not flush a commit, and a power cut could take an order back after its webhook.
db.pragma("synchronous = FULL");
db.exec("create table if not exists orders (id integer primary key, item text not null)");

const hooks = await Hookwright.open({ database: "orders.db", allowNetworks: "127.0.0.1/32" });
await hooks.applications.upsert({ uid: "acme", name: "Acme" });
await hooks.endpoints.upsert("acme", { uid: "main", url: `http://127.0.0.1:${receiver.address().port}` });
await hooks.start();

const placeOrder = db.transaction((item) => {
  const order = db.prepare("insert into orders (item) values (?) returning *").get(item);
  hooks.messages.sendSync("acme", { eventType: "order.placed", data: order }, { transaction: db });
  if (item === "unicorn") throw new Error("No unicorn is in stock");
}).immediate;

for (const item of ["unicorn", "kettle"]) {
  try {
    placeOrder(item);
  } catch (error) {
    console.log(`Rolled back: ${error.message}`);
  }
}

const [request, response] = await once(receiver, "request");
console.log(`Delivered: ${(await json(request)).data.item}`);
response.end();

await hooks.close();
receiver.close();
db.close();

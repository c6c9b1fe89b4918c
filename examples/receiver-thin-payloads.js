// A thin payload only says that something changed, so the handler fetches the current state.
//   node examples/receiver-thin-payloads.js
import { once } from "node:events";
import { createServer } from "node:http";
import Database from "better-sqlite3";
import { Hookwright } from "hookwright";
import { sign, testKeys } from "hookwright/verify";

// Stands in for the provider's API.
const api = createServer((_, response) => response.end(JSON.stringify({ id: "ord_1", status: "shipped", version: 3 })));
await once(api.listen(0, "127.0.0.1"), "listening");
const apiUrl = `http://127.0.0.1:${api.address().port}`;

const database = "orders.db";
const db = new Database(database);
db.exec("create table if not exists orders (id text primary key, status text not null, version integer not null)");

const { secret } = testKeys("standard-webhooks");
const hooks = await Hookwright.open({ database });
await hooks.sources.upsert({ uid: "orders", provider: "standard-webhooks", secret });

const progress = new EventTarget();
hooks.on("orders", "order.*", async (event, { signal, transaction }) => {
  // Outside the transaction, which must stay short. A failure here is retried.
  const response = await fetch(`${apiUrl}/orders/${encodeURIComponent(event.payload.order_id)}`, { signal });
  if (!response.ok) throw new Error(`The provider answered ${response.status}`);
  const { id, status, version } = await response.json();
  // The order of the events no longer matters, but two fetches can still overtake each other.
  await transaction((tx) =>
    tx.query(
      `insert into orders values ($1, $2, $3) on conflict do update
        set status = excluded.status, version = excluded.version where excluded.version > orders.version`,
      [id, status, version],
    ),
  );
  progress.dispatchEvent(new Event("handled"));
});
await hooks.start();

// The provider's events arrive in the wrong order.
for (const type of ["order.shipped", "order.created"]) {
  const body = JSON.stringify({ type, order_id: "ord_1" });
  const request = sign({ provider: "standard-webhooks", secret, body, url: "http://localhost/" });
  await Promise.all([once(progress, "handled"), hooks.receiver("orders").fetch(new Request(request.url, request))]);
  console.log(`After ${type}, the order is ${db.prepare("select status from orders").pluck().get()}`);
}

await hooks.close();
db.close();
api.close();

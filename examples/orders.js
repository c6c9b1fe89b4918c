// An order service on PostgreSQL. An order and its webhook commit together: a crash cannot leave one without the other.
//   export DATABASE_URL=postgres://localhost/shop HOOKWRIGHT_ENCRYPTION_KEY=$(openssl rand -base64 32)
//   WEBHOOK_URL=https://example.com/hooks node examples/orders.js
//   curl -X POST localhost:3000/orders/kettle      (the third time, none is left: no order, and no webhook)
// For a receiver on this machine, also set HOOKWRIGHT_ALLOW_NETWORKS=127.0.0.0/8.
import { createServer } from "node:http";
import { Hookwright } from "hookwright";
import pg from "pg";

const { DATABASE_URL, WEBHOOK_URL, PORT = "3000" } = process.env;
if (!DATABASE_URL || !WEBHOOK_URL) throw new Error("Set DATABASE_URL and WEBHOOK_URL");
const CHECK_VIOLATION = "23514";

const pool = new pg.Pool({ connectionString: DATABASE_URL }).on("error", console.error);
await pool.query(`
  create table if not exists kettles (in_stock int not null check (in_stock >= 0));
  create table if not exists orders (id serial primary key, item text not null);
  insert into kettles select 2 where not exists (select from kettles)`);

const hooks = await Hookwright.open({ database: DATABASE_URL });
await hooks.applications.upsert({ uid: "acme", name: "Acme" });
await hooks.endpoints.upsert("acme", { uid: "main", url: WEBHOOK_URL });
await hooks.start();

async function orderKettle() {
  const client = await pool.connect();
  try {
    await client.query("begin");
    const [order] = (await client.query("insert into orders (item) values ('kettle') returning *")).rows;
    await hooks.messages.send("acme", { eventType: "order.placed", data: order }, { transaction: client });
    // If this fails, the rollback takes the message back too.
    await client.query("update kettles set in_stock = in_stock - 1");
    await client.query("commit");
    return order;
  } catch (error) {
    await client.query("rollback");
    throw error;
  } finally {
    client.release();
  }
}

const server = createServer(async (request, response) => {
  const answer = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  if (request.method !== "POST" || request.url !== "/orders/kettle") return answer(404, { error: "Not found" });
  try {
    answer(201, await orderKettle());
  } catch (error) {
    if (error.code === CHECK_VIOLATION) return answer(409, { error: "Out of stock" });
    console.error(error);
    answer(500, { error: "The order failed" });
  }
});
server.listen(Number(PORT), "127.0.0.1", () =>
  console.log(`Taking orders on http://127.0.0.1:${server.address().port}`),
);

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => server.close(() => Promise.all([hooks.close(), pool.end()])));
}

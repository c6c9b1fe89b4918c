// Receives Stripe's webhooks and credits an account once for each. Stop it and start it again: nothing is lost or repeated.
//   node examples/receiver.js
//   node examples/receiver-send.js evt_1      (twice, to see the duplicate dropped)
import { createServer } from "node:http";
import Database from "better-sqlite3";
import { Hookwright } from "hookwright";

const { PORT = "3000", STRIPE_WEBHOOK_SECRET = "whsec_example" } = process.env;
const database = "shop.db";

// Hookwright's tables live beside the application's own, so one transaction covers both.
const db = new Database(database);
db.exec("create table if not exists accounts (customer text primary key, paid integer not null)");

const hooks = await Hookwright.open({ database });
await hooks.sources.upsert({ uid: "stripe", provider: "stripe", secret: STRIPE_WEBHOOK_SECRET });

hooks.on("stripe", "invoice.paid", async (event, context) => {
  const { customer, amount_paid: amount } = event.payload.data.object;
  await context.transaction((tx) =>
    tx.query("insert into accounts values ($1, $2) on conflict do update set paid = paid + excluded.paid", [
      customer,
      amount,
    ]),
  );
  const paid = db.prepare("select paid from accounts where customer = ?").pluck().get(customer);
  console.log(`${event.id}: ${customer} has paid ${paid}`);
});
await hooks.start();

const server = createServer(hooks.receiver("stripe").node);
server.listen(Number(PORT), "127.0.0.1", () => console.log(`Receiving on http://127.0.0.1:${server.address().port}`));

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => server.close(() => hooks.close().then(() => db.close())));
}

// The process that delivers. It runs beside the web server, which may then be stopped, scaled or serverless.
import { Hookwright } from "hookwright";
import pg from "pg";

const { DATABASE_URL, WEBHOOK_URL } = process.env;
if (!DATABASE_URL || !WEBHOOK_URL) throw new Error("Set DATABASE_URL and WEBHOOK_URL");

const client = new pg.Client(DATABASE_URL);
await client.connect();
await client.query("create table if not exists orders (id serial primary key, item text not null)");
await client.end();

const hooks = await Hookwright.open({ database: DATABASE_URL });
await hooks.applications.upsert({ uid: "acme", name: "Acme" });
await hooks.endpoints.upsert("acme", { uid: "main", url: WEBHOOK_URL });
await hooks.start();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => hooks.close());
console.log("Delivering");

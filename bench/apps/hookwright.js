import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import Database from "better-sqlite3";
import { report } from "./report.js";
import { ORDERS_TABLE, postgresTransactions, sendMessages, takeOrders } from "./sending.js";

// An application that has Hookwright as a library.

const { Hookwright } = await import(pathToFileURL(join(process.argv[2], "index.js")));
const url = process.env.HOOKWRIGHT_DATABASE;
const isPostgres = url.startsWith("postgres:");
const hooks = await Hookwright.open();

function sqliteTransactions() {
  const database = new Database(url);
  database.exec(`pragma synchronous = full; ${ORDERS_TABLE}`);
  const insert = database.prepare("insert into orders values (?)");
  const { immediate } = database.transaction((number, work) => {
    insert.run(number);
    work(database);
  });
  // As in a server, where each request comes in a turn of the event loop.
  return (number, work) => nextTurn().then(() => immediate(number, work));
}

function send({ uid }, payload, transaction) {
  const message = { eventType: "invoice.paid", payload };
  if (!transaction) return hooks.messages.send(uid, message, { withContent: false });
  if (isPostgres) return hooks.messages.send(uid, message, { withContent: false, transaction });
  return hooks.messages.sendSync(uid, message, { transaction });
}

const transact = isPostgres ? await postgresTransactions() : sqliteTransactions();
await takeOrders({
  send: (order) => sendMessages(order, send, transact),
  handle: ({ source, url: sink }) => hooks.on(source, "*", (event) => report(sink, event.body)),
});
if (process.env.BENCH_PART !== "sending") await hooks.start();
await hooks.listen();
process.on("SIGTERM", () => hooks.close().then(() => process.exit()));

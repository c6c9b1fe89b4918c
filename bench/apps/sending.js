import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { applicationOf } from "../harness/ledger.js";
import { invoices, payloadHead } from "../harness/payloads.js";
import { machineTime } from "../harness/time.js";

// The application around a library, the same for every system.

export const ORDERS_TABLE = "create table if not exists orders (number bigint not null)";
const tails = invoices(1024);

/** Serves the harness: `POST /<name>` calls that function with the JSON body. */
export async function takeOrders(orders) {
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const answer = await orders[request.url.slice(1)](await json(request));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer ?? {}));
  });
  await once(server.listen(Number(process.env.BENCH_CONTROL_PORT), "127.0.0.1"), "listening");
}

/** Returns `transact(number, work)`, which commits a row of the application's own with what `work(client)` does. */
export async function postgresTransactions() {
  const pool = new pg.Pool({ connectionString: process.env.HOOKWRIGHT_DATABASE, max: 16 });
  await pool.query(ORDERS_TABLE);
  return async (number, work) => {
    const client = await pool.connect();
    await client.query("begin");
    await client.query({ name: "order", text: "insert into orders values ($1)", values: [number] });
    const result = await work(client);
    await client.query("commit");
    client.release();
    result?.afterCommit?.();
  };
}

/**
 * Calls `send(tenant, body, transaction)` for `count` messages: from several callers at once, or `perSecond`.
 * Paced, it returns how long each call took and when each message was committed.
 */
export async function sendMessages({ first, count, tenants, transaction, callers, perSecond }, send, transact) {
  const [callMs, committedAt] = [[], []];
  async function sendOne(index) {
    const number = first + index;
    const body = Buffer.concat([Buffer.from(payloadHead(number)), tails[number % tails.length]]);
    // Not async, since a SQLite transaction can't wait.
    function call(client) {
      const startedAt = machineTime();
      const finish = (result) => {
        callMs[index] = machineTime() - startedAt;
        return result;
      };
      const result = send(tenants[applicationOf(number, tenants.length)], body, client);
      return result instanceof Promise ? result.then(finish) : finish(result);
    }
    await (transaction ? transact(number, call) : call());
    committedAt[index] = machineTime();
  }

  if (!perSecond) {
    let next = 0;
    const work = async () => {
      while (next < count) await sendOne(next++);
    };
    return void (await Promise.all(Array.from({ length: callers }, work)));
  }
  const [startedAt, calls] = [machineTime(), []];
  for (let index = 0; index < count; index++) {
    await sleep(Math.max(0, startedAt + (index * 1000) / perSecond - machineTime()));
    calls.push(sendOne(index));
  }
  await Promise.all(calls);
  return { callMs, committedAt };
}

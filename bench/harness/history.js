import { equal } from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { applicationOf } from "./ledger.js";
import { addTenants, scaled } from "./measure.js";
import { invoices, numberOf, payloadHead } from "./payloads.js";
import { startServer } from "./server.js";

// A stored history begins as 1,000 messages that the real server takes and delivers. SQL then repeats their rows back
// over a week, each copy with keys, ids and payload numbers of its own.

const SEED = 1000;
const WEEK_MS = 7 * 24 * 3600_000;
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/** The bits of a key below its time. */
const KEYS_PER_MS = 2 ** 22;
/** As many as the longest chart of the overview has. */
const ROLLUP_STEPS = 72;

/** Finished messages of 100 applications. `share` of them belong to the first, if it is given. */
export const history = (messages, share = 0) => ({ messages, share, applications: 100 });
/** Messages that wait for one paused endpoint. */
export const BACKLOG = { messages: 1_000_000, share: 0, applications: 1, paused: true };

/** Their number divides the seed's, so that a copy's payload is the one that its number stands for. */
export const storedPayloads = () => invoices(1024).slice(0, 50);
/** One in ten, of each application. */
export const isDead = (message) => (message + Math.floor((message % SEED) / 100)) % 10 === 0;

async function startSeedReceiver(context) {
  const server = createServer(async (request, response) => {
    const fails = isDead(numberOf(await buffer(request)));
    response.writeHead(fails ? 500 : 204).end(fails ? "Internal Server Error" : undefined);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.defer(() => server.close().closeAllConnections());
  return { urlOf: (endpoint) => `http://127.0.0.1:${server.address().port}/hooks/${endpoint}` };
}

async function seed(context, { applications, share, paused }) {
  const server = await startServer(context, { HOOKWRIGHT_RETRY_SCHEDULE: "1ms" });
  const ledger = { scenario: { applications, fanOut: 1, route: "send" } };
  const tenants = await addTenants(context, { server, ledger, sink: await startSeedReceiver(context) });
  if (paused) await server.post(`${tenants[0].endpoints}/${tenants[0].endpoint}/pause`);
  const tails = storedPayloads();
  // One at a time: failures that came together would open a breaker, and make more dead letters than one in ten.
  for (let message = 0; message < SEED; message++) {
    const isOfFirst = message < share * SEED;
    await server.post(tenants[isOfFirst ? 0 : applicationOf(message, applications)].messages, {
      eventType: message % 4 === 0 ? "invoice.created" : "invoice.paid",
      eventId: `event-${message}`,
      payload: JSON.parse(payloadHead(message) + tails[message % tails.length]),
    });
  }
  const deadline = performance.now() + 30_000;
  const isBusy = async () => (await server.call("GET", "/api/v1/msg?state=pending&limit=1")).data.length > 0;
  while (!paused && (await isBusy())) {
    if (performance.now() > deadline) throw new Error("the history's first messages were not delivered");
    await sleep(50);
  }
  const { count } = await server.call("GET", "/api/v1/dead-letter/count");
  equal(count, paused ? 0 : SEED / 10, `the history's first messages made ${count} dead letters`);
  await server.stop();
  return tenants;
}

const SPELLINGS = {
  sqlite: {
    table: (name) => `hookwright_${name}`,
    empty: "delete from",
    renumber: (head) => `cast(${head} || substr(cast(payload as text), 14) as blob)`,
  },
  postgres: {
    table: (name) => `hookwright.${name}`,
    empty: "truncate",
    renumber: (head) => `convert_to(${head}, 'utf8') || substr(payload, 14)`,
  },
};

function multiplication({ table, empty, renumber }, copies) {
  const step = Math.floor(WEEK_MS / copies);
  const numbers = (count) =>
    `with recursive c(n) as (select cast(0 as bigint) union all select n + 1 from c where n < ${count - 1})`;
  const agoMs = `(${copies - 1} - n) * ${step}`;
  const key = (column) => `${column} - ${agoMs} * ${KEYS_PER_MS}`;
  const timeDigits = [6, 5, 4, 3, 2, 1, 0].map(
    (place) => `substr('${DIGITS}', cast((key / ${KEYS_PER_MS} - ${agoMs}) / ${62 ** place} % 62 as integer) + 1, 1)`,
  );
  // Oldest first, as they would have been written. SQLite keeps a cross join's order, and PostgreSQL a lateral one's.
  const repeat = (name, order, columns, count = copies) => {
    const [names, values] = [Object.keys(columns), Object.entries(columns).map(([column, value]) => value || column)];
    const rows =
      table === SPELLINGS.sqlite.table
        ? `seed_${name}`
        : `lateral (select * from seed_${name} where n is not null offset 0) seed`;
    return `create temporary table seed_${name} as select * from ${table(name)} order by ${order};
      ${empty} ${table(name)};
      insert into ${table(name)} (${names}) ${numbers(count)} select ${values} from c cross join ${rows}`;
  };
  const same = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, ""]));
  return [
    repeat("messages", "key", {
      key: key("key"),
      id: `'msg_' || ${timeDigits.join(" || ")} || substr(id, 12)`,
      // An event id is unique, so only the newest copy has one.
      event_id: `case when n = ${copies - 1} then event_id end`,
      payload: renumber(`'{"n":"' || substr(cast(10000000 + n as text), 2)`),
      ...same("app_key event_type details"),
    }),
    repeat("attempts", "message_key, key", {
      message_key: key("message_key"),
      key: key("key"),
      ...same("endpoint_key duration_ms status_code manual outcome cause url dead_type response"),
    }),
    repeat("queue", "message_key", {
      message_key: key("message_key"),
      due_at: `case when due_at > 0 then due_at - ${agoMs} else due_at end`,
      ...same("endpoint_key since position failures manual order_key"),
    }),
    `delete from ${table("rollups")} where start <
      (select max(start) from ${table("rollups")} newest where newest.span = ${table("rollups").split(".").at(-1)}.span)`,
    repeat(
      "rollups",
      "span",
      {
        start: "start - n * span",
        ...same(`span app_key endpoint_key accepted delivered failed dead rejected attempts duration_ms delay_ms
          longest_ms backlog backlog_age_ms`),
      },
      ROLLUP_STEPS,
    ),
  ].join(";\n");
}

/** Fills the context's database, and keeps it at `path`. */
export async function templateOf(context, wanted, path) {
  const startedAt = performance.now();
  const messages = scaled(wanted.messages, context.options, SEED);
  const tenants = await seed(context, wanted);
  const { name } = context.system.database;
  await context.database.keepAs(path, multiplication(SPELLINGS[name], messages / SEED));
  console.error(`Stored ${messages} messages on ${name} in ${Math.round((performance.now() - startedAt) / 1000)} s.`);
  return { path, tenants, messages };
}

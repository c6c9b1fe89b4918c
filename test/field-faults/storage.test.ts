// Faults that users have reported against other webhook systems, each tried with the input that showed it.
import { expect, onTestFinished, test } from "vitest";
import { DAY, MINUTE, SECOND } from "../../src/model/units.ts";
import { SCALE, TIMEOUT } from "../fuzz/runs.ts";
import { query, sizeOf } from "../pull/database.ts";
import { post, shop } from "../receiving/support.ts";
import { DATABASES, startNode } from "../support/harness.ts";
import { startPostgres } from "../support/postgres.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

const BATCHES = Math.min(3 * SCALE, 50);

test.each(DATABASES)(
  "on %s, sends go on while retention clears, and the size levels off",
  { timeout: TIMEOUT },
  async (kind) => {
    const node = await startNode(kind, { retention: "5d" });
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    const batch = Array(1000).fill({ eventType: "old", payload: { text: "x".repeat(1000) } });
    const sizes = [];
    for (let round = 0; round < 4; round++) {
      for (let sent = 0; sent < BATCHES; sent++) await node.hooks.messages.sendBatch("acme", batch);
      sizes.push(await sizeOf(node.database));
      node.clock.advance(6 * DAY);
      await until(async () => {
        await node.send();
        node.clock.advance(SECOND);
        return (await query(node.database, "select 1 from @messages where event_type = 'old' limit 1")).length === 0;
      }, TIMEOUT);
      // PostgreSQL reuses space once it has been vacuumed, which measuring does.
      await sizeOf(node.database);
    }
    expect(sizes[3]).toBeLessThan(1.5 * sizes[0]);
  },
);

test("while PostgreSQL is away for 90 s all answer 503, and then work goes on unaided", {
  timeout: 2 * MINUTE,
}, async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  const node = await shop("postgres", {
    database: postgres.url,
    start: true,
    logLevel: "silent",
    retrySchedule: Array(9).fill("1m"),
  });
  const receiver = await startReceiver();
  await node.endpoint(receiver.url);
  await node.hooks.inbox.endpoints.create("shop", { url: receiver.url });
  const acknowledged: string[] = [];
  let made = 0;
  async function round() {
    const [sent, received] = [{ n: made++ }, { n: made++ }].map((payload) => JSON.stringify(payload));
    const answers = await Promise.all([
      node.api("POST", "app/acme/msg", `{"eventType":"a","payload":${sent}}`),
      post(node.ingestUrl, { body: received, now: () => new Date(node.clock.now()) }),
      node.api("GET", "health/ready"),
    ]);
    acknowledged.push(...[sent, received].filter((_, index) => answers[index].status < 300));
    return answers.map(({ status }) => status).join();
  }

  expect(await round()).toBe("202,200,204");
  const underWay = Array.from({ length: 20 }, round);
  await Promise.race(underWay);
  await postgres.stop("immediate");
  await Promise.all(underWay);
  for (let away = 0; away < 90; away += 10) {
    node.clock.advance(10 * SECOND);
    expect(await round()).toBe("503,503,503");
  }
  await postgres.start();
  await until(async () => (await round()) === "202,200,204");
  await until(() => {
    const arrived = receiver.requests.map(({ body }) => String(body));
    return acknowledged.every((body) => arrived.includes(body));
  }, MINUTE);
});

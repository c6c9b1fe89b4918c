import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { apiClient, newDatabase, scratchFolder } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { serverEnvironment, startProcess } from "../support/process.ts";
import { freePort, program } from "../support/programs.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

const example = (name: string) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

test("the order service announces the orders that commit, and no other", async () => {
  const receiver = await startReceiver();
  const database = await newDatabase("postgres");
  const env = { ...serverEnvironment(""), DATABASE_URL: database, WEBHOOK_URL: receiver.url, PORT: "0" };
  const service = startProcess([example("orders.js")], env);
  const api = apiClient((await service.printed(/http:\S+/))[0]);
  const answers = await Promise.all([1, 2, 3].map(() => api("POST", "/orders/kettle")));
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 409]);
  await receiver.received(2);
  expect(await service.stop()).toBe(0);
  expect(await queryOnce(database, "select from hookwright.outbox union all select from hookwright.queue")).toEqual([]);
  const announced = receiver.requests.map(({ body }) => JSON.parse(body.toString()).data);
  expect(new Set(announced)).toEqual(new Set(await queryOnce(database, "select * from orders")));
});

test("the SQLite example runs to its end, twice", async () => {
  const folder = scratchFolder();
  for (const _ of [1, 2]) {
    const { exited, output } = startProcess([example("orders-sqlite.js")], {}, folder);
    expect({ code: await exited, ...output }).toEqual({
      code: 0,
      stdout: "Rolled back: No unicorn is in stock\nDelivered: kettle\n",
      stderr: "",
    });
  }
});

test("two nodes behind nginx share the requests, and one carries on when the other stops", {
  timeout: 180_000,
}, async () => {
  const receiver = await startReceiver();
  const PATH = dirname(program("nginx")) + delimiter + process.env.PATH;
  const env = { ...serverEnvironment(await newDatabase("postgres")), PORT: `${await freePort()}`, PATH };
  const cluster = startProcess([example("two-nodes/run.js")], env);
  // A kill would leave its children running.
  onTestFinished(async () => void (await cluster.stop()));
  const api = apiClient((await cluster.printed(/behind (\S+)/))[1]);
  const nodes = [...cluster.output.stdout.matchAll(/pid (\d+) is on port (\d+)/g)].map(([, pid, port]) => ({
    pid: Number(pid),
    api: apiClient(`http://127.0.0.1:${port}`),
  }));

  await api("POST", "app", { name: "Acme", uid: "acme" });
  await api("POST", "app/acme/endpoint", { url: receiver.url });
  const ids: string[] = [];
  async function sendTen() {
    for (let n = 0; n < 10; n++) ids.push((await api("POST", "app/acme/msg", { eventType: "a", data: n })).body.id);
    await receiver.received(ids.length);
  }
  await sendTen();
  for (const node of nodes) {
    expect((await node.api("GET", "/metrics")).text).toMatch(/^hookwright_messages_accepted_total\S* 5$/m);
  }
  process.kill(nodes[0].pid);
  await until(() => nodes[0].api("GET", "health").then(() => false, Boolean));
  await sendTen();
  expect(await cluster.stop()).toBe(0);
  expect(receiver.ids().sort()).toEqual(ids.sort());
});
